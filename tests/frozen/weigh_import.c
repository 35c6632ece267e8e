// Prints the bytes of heap that importing the frozen module `large` keeps, once it has seen the
// module's last function and last method work.
#include <kiln/kiln.h>

#include <stdio.h>

static size_t live_bytes(KilnVm *vm) {
    kiln_collect(vm);
    return kiln_heap_used(vm);
}

static bool works(KilnVm *vm, KilnValue module) {
    KilnValue one = kiln_int(vm, 1);
    KilnValue instance = kiln_call_method(vm, module, "Class_9", 0, NULL);
    return kiln_to_int(vm, kiln_call_method(vm, instance, "method_99", 1, &one)) == 300 &&
           kiln_to_int(vm, kiln_call_method(vm, module, "function_99", 1, &one)) == 200;
}

int main(void) {
    KilnVm *vm = NULL;
    if (kiln_open(&vm, NULL) != KILN_OK)
        return 1;
    size_t before = live_bytes(vm);
    KilnValue module = kiln_import(vm, "large");
    size_t after = live_bytes(vm);
    bool passed = module && works(vm, module);
    printf("%zu\n", after - before);
    kiln_report_error(vm);
    kiln_close(vm);
    return passed ? 0 : 1;
}
