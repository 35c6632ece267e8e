// Exact conversions between doubles and decimal digits, with no tables and no heap.
//
// Every one comes down to scale(), which finds the whole part of n * 2**a * 5**b. For the numbers
// that programs mostly meet, n stays within three or four digits, so that is also quick.
#include "number/digits.h"
#include "number/floats.h"

#include <float.h>
#include <math.h>

enum {
    // No double, and no point halfway between two, has as many significant decimal digits.
    DECIMAL_DIGITS_MOST = 770,
    // Decimal exponents past which every number is infinite, or zero.
    DECIMAL_EXPONENT_MOST = 310,
    DECIMAL_EXPONENT_LEAST = -325,
    // Holds that many digits, or 5**(770 + 325) times a mantissa, and a shift's spare digit.
    SCALED_DIGITS = 84,
    FIVES_IN_DIGIT = 13,
};

typedef struct Scaled {
    size_t count;
    bool inexact; // a fraction has been dropped
    Digit digits[SCALED_DIGITS];
} Scaled;

static void set(Scaled *n, uint64_t number) {
    n->count = kn_digits_set(n->digits, number);
    n->inexact = false;
}

static uint64_t get(const Scaled *n) {
    return kn_digits_window(n->digits, n->count, 0);
}

static void multiply_add(Scaled *n, Digit factor, Digit addend) {
    Digit carry = kn_digits_multiply_add(n->digits, n->digits, n->count, factor, addend);
    if (carry)
        n->digits[n->count++] = carry;
}

// 5**count, or the greatest power that fits a digit.
static Digit power_of_five(int count) {
    if (count >= FIVES_IN_DIGIT)
        return 1220703125;
    Digit power = 1;
    while (count-- > 0)
        power *= 5;
    return power;
}

// Multiplies by 2**twos * 5**fives, and drops the fraction.
static void scale(Scaled *n, int twos, int fives) {
    for (int left = fives; left > 0; left -= FIVES_IN_DIGIT)
        multiply_add(n, power_of_five(left), 0);
    if (twos >= 0) {
        n->count = kn_digits_shift_left(n->digits, n->digits, n->count, (size_t)twos);
    } else {
        n->inexact |= kn_digits_any_below(n->digits, n->count, (size_t)-twos);
        n->count = kn_digits_shift_right(n->digits, n->digits, n->count, (size_t)-twos);
    }
    for (int left = -fives; left > 0; left -= FIVES_IN_DIGIT) {
        Digit divisor = power_of_five(left);
        n->inexact |= kn_digits_divide_digit(n->digits, n->digits, n->count, divisor) != 0;
        n->count = kn_digits_trim(n->digits, n->count);
    }
}

// Sets `n` to the whole part of mantissa * 2**exponent * 10**places.
static void set_scaled(Scaled *n, uint64_t mantissa, int exponent, int places) {
    set(n, mantissa);
    scale(n, exponent + places, places);
}

// Sets `n` to number * 10**places, rounded to the nearest and ties to even.
static void set_rounded(Scaled *n, FloatParts parts, int places) {
    set_scaled(n, parts.mantissa, parts.exponent + 1, places);
    if (n->inexact || (get(n) & 2))
        multiply_add(n, 1, 1);
    scale(n, -1, 0);
    n->inexact = false;
}

// ---- From doubles -------------------------------------------------------------------------------

// floor(log10(number)), or one less. The number is not zero.
static int estimate_log10(FloatParts parts) {
    int log2 = parts.exponent + 63 - __builtin_clzll(parts.mantissa);
    return log2 * 78913 >> 18; // log10(2), closely enough to be exact for any double
}

// Writes n / 10**places as floats.h describes.
static int write_digits(KilnWriter *out, Scaled *n, int places) {
    if (n->count == 0) {
        kn_write_byte(out, '0');
        return 1;
    }
    size_t start = out->size;
    kn_digits_write_decimal(out, n->digits, n->count);
    int point = (int)(out->size - start) - places;
    while (out->data[out->size - 1] == '0')
        out->size--;
    return point;
}

