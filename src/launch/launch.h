// A VM that is a whole process, as the `kiln` command and every product are.
#ifndef KILN_LAUNCH_H
#define KILN_LAUNCH_H

#include <kiln/kiln.h>

typedef struct KnLaunch {
    KilnConfig config;
    void (*run)(KilnVm *vm, void *data); // the program's work, or NULL
    void *data;
    int (*prompt)(KilnVm *vm); // a function of kiln/console.h, or NULL
} KnLaunch;

// Opens a VM and calls `run`; then `prompt`, or else runs the tasks for as long as they keep it
// alive; reports the error that was left, and closes the VM. A soft reset starts all that over.
// Meanwhile SIGINT raises KeyboardInterrupt, and SIGTERM raises SystemExit. Returns the exit
// status.
int kn_launch(const KnLaunch *launch);

#endif
