// The `machine` module. It has no state: hardware belongs to the chip's drivers, and not to a VM.
#include "pin_driver.h"

KILN_MODULE(machine, .members = KILN_MEMBERS(KILN_CLASS(machine_pin_type),
                                             KILN_CLASS(machine_alternate_type)));
