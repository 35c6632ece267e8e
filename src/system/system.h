// The module system: what is linked, and how it starts and stops.
#ifndef KILN_SYSTEM_H
#define KILN_SYSTEM_H

#include "vm/import.h"

// Runs every `init` and then every `start`. A failure is reported, and leaves what had run for
// kn_stop_modules() to undo.
KilnStatus kn_start_modules(KilnVm *vm);

// Runs the `stop` hooks, the Python `final` hooks, the objects' finalizers and the C `final` hooks.
// Failures are reported, and the rest still run.
KilnStatus kn_stop_modules(KilnVm *vm);

// `owner` is as KilnVm.task_owner: NULL stands for the program.
void kn_end_tasks_of(KilnVm *vm, const void *owner);
// Ends every task, and gives back what the loop took from the port.
void kn_close_loop(KilnVm *vm);

#endif
