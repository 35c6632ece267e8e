// The random number generator, which makes a byte from thermal noise in about 0.7 ms.
#include "nrf51.h"

#define RNG_START REGISTER(0x4000D000)
#define RNG_STOP REGISTER(0x4000D004)
#define RNG_VALRDY REGISTER(0x4000D100)
#define RNG_CONFIG REGISTER(0x4000D504)
#define RNG_VALUE REGISTER(0x4000D508)

enum { CORRECT_BIAS = 1 };

bool chip_entropy(uint8_t *data, size_t size) {
    RNG_CONFIG = CORRECT_BIAS;
    if (RNG_CONFIG != CORRECT_BIAS) // an emulator lacks it
        return false;
    RNG_VALRDY = 0;
    RNG_START = 1;
    for (; size && port_wait_for(&RNG_VALRDY, 1); size--) {
        *data++ = (uint8_t)RNG_VALUE;
        RNG_VALRDY = 0; // only now, or the same byte might be read twice
    }
    RNG_STOP = 1;
    return size == 0;
}
