// Compiles and runs the file that its first argument names, with every standard module linked.
#include <kiln/kiln.h>

#include <stdio.h>

int main(int argc, char **argv) {
    static char source[1 << 16];
    FILE *file = argc > 1 ? fopen(argv[1], "rb") : NULL;
    if (!file)
        return 2;
    size_t size = fread(source, 1, sizeof source, file);
    fclose(file);
    KilnVm *vm;
    if (size == sizeof source || kiln_open(&vm, NULL) != KILN_OK)
        return 2;
    if (kiln_run_source(vm, source, size, argv[1]) == KILN_OK)
        kiln_run_tasks(vm, KILN_WHILE_ACTIVE);
    int status = kiln_report_error(vm);
    return kiln_close(vm) == KILN_OK ? status : 1;
}
