// Runs the frozen module that its first argument names, as `__main__`.
#include <kiln/kiln.h>

int main(int argc, char **argv) {
    KilnConfig config = {.argc = argc - 1, .argv = (const char *const *)argv + 1};
    KilnVm *vm = NULL;
    if (argc < 2 || kiln_open(&vm, &config) != KILN_OK)
        return 2;
    if (kiln_run_module(vm, argv[1]) == KILN_OK)
        kiln_run_tasks(vm, KILN_WHILE_ACTIVE);
    int status = kiln_report_error(vm);
    return kiln_close(vm) == KILN_OK ? status : 1;
}
