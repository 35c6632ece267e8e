// A VM that is a whole POSIX process, as the `kiln` command and every product are.
#ifndef KILN_LAUNCH_H
#define KILN_LAUNCH_H

#include <kiln/kiln.h>

// Opens a VM, has `run` do the program's work, reports the error that it left, and closes the VM.
// Meanwhile SIGINT raises KeyboardInterrupt. Returns the exit status.
int kn_launch(const KilnConfig *config, void (*run)(KilnVm *vm, void *data), void *data);

#endif
