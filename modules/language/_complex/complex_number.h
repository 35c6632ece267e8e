// Complex numbers, for the modules that compute with them.
#ifndef KILN_COMPLEX_NUMBER_H
#define KILN_COMPLEX_NUMBER_H

#include <kiln/module.h>

typedef struct Parts {
    double real, imag;
} Parts;

typedef struct Complex {
    KilnObject base;
    Parts parts;
} Complex;

KilnValue kiln_complex(KilnVm *vm, Parts parts);
// A complex, what has `__complex__`, or a real number.
Parts kiln_to_complex(KilnVm *vm, KilnValue value);
// abs(), which may be an OverflowError.
double kiln_complex_magnitude(KilnVm *vm, Parts z);
// It is a ZeroDivisionError to divide by zero.
Parts kiln_complex_quotient(KilnVm *vm, Parts a, Parts b);

// In text.c.
Parts kiln_complex_parse(KilnVm *vm, KilnValue str);
void kiln_complex_print(KilnVm *vm, void *object, KilnWriter *out, KilnPrint kind);
KilnValue kiln_complex_format(KilnVm *vm, void *object, const KilnArg *args);

#endif
