// Runs program.py from a line of source, which links the compiler.
#include <kiln/kiln.h>

static _Alignas(8) char heap[32 * 1024];

int main(void) {
    KilnVm *vm = NULL;
    if (kiln_open(&vm, &(KilnConfig){.buffer = heap, .buffer_size = sizeof heap}) != KILN_OK)
        return 1;
    kiln_run(vm, "import program");
    int status = kiln_report_error(vm);
    kiln_close(vm);
    return status;
}
