// functools: the C half.
#include "cache.h"

static KilnValue reduce(KilnVm *vm, void *state, const KilnArg *args) {
    KilnValue source = kiln_iterate(vm, args[1].value);
    KilnValue pair[] = {args[2].value ? args[2].value : kiln_next(vm, source), NULL};
    if (!pair[0])
        kiln_raise(vm, &kiln_type_error, "reduce() of empty iterable with no initial value");
    KilnValue holder = kiln_list(vm, 1, pair); // of the total, while the arena lets go of the rest
    size_t mark = kiln_arena_save(vm);
    for (; (pair[1] = kiln_next(vm, source)); kiln_arena_restore(vm, mark)) {
        pair[0] = kiln_call(vm, args[0].value, 2, pair);
        kiln_list_store(vm, holder, 0, pair[0]);
    }
    return pair[0];
}

// clang-format off
KILN_MODULE(functools, .members = KILN_MEMBERS(
    KILN_CLASS(functools_cache_type),
    KILN_FUNCTION("reduce", reduce, KILN_ANY("function"), KILN_ANY("iterable"),
                  KILN_OPTIONAL("initial"), KILN_POSITIONAL)));
// clang-format on
