// A host in C++17. Destructors close the VM and let go of values, and a Python error is thrown as a
// C++ exception. That is safe because a host's calls return their errors, and never unwind.
#include <kiln/kiln.h>

#include <iostream>
#include <memory>
#include <stdexcept>
#include <vector>

namespace {

using Vm = std::unique_ptr<KilnVm, decltype(&kiln_close)>;

Vm open_vm() {
    KilnVm *vm = nullptr;
    kiln_open(&vm, nullptr);
    return {vm, kiln_close};
}

// The values that are made while this lives are let go when it ends.
class Scope {
  public:
    explicit Scope(KilnVm *vm) : vm_(vm), mark_(kiln_arena_save(vm)) {
    }
    Scope(const Scope &) = delete;
    Scope &operator=(const Scope &) = delete;
    ~Scope() {
        kiln_arena_restore(vm_, mark_);
    }

  private:
    KilnVm *vm_;
    size_t mark_;
};

void throw_if_failed(KilnVm *vm) {
    if (kiln_error(vm))
        throw std::runtime_error(kiln_error_text(vm));
}

double mean(KilnVm *vm, const std::vector<double> &numbers) {
    Scope scope(vm);
    KilnValue function = kiln_eval(vm, "lambda numbers: sum(numbers) / len(numbers)");
    KilnValue list = kiln_list(vm, 0, nullptr);
    for (double number : numbers)
        kiln_append(vm, list, kiln_float(vm, number));
    throw_if_failed(vm);
    double result = kiln_to_float(vm, kiln_call(vm, function, 1, &list));
    throw_if_failed(vm);
    return result;
}

void show_mean(KilnVm *vm, const std::vector<double> &numbers) {
    try {
        double result = mean(vm, numbers);
        std::cout << "The mean is " << result << '\n';
    } catch (const std::exception &error) {
        std::cout << "There is no mean: " << error.what() << '\n';
    }
}

} // namespace

int main() {
    Vm vm = open_vm();
    if (!vm)
        return 1;
    show_mean(vm.get(), {});
    show_mean(vm.get(), {1.5, 2.0, 4.0});
}
