// The C side of the calls that main.py times. lua/host.c does the same for Lua.
#include <kiln/module.h>

static KilnValue add(KilnVm *vm, void *state, const KilnArg *args) {
    return kiln_int(vm, args[0].as_int + args[1].as_int);
}

static KilnValue drive(KilnVm *vm, void *state, const KilnArg *args) {
    int64_t total = 0;
    for (int64_t i = 0; i < args[1].as_int; i++) {
        KilnValue pair[] = {kiln_int(vm, total), kiln_int(vm, i)};
        total = kiln_to_int(vm, kiln_call(vm, args[0].value, 2, pair));
    }
    return kiln_int(vm, total);
}

// clang-format off
KILN_MODULE(crossing, .members = KILN_MEMBERS(
    KILN_FUNCTION("add", add, KILN_INT("a"), KILN_INT("b")),
    KILN_FUNCTION("drive", drive, KILN_CALLABLE("function"), KILN_INT("count"))));
// clang-format on
