// A board without an operating system has one time zone. zones.c has the others.
#include <kiln/module.h>

static KilnValue zone_at(KilnVm *vm, void *state, const KilnArg *args) {
    return kiln_tuple(vm, 3,
                      (KilnValue[]){kiln_int(vm, 0), kiln_string(vm, "UTC"), kiln_int(vm, 0)});
}

KILN_MODULE(_calendar,
            .members = KILN_MEMBERS(KILN_FUNCTION("zone_at", zone_at, KILN_INT("seconds"))));
