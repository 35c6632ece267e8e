// Where threads stand in for interrupts, masking them is a lock that each handler holds.
#include <pthread.h>

#include "chip_driver.h"

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static _Thread_local unsigned is_masked;

unsigned machine_mask_interrupts(void) {
    unsigned state = is_masked;
    if (!state)
        pthread_mutex_lock(&lock);
    is_masked = 1;
    return state;
}

void machine_restore_interrupts(unsigned state) {
    is_masked = state;
    if (!state)
        pthread_mutex_unlock(&lock);
}
