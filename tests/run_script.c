// Runs a script test as `__main__`: the file NAME.py, or the frozen module NAME.
#include <kiln/module.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void add_folder(KilnVm *vm, void *path) {
    const char *name = strrchr(path, '/');
    KilnValue folder = kiln_text(vm, path, name ? (size_t)(name - (char *)path) : 0);
    kiln_append(vm, kiln_get_setting(vm, KILN_SETTING_PATH), folder);
}

static KilnStatus run_file(KilnVm *vm, const char *path) {
    static char source[1 << 17];
    FILE *file = fopen(path, "rb");
    size_t size = file ? fread(source, 1, sizeof source, file) : sizeof source;
    if (size == sizeof source)
        exit(2);
    fclose(file);
    if (kiln_protect(vm, add_folder, (void *)path) != KILN_OK)
        return KILN_ERROR;
    return kiln_run_source(vm, source, size, path);
}

int main(int argc, char **argv) {
    KilnConfig config = {.argc = argc - 1, .argv = (const char *const *)argv + 1};
    KilnVm *vm = NULL;
    if (argc < 2 || kiln_open(&vm, &config) != KILN_OK)
        return 2;
    if ((strstr(argv[1], ".py") ? run_file : kiln_run_module)(vm, argv[1]) == KILN_OK)
        kiln_run_tasks(vm, KILN_WHILE_ACTIVE);
    int status = kiln_report_error(vm);
    return kiln_close(vm) == KILN_OK ? status : 1;
}
