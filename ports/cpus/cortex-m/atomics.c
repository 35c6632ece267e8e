// Armv6-M has no atomic instructions, so the compiler calls these. With one core, masking
// interrupts makes them atomic.
#include "cortex_m.h"

#define FETCH_AND(name, result)                                                     \
    unsigned __atomic_##name##_4(volatile void *place, unsigned value, int order) { \
        volatile unsigned *word = place;                                            \
        unsigned state = machine_mask_interrupts(), old = *word;                    \
        *word = result;                                                             \
        machine_restore_interrupts(state);                                          \
        return old;                                                                 \
    }

FETCH_AND(exchange, value)
FETCH_AND(fetch_add, old + value)
FETCH_AND(fetch_sub, old - value)
FETCH_AND(fetch_and, (old & value))
FETCH_AND(fetch_or, old | value)
FETCH_AND(fetch_xor, old ^ value)

bool __atomic_compare_exchange_4(volatile void *place, void *expected, unsigned value, bool weak,
                                 int order, int failure_order) {
    volatile unsigned *word = place;
    unsigned state = machine_mask_interrupts(), old = *word;
    bool same = old == *(unsigned *)expected;
    if (same)
        *word = value;
    machine_restore_interrupts(state);
    *(unsigned *)expected = old;
    return same;
}
