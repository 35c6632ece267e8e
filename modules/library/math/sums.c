// The functions of `math` that gather many numbers into one.
//
// fsum() and hypot() owe their accuracy to one fact: the rounding error of a sum or a product of
// two doubles is itself a double, and can be found. So this file must not be built with
// -ffast-math, nor for a unit that keeps excess precision.
#include "math_module.h"

#include <math.h>
#include <string.h>

// A rounded result, and what it lacks of the true one.
typedef struct Exact {
    double rounded, error;
} Exact;

static Exact exact_sum(double a, double b) {
    double sum = a + b;
    return (Exact){sum, fabs(a) < fabs(b) ? a - (sum - b) : b - (sum - a)};
}

// Dekker's method: halves of 26 bits multiply without error. Not every library's fma() is exact.
static Exact exact_square(double x) {
    volatile double spread = x * (0x1p27 + 1), square = x * x; // no compiler may fuse these
    double high = spread - (spread - x), low = x - high;
    return (Exact){square, high * high - square + 2 * high * low + low * low};
}

// ---- fsum ---------------------------------------------------------------------------------------

// Shewchuk's expansion: a sum held exactly, as doubles of rising size whose bits do not overlap.
typedef struct Expansion {
    double *parts;
    size_t count, capacity;
} Expansion;

// There is room for one more part.
static void expand(KilnVm *vm, Expansion *sum, double x) {
    size_t kept = 0;
    for (size_t i = 0; i < sum->count; i++) {
        Exact step = exact_sum(x, sum->parts[i]);
        if (step.error != 0)
            sum->parts[kept++] = step.error;
        x = step.rounded;
    }
    if (!isfinite(x))
        kiln_raise(vm, &kiln_overflow_error, "intermediate overflow in fsum");
    sum->parts[kept] = x;
    sum->count = kept + (x != 0);
}

static double round_expansion(const Expansion *sum) {
    size_t left = sum->count;
    Exact total = {0, 0};
    while (left > 0 && total.error == 0)
        total = exact_sum(total.rounded, sum->parts[--left]);
    // What was rounded as a tie is none if the parts that remain lean the same way as the error.
    if (left > 0 && (total.error < 0) == (sum->parts[left - 1] < 0)) {
        Exact other = exact_sum(total.rounded, 2 * total.error);
        if (other.error == 0)
            return other.rounded;
    }
    return total.rounded;
}

KilnValue kiln_math_fsum(KilnVm *vm, void *state, const KilnArg *args) {
    double first_parts[8], infinities = 0, not_finite = 0;
    Expansion sum = {first_parts, 0, sizeof first_parts / sizeof(double)};
    KilnValue iterator = kiln_iterate(vm, args[0].value);
    size_t mark = kiln_arena_save(vm);
    for (KilnValue item; (item = kiln_next(vm, iterator));) {
        double x = kiln_to_float(vm, item);
        kiln_arena_restore(vm, mark);
        if (sum.count == sum.capacity) {
            size_t size = sum.count * sizeof(double);
            sum.parts = memcpy(kiln_memory(vm, 2 * size), sum.parts, size);
            sum.capacity *= 2;
            mark = kiln_arena_save(vm);
        }
        if (isfinite(x)) {
            expand(vm, &sum, x);
        } else {
            infinities += isinf(x) ? x : 0;
            not_finite += x;
            sum.count = 0;
        }
    }
    if (isnan(infinities))
        kiln_raise(vm, &kiln_value_error, "-inf + inf in fsum");
    return kiln_float(vm, not_finite != 0 ? not_finite : round_expansion(&sum));
}

// ---- Distances ----------------------------------------------------------------------------------

// The squares are scaled by a power of two, so that none overflows, and are summed at twice a
// double's precision. A step of Newton's method then brings that precision to the root.
static double norm(const double *coordinates, size_t count) {
    double largest = 0;
    bool has_nan = false;
    for (size_t i = 0; i < count; i++) {
        has_nan |= isnan(coordinates[i]) != 0;
        if (fabs(coordinates[i]) > largest)
            largest = fabs(coordinates[i]);
    }
    if (isinf(largest) || has_nan || largest == 0)
        return has_nan && !isinf(largest) ? NAN : largest;

    int exponent;
    frexp(largest, &exponent);
    Exact total = {0, 0};
    for (size_t i = 0; i < count; i++) {
        Exact square = exact_square(ldexp(coordinates[i], -exponent));
        Exact step = exact_sum(total.rounded, square.rounded);
        total = (Exact){step.rounded, total.error + step.error + square.error};
    }
    double root = sqrt(total.rounded);
    Exact square = exact_square(root);
    double shortfall = total.rounded - square.rounded + (total.error - square.error);
    return ldexp(root + shortfall / (2 * root), exponent);
}

enum { FEW_COORDINATES = 4 };

static double *room_for(KilnVm *vm, size_t count, double *few) {
    return count <= FEW_COORDINATES ? few : kiln_memory(vm, count * sizeof(double));
}

KilnValue kiln_math_hypot(KilnVm *vm, void *state, const KilnArg *args) {
    KilnValues given = args[0].as_rest;
    double few[FEW_COORDINATES], *coordinates = room_for(vm, given.count, few);
    for (size_t i = 0; i < given.count; i++)
        coordinates[i] = kiln_to_float(vm, given.items[i]);
    return kiln_float(vm, norm(coordinates, given.count));
}

KilnValue kiln_math_dist(KilnVm *vm, void *state, const KilnArg *args) {
    KilnValues p = kiln_to_values(vm, args[0].value), q = kiln_to_values(vm, args[1].value);
    if (p.count != q.count)
        kiln_raise(vm, &kiln_value_error, "both points must have the same number of dimensions");
    double few[FEW_COORDINATES], *differences = room_for(vm, p.count, few);
    size_t mark = kiln_arena_save(vm);
    for (size_t i = 0; i < p.count; i++, kiln_arena_restore(vm, mark)) {
        differences[i] = kiln_to_float(vm, p.items[i]);
        differences[i] -= kiln_to_float(vm, q.items[i]);
    }
    return kiln_float(vm, norm(differences, p.count));
}

// ---- prod ---------------------------------------------------------------------------------------

KilnValue kiln_math_prod(KilnVm *vm, void *state, const KilnArg *args) {
    KilnValue product = args[1].value ? args[1].value : kiln_int(vm, 1);
    KilnValue iterator = kiln_iterate(vm, args[0].value);
    Carrier *carrier = kiln_math_carrier(vm);
    for (KilnValue item; (item = kiln_next(vm, iterator));)
        product = kiln_math_carry(vm, carrier, kiln_operate(vm, KILN_MULTIPLY, product, item));
    return product;
}
