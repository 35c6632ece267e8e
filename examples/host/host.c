// A whole host: it calls a Python function, and reads its result or its error.
#include <kiln/kiln.h>
#include <stdio.h>

int main(void) {
    KilnVm *vm;
    if (kiln_open(&vm, NULL) != KILN_OK)
        return 1;
    if (kiln_run(vm, "def area(radius): return 3.14159 * radius ** 2") == KILN_OK) {
        KilnValue radius = kiln_int(vm, 2);
        double area = kiln_to_float(vm, kiln_call(vm, kiln_eval(vm, "area"), 1, &radius));
        if (!kiln_error(vm))
            printf("The area is %.2f\n", area);
    }
    int status = kiln_report_error(vm);
    kiln_close(vm);
    return status;
}
