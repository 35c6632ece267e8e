// Semihosting asks the debugger to act. On a board that has none attached, it is a fault.
#include "bare_metal.h"

#include <semihost.h>

void port_exit(int status) {
    sys_semihost_exit_extended((uintptr_t)status);
}
