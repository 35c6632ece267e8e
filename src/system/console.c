// What a launcher and the modules that steer it have in common.
#include <kiln/console.h>
#include <kiln/module.h>

KILN_EXCEPTION(kiln_soft_reset, "SoftReset", kiln_system_exit);