// Everything between the halfway points to a double's neighbours reads back as that double. This
// scales that range to whole numbers of 18 or 19 digits, drops digits for as long as the range
// still holds a number, and then takes the nearest one.
int kn_float_shortest_digits(KilnWriter *out, double number) {
    FloatParts parts = kn_float_parts(number);
    Scaled n;
    if (parts.mantissa == 0) {
        set(&n, 0);
        return write_digits(out, &n, 0);
    }
    int places = 17 - estimate_log10(parts), exponent = parts.exponent - 2;
    uint64_t quarters = parts.mantissa * 4;
    bool takes_ties = parts.mantissa % 2 == 0;
    bool closer_below = parts.mantissa == (uint64_t)1 << FLOAT_FRACTION_BITS &&
                        parts.exponent > FLOAT_LEAST_EXPONENT;

    set_scaled(&n, quarters - (closer_below ? 1 : 2), exponent, places);
    uint64_t below = get(&n) - (!n.inexact && takes_ties); // the last that is out of the range
    set_scaled(&n, quarters + 2, exponent, places);
    uint64_t last = get(&n) - (!n.inexact && !takes_ties);
    set_scaled(&n, quarters, exponent, places);

    uint64_t unit = 1;
    for (; below / 10 < last / 10; below /= 10, last /= 10, places--)
        unit *= 10;
    uint64_t nearest = get(&n) / unit, twice_rest = get(&n) % unit * 2;
    bool up = twice_rest > unit || (twice_rest == unit && (n.inexact || nearest % 2));
    set(&n, nearest + (nearest < last && (up || nearest == below)));
    return write_digits(out, &n, places);
}

int kn_float_fixed_digits(KilnWriter *out, double number, int32_t places) {
    FloatParts parts = kn_float_parts(number);
    // A number has no more decimal places than binary ones.
    int most = parts.exponent < 0 ? -parts.exponent : 0;
    int used = places < most ? (int)places : most;
    Scaled n;
    set_rounded(&n, parts, used);
    return write_digits(out, &n, used);
}

// Its scratch must be off the stack again before the digits are made.
static KN_NOINLINE int exact_log10(FloatParts parts) {
    int estimate = estimate_log10(parts);
    Scaled n;
    set_scaled(&n, parts.mantissa, parts.exponent, -estimate);
    return estimate + (get(&n) >= 10);
}

int kn_float_scientific_digits(KilnWriter *out, double number, int32_t places) {
    if (places > DECIMAL_DIGITS_MOST)
        places = DECIMAL_DIGITS_MOST;
    if (number != 0)
        places -= exact_log10(kn_float_parts(number));
    return kn_float_fixed_digits(out, number, places);
}

// ---- To doubles ---------------------------------------------------------------------------------

// The double nearest to n * 10**exponent.
static double to_double(Scaled *n, int exponent) {
    int length = (int)kn_digits_bit_length(n->digits, n->count);
    if (FLT_EVAL_METHOD == 0 && length <= DBL_MANT_DIG && exponent >= -22 && exponent <= 22) {
        // Both are exact as doubles, so the one operation rounds correctly.
        double whole = (double)get(n), power = 1;
        for (int i = exponent < 0 ? -exponent : exponent; i > 0; i--)
            power *= 10;
        return exponent < 0 ? whole / power : whole * power;
    }
    // The quotient must keep more bits than a double has. log2(5) is just under 2378 / 1024.
    int twos = DBL_MANT_DIG + 4 - exponent * 2378 / 1024 - length;
    if (twos < 0)
        twos = 0;
    scale(n, twos, exponent);
    return kn_digits_to_double(n->digits, n->count, exponent - twos, n->inexact);
}

double kn_float_round(double number, intptr_t places) {
    FloatParts parts = kn_float_parts(number);
    if (!isfinite(number) || places > -DECIMAL_EXPONENT_LEAST ||
        (places >= 0 && places >= -parts.exponent))
        return number;
    if (places < -DECIMAL_EXPONENT_MOST)
        return copysign(0, number);
    Scaled n;
    set_rounded(&n, parts, (int)places);
    return copysign(to_double(&n, (int)-places), number);
}

double kn_float_from_decimal(const char *text, size_t size, int64_t exponent) {
    Scaled n;
    set(&n, 0);
    int significant = 0;
    bool after_point = false;
    for (size_t i = 0; i < size; i++) {
        if (text[i] == '.' || text[i] == '_') {
            after_point |= text[i] == '.';
        } else if (significant < DECIMAL_DIGITS_MOST) {
            multiply_add(&n, 10, (Digit)(text[i] - '0'));
            significant += n.count > 0;
            exponent -= after_point;
        } else {
            n.inexact |= text[i] != '0';
            exponent += !after_point;
        }
    }
    if (significant == 0 || significant + exponent < DECIMAL_EXPONENT_LEAST)
        return 0;
    if (significant + exponent > DECIMAL_EXPONENT_MOST)
        return INFINITY;
    return to_double(&n, (int)exponent);
}
