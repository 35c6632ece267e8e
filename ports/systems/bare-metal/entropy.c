// Where random numbers start from.
//
// Only a true generator is fit for keys, and it is slow. So seeds come from a pool, which takes in
// the noise that the chip found as it started, one helping from its generator, and the clock.
#include "bare_metal.h"

#include <kiln/task.h>

KILN_WEAK(chip_entropy);

static uint64_t pool;

uint32_t port_add_noise(uint32_t reading) {
    pool = (pool + reading + 1) * UINT64_C(0x9E3779B97F4A7C15);
    pool ^= pool >> 32;
    return (uint32_t)pool;
}

bool port_wait_for(const volatile uint32_t *word, uint32_t bits) {
    uint64_t deadline = kiln_port_monotonic_ns() + KILN_SECOND;
    while (!(*word & bits) && kiln_port_monotonic_ns() < deadline) {
    }
    return *word & bits;
}

bool kiln_port_entropy(void *data, size_t size, bool for_keys) {
    static bool has_asked_chip;
    if (for_keys)
        return &chip_entropy && chip_entropy(data, size);
    if (&chip_entropy && !has_asked_chip) {
        uint64_t helping = 0;
        chip_entropy((uint8_t *)&helping, sizeof helping);
        pool ^= helping;
        has_asked_chip = true;
    }
    for (uint8_t *byte = data; size--; byte++)
        *byte = (uint8_t)port_add_noise(chip_count());
    return true;
}
