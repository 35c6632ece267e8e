// One number in memory, by its letter in `struct`: for that module, `array` and memoryview.
#ifndef KILN_SCALARS_H
#define KILN_SCALARS_H

#include <kiln/module.h>

#define HOST_IS_LITTLE_ENDIAN (__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__)

typedef struct Scalar {
    char code; // 0 for a letter that is none
    uint8_t size, alignment;
    bool little_endian;
} Scalar;

// With this machine's size and byte order, or else with the standard size.
Scalar kiln_native_scalar(char code);
Scalar kiln_standard_scalar(char code, bool little_endian);

// `data` may have any alignment.
KilnValue kiln_scalar_load(KilnVm *vm, Scalar scalar, const void *data);

typedef enum ScalarFit { SCALAR_FITS, SCALAR_WRONG_TYPE, SCALAR_TOO_LARGE } ScalarFit;

// This may run Python code, so `data` must be memory that that cannot move.
ScalarFit kiln_scalar_store(KilnVm *vm, Scalar scalar, KilnValue value, void *data);

#endif
