#ifndef KILN_COMMAND_PROFILE_H
#define KILN_COMMAND_PROFILE_H

#include <kiln/kiln.h>

// Samples the VM until it closes, and then reports. `stacks_file` may be NULL. It raises.
void start_profiling(KilnVm *vm, const char *stacks_file);

#endif
