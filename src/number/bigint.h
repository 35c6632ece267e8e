// Ints of any size, for the files that implement int and float. The rest of the core uses number.h.
//
// The functions here take any ints, small or boxed, bools and other subclasses too, and run no
// special method. They return exact ints, which are small whenever they fit.
#ifndef KILN_BIGINT_H
#define KILN_BIGINT_H

#include "number/digits.h"
#include "number/number.h"

// A longer int is a MemoryError. Every count of bits is thus a small int.
#define INT_MAX_BITS ((size_t)1 << (KN_64_BIT ? 31 : 29))

// Any int as a sign and trimmed digits. It may point into itself, so it must not be copied.
typedef struct IntView {
    const Digit *digits;
    size_t count;
    bool negative;
    Digit own[2];
} IntView;

void kn_int_view(IntView *view, KilnValue value);

// A result is made in two steps: zeroed room for its digits, and then its trimmed, smallest form.
BigInt *kn_bigint_new(KilnVm *vm, size_t count);
KilnValue kn_bigint_finish(KilnVm *vm, BigInt *big, bool negative);

KN_INLINE bool kn_is_exact_int(KilnValue value) {
    return kn_is_small(value) || kn_is(value, &kiln_int_type);
}

// The same number as an exact int.
KilnValue kn_int_exact(KilnVm *vm, KilnValue value);
size_t kn_int_bit_length(KilnValue value);
// Negative, zero or positive.
int kn_int_order(KilnValue left, KilnValue right);

// `op` is one of int's operators. It takes the short way when the operands fit a C integer.
KilnValue kn_int_operate(KilnVm *vm, KilnOperator op, KilnValue left, KilnValue right);
KilnValue kn_int_negate(KilnVm *vm, KilnValue value);

// The long way. `op` is one of the operators that the name suggests.
KilnValue kn_bigint_add(KilnVm *vm, KilnOperator op, const IntView *a, const IntView *b);
KilnValue kn_bigint_multiply(KilnVm *vm, const IntView *a, const IntView *b);
KilnValue kn_bigint_bitwise(KilnVm *vm, KilnOperator op, const IntView *a, const IntView *b);
KilnValue kn_bigint_shift(KilnVm *vm, KilnOperator op, const IntView *a, size_t bits);
// Returns the remainder of the floored division. `quotient` may be NULL, and `b` is not zero.
KilnValue kn_bigint_divide(KilnVm *vm, const IntView *a, const IntView *b, KilnValue *quotient);
double kn_bigint_ratio(KilnVm *vm, const IntView *a, const IntView *b);

// pow(). `modulus` may be NULL, and then a negative exponent gives a float.
KilnValue kn_int_power(KilnVm *vm, KilnValue base, KilnValue exponent, KilnValue modulus);

// The nearest double. The first gives an infinity where the second raises OverflowError.
double kn_int_nearest_double(KilnValue value);
double kn_int_to_double(KilnVm *vm, KilnValue value);
// Drops the fraction. An infinity is an OverflowError, and a NaN a ValueError.
KilnValue kn_int_from_double(KilnVm *vm, double number);

// Writes the digits of abs(value) in base 2, 8, 10 or 16, in lower case.
void kn_int_write_digits(KilnWriter *out, KilnValue value, unsigned base);

// The hash of a number that is `residue` times 2**exponent. Equal numbers hash alike because this
// is their value modulo a prime, 2**HASH_BITS - 1.
#define HASH_BITS (KN_64_BIT ? 61 : 31)
intptr_t kn_hash_number(uint64_t residue, int exponent, bool negative);

KilnValue kn_pair(KilnVm *vm, KilnValue first, KilnValue second);

extern const KilnMember kn_int_members[];

#endif
