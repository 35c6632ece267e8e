// The tuples in which sys gives facts about this Python.
#include "sys_module.h"

#include <float.h>

static KILN_NAMED_TUPLE(version_type, "sys.version_info", "major minor micro releaselevel serial");
static KILN_NAMED_TUPLE(float_type, "sys.float_info",
                        "max max_exp max_10_exp min min_exp min_10_exp dig mant_dig epsilon radix "
                        "rounds");
static KILN_NAMED_TUPLE(int_type, "sys.int_info",
                        "bits_per_digit sizeof_digit default_max_str_digits "
                        "str_digits_check_threshold");
static KILN_NAMED_TUPLE(hash_type, "sys.hash_info", "width modulus inf nan imag");

static KilnValue version(KilnVm *vm, int major, int minor) {
    KilnValue items[] = {kiln_int(vm, major), kiln_int(vm, minor), kiln_int(vm, 0),
                         kiln_string(vm, "final"), kiln_int(vm, 0)};
    return kiln_named_tuple(vm, &version_type, items);
}

KilnValue kiln_sys_version_info(KilnVm *vm, void *state) {
    return version(vm, 3, 11);
}

KilnValue kiln_sys_own_version(KilnVm *vm, void *state) {
    return version(vm, 0, 1);
}

KilnValue kiln_sys_float_info(KilnVm *vm, void *state) {
    KilnValue items[] = {kiln_float(vm, DBL_MAX),
                         kiln_int(vm, DBL_MAX_EXP),
                         kiln_int(vm, DBL_MAX_10_EXP),
                         kiln_float(vm, DBL_MIN),
                         kiln_int(vm, DBL_MIN_EXP),
                         kiln_int(vm, DBL_MIN_10_EXP),
                         kiln_int(vm, DBL_DIG),
                         kiln_int(vm, DBL_MANT_DIG),
                         kiln_float(vm, DBL_EPSILON),
                         kiln_int(vm, FLT_RADIX),
                         kiln_int(vm, 1)};
    return kiln_named_tuple(vm, &float_type, items);
}

KilnValue kiln_sys_int_info(KilnVm *vm, void *state) {
    KilnValue items[] = {kiln_int(vm, 32), kiln_int(vm, 4), kiln_int(vm, 4300), kiln_int(vm, 640)};
    return kiln_named_tuple(vm, &int_type, items);
}

KilnValue kiln_sys_hash_info(KilnVm *vm, void *state) {
    int width = 8 * sizeof(intptr_t);
    KilnValue items[] = {kiln_int(vm, width),
                         kiln_int(vm, (INT64_C(1) << (width == 64 ? 61 : 31)) - 1),
                         kiln_int(vm, 314159), kiln_int(vm, 0), kiln_int(vm, 1000003)};
    return kiln_named_tuple(vm, &hash_type, items);
}
