// Arithmetic on natural numbers that are arrays of 32-bit digits, least significant first.
//
// Big ints are built on this, and so is the exact conversion of floats to and from text. The caller
// provides the memory. A number is "trimmed" when its last digit is not 0, so zero has no digits.
#ifndef KILN_DIGITS_H
#define KILN_DIGITS_H

#include "object/object.h"

typedef uint32_t Digit;
typedef uint64_t TwoDigits;

enum { DIGIT_BITS = 32 };

KN_INLINE size_t kn_digits_trim(const Digit *digits, size_t count) {
    while (count > 0 && digits[count - 1] == 0)
        count--;
    return count;
}

// Stores two digits, and returns their trimmed count.
KN_INLINE size_t kn_digits_set(Digit *digits, uint64_t number) {
    digits[0] = (Digit)number;
    digits[1] = (Digit)(number >> DIGIT_BITS);
    return digits[1] ? 2 : digits[0] != 0;
}

// These two take trimmed numbers.
KN_INLINE size_t kn_digits_bit_length(const Digit *digits, size_t count) {
    return count ? count * DIGIT_BITS - (size_t)__builtin_clz(digits[count - 1]) : 0;
}

int kn_digits_compare(const Digit *a, size_t a_count, const Digit *b, size_t b_count);

// The 64 bits from `position` up, and whether any bit below it is set. It may be past the end.
uint64_t kn_digits_window(const Digit *digits, size_t count, size_t position);
bool kn_digits_any_below(const Digit *digits, size_t count, size_t position);

// These write `a_count` digits to `out`, which may be `a`, and return what is left over: the carry,
// the borrow or the remainder. `b` is no longer than `a`.
Digit kn_digits_add(Digit *out, const Digit *a, size_t a_count, const Digit *b, size_t b_count);
Digit kn_digits_subtract(Digit *out, const Digit *a, size_t a_count, const Digit *b,
                         size_t b_count);
Digit kn_digits_multiply_add(Digit *out, const Digit *a, size_t a_count, Digit factor,
                             Digit addend);
Digit kn_digits_divide_digit(Digit *out, const Digit *a, size_t a_count, Digit divisor);

// `out` may be `a`. They return the trimmed count, having written at most a_count + bits / 32 + 1
// digits for the first, and a_count - bits / 32 for the second.
size_t kn_digits_shift_left(Digit *out, const Digit *a, size_t a_count, size_t bits);
size_t kn_digits_shift_right(Digit *out, const Digit *a, size_t a_count, size_t bits);

// Writes a_count + b_count digits. Neither count is 0. This and division are safe points.
void kn_digits_multiply(KilnVm *vm, Digit *out, const Digit *a, size_t a_count, const Digit *b,
                        size_t b_count);

// Leaves the remainder in `a`, which has a spare 0 after its digits. `b` is trimmed, of two digits
// or more, and no longer than `a`. `quotient`, unless NULL, takes a_count - b_count + 1 digits.
void kn_digits_divide(KilnVm *vm, Digit *quotient, Digit *a, size_t a_count, const Digit *b,
                      size_t b_count);

// The double nearest to a trimmed number times 2**exponent, or infinity. `inexact` says that the
// true number is a little more; it must then have more bits than a double.
double kn_digits_to_double(const Digit *digits, size_t count, int exponent, bool inexact);

// Writes a trimmed number in decimal, and destroys it.
void kn_digits_write_decimal(KilnWriter *out, Digit *digits, size_t count);
void kn_write_decimal(KilnWriter *out, uint64_t number);

#endif
