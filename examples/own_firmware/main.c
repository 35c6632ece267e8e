#include <kiln/kiln.h>

int main(void) {
    static char heap[48 * 1024];
    KilnVm *vm;
    if (kiln_open(&vm, &(KilnConfig){.buffer = heap, .buffer_size = sizeof heap}) != KILN_OK)
        return 1;
    kiln_run_module(vm, "__main__");
    int status = kiln_report_error(vm);
    kiln_close(vm);
    return status;
}
