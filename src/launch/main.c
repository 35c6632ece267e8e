// The main() of a product: it runs the frozen main.py, or has the prompt do so if that is linked.
#include "launch.h"

#include <kiln/console.h>
#include <kiln/module.h>

KILN_WEAK(kiln_repl_run);

static void run_main(KilnVm *vm, void *data) {
    kiln_run_module(vm, "__main__");
}

int main(int argc, char **argv) {
    return kn_launch(&(KnLaunch){.config = {.argc = argc, .argv = (const char *const *)argv},
                                 .run = &kiln_repl_run ? NULL : run_main,
                                 .prompt = kiln_repl_run});
}
