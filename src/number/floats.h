// What the files that implement float share, and what int borrows from them. The rest of the core
// uses number.h.
#ifndef KILN_FLOATS_H
#define KILN_FLOATS_H

#include "number/number.h"

KN_INLINE bool kn_is_exact_float(KilnValue value) {
    return kn_is_tagged_float(value) || kn_is(value, &kiln_float_type);
}

enum { FLOAT_FRACTION_BITS = 52, FLOAT_LEAST_EXPONENT = -1074 };

// The magnitude of a finite double is mantissa * 2**exponent. The mantissa has 53 bits unless the
// exponent is the least.
typedef struct FloatParts {
    uint64_t mantissa;
    int exponent;
} FloatParts;

KN_INLINE FloatParts kn_float_parts(double number) {
    const uint64_t one = (uint64_t)1 << FLOAT_FRACTION_BITS;
    uint64_t bits = (FloatBits){.number = number}.bits;
    int biased = (int)(bits >> FLOAT_FRACTION_BITS & 0x7FF);
    if (biased == 0)
        return (FloatParts){bits % one, FLOAT_LEAST_EXPONENT};
    return (FloatParts){bits % one + one, FLOAT_LEAST_EXPONENT + biased - 1};
}

// x ** y, with Python's errors.
KilnValue kn_float_power(KilnVm *vm, double x, double y);

extern const KilnMember kn_float_members[];

// ---- Decimal digits -----------------------------------------------------------------------------

// These write the digits of a finite number's magnitude, with no leading or trailing zero, and
// return how many of them come before the decimal point, which may be fewer than none or more than
// all. Zero is "0", with the point after it. Ties are rounded to even.
int kn_float_shortest_digits(KilnWriter *out, double number); // the fewest that read back the same
int kn_float_fixed_digits(KilnWriter *out, double number, int32_t places);
int kn_float_scientific_digits(KilnWriter *out, double number, int32_t places); // after the first

// round(number, places), or an infinity if that is too large.
double kn_float_round(double number, intptr_t places);

// Reads digits, with a point and underscores where `text` has them, times 10**exponent.
double kn_float_from_decimal(const char *text, size_t size, int64_t exponent);

// ---- Text ---------------------------------------------------------------------------------------

// The characters of a str, with its spaces and digits made ASCII, or the bytes of a buffer. Returns
// false for any other value.
bool kn_number_text(KilnVm *vm, KilnValue value, KilnText *text);
// repr(value), cut short for an error message.
KilnValue kn_number_quote(KilnVm *vm, KilnValue value);

// Reads text as float.fromhex() does.
double kn_float_parse_hex(KilnVm *vm, const char *text, size_t size);

// `__format__`, of both int and float.
KilnValue kn_number_format(KilnVm *vm, void *object, const KilnArg *args);

#endif
