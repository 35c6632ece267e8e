// A process may not see the computer's clock or memory, and a reset restarts only the program.
#include "gpiochip.h"

uint32_t machine_frequency(void) {
    return 0;
}

void machine_reset(void) {
}

bool machine_map_memory(uintptr_t *address) {
    return false;
}
