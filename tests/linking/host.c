// Prints what the module of module.c says. FROM_ARCHIVE is set when that is in a static library.
#include <kiln/kiln.h>

#ifdef FROM_ARCHIVE
KILN_USE(registered);
#endif

int main(void) {
    KilnVm *vm = NULL;
    if (kiln_open(&vm, NULL) != KILN_OK)
        return 1;
    kiln_run(vm, "import registered\n"
                 "class Holder:\n"
                 "    only_in_this_file = 'found'\n"
                 "print(registered.answer(), registered.look_up(Holder))\n");
    int status = kiln_report_error(vm);
    kiln_close(vm);
    return status;
}
