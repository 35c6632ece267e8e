// The main() of a product: it runs the frozen main.py.
#include "launch.h"

static void run_main(KilnVm *vm, void *data) {
    kiln_run_module(vm, "__main__");
}

int main(int argc, char **argv) {
    KilnConfig config = {.argc = argc, .argv = (const char *const *)argv};
    return kn_launch(&config, run_main, NULL);
}
