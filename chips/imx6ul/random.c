// The true random number generator in the CAAM, read directly. It makes a block of sixteen words
// in about 70 ms, and starts on another when the last word has been read.
#include "imx.h"

#define RTMCTL REGISTER(0x02140600)
#define RTENT register_at(0x02140640)

enum {
    RTMCTL_DIRECT_ACCESS = 1 << 5,
    RTMCTL_DEFAULTS = 1 << 6,
    RTMCTL_READY = 1 << 10,
    RTMCTL_ERROR = 1 << 12, // a test of the statistics has failed; writing 1 clears it
    RTMCTL_PROGRAM = 1 << 16,
    BLOCK_WORDS = 16,
    FOLDED_WORDS = 4,
};

static bool start(void) {
    RTMCTL |= RTMCTL_PROGRAM;
    if (!(RTMCTL & RTMCTL_PROGRAM)) // an emulator lacks it
        return false;
    RTMCTL |= RTMCTL_DEFAULTS;
    RTMCTL = (RTMCTL & ~(uint32_t)RTMCTL_PROGRAM) | RTMCTL_DIRECT_ACCESS | RTMCTL_ERROR;
    return true;
}

// Raw samples are biased, so four of them make each bit.
static bool read_block(uint32_t *folded) {
    if (!port_wait_for(&RTMCTL, RTMCTL_READY | RTMCTL_ERROR) || RTMCTL & RTMCTL_ERROR)
        return false;
    for (unsigned i = 0; i < BLOCK_WORDS; i++)
        folded[i % FOLDED_WORDS] ^= RTENT[i];
    return true;
}

bool chip_entropy(uint8_t *data, size_t size) {
    bool works = start();
    while (works && size) {
        uint32_t folded[FOLDED_WORDS] = {0};
        works = read_block(folded);
        for (size_t i = 0; i < sizeof folded && size; i++, size--)
            *data++ = ((const uint8_t *)folded)[i];
    }
    // While it is read directly, the rest of the CAAM cannot use it.
    RTMCTL &= ~(uint32_t)RTMCTL_DIRECT_ACCESS;
    return works;
}
