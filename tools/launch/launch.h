// A VM that is a whole POSIX process, as the `kiln` command and every product are.
#ifndef KILN_LAUNCH_H
#define KILN_LAUNCH_H

#include <kiln/kiln.h>

// Opens a VM, has `run` do the program's work, runs the tasks for as long as they keep it alive,
// reports the error that was left, and closes the VM. Meanwhile SIGINT raises KeyboardInterrupt,
// and SIGTERM raises SystemExit. Returns the exit status.
int kn_launch(const KilnConfig *config, void (*run)(KilnVm *vm, void *data), void *data);

#endif
