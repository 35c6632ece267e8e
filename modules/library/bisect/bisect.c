// bisect: binary search, which uses `<` alone.
#include <kiln/module.h>

enum { SEQUENCE, ITEM, LOW, HIGH, KEY };

static KilnValue key_of(KilnVm *vm, const KilnArg *args, KilnValue item) {
    KilnValue key = args[KEY].value;
    return key && key != KILN_NONE ? kiln_call(vm, key, 1, &item) : item;
}

static KilnValue search(KilnVm *vm, const KilnArg *args, KilnValue wanted, bool after_equals) {
    KilnValue sequence = args[SEQUENCE].value, limit = args[HIGH].value;
    int64_t low = args[LOW].as_int;
    if (low < 0)
        kiln_raise(vm, &kiln_value_error, "lo must be non-negative");
    int64_t high = limit && limit != KILN_NONE ? kiln_to_int(vm, limit) : -1;
    if (high == -1)
        high = (int64_t)kiln_length(vm, sequence);
    for (size_t mark = kiln_arena_save(vm); low < high; kiln_arena_restore(vm, mark)) {
        int64_t middle = low + (high - low) / 2;
        KilnValue found = key_of(vm, args, kiln_get_item(vm, sequence, kiln_int(vm, middle)));
        if (after_equals ? kiln_compare(vm, KILN_LESS, wanted, found)
                         : !kiln_compare(vm, KILN_LESS, found, wanted))
            high = middle;
        else
            low = middle + 1;
    }
    return kiln_int(vm, low);
}

static KilnValue insert(KilnVm *vm, const KilnArg *args, bool after_equals) {
    KilnValue item = args[ITEM].value;
    KilnValue operands[] = {search(vm, args, key_of(vm, args, item), after_equals), item};
    kiln_call_method(vm, args[SEQUENCE].value, "insert", 2, operands);
    return KILN_NONE;
}

static KilnValue bisect_left(KilnVm *vm, void *state, const KilnArg *args) {
    return search(vm, args, args[ITEM].value, false);
}

static KilnValue bisect_right(KilnVm *vm, void *state, const KilnArg *args) {
    return search(vm, args, args[ITEM].value, true);
}

static KilnValue insort_left(KilnVm *vm, void *state, const KilnArg *args) {
    return insert(vm, args, false);
}

static KilnValue insort_right(KilnVm *vm, void *state, const KilnArg *args) {
    return insert(vm, args, true);
}

// clang-format off
#define SEARCH(name, function)                                                       \
    KILN_FUNCTION(name, function, KILN_ANY("a"), KILN_ANY("x"), KILN_INT_OR("lo", 0), \
                  KILN_OPTIONAL("hi"), KILN_KEYWORDS, KILN_OPTIONAL("key"))

static const KilnMember members[] = {
    SEARCH("bisect_right", bisect_right),
    SEARCH("insort_right", insort_right),
    SEARCH("bisect_left", bisect_left),
    SEARCH("insort_left", insort_left),
    KILN_OBJECT("bisect", &members[0]),
    KILN_OBJECT("insort", &members[1]),
    KILN_END};
// clang-format on

KILN_MODULE(bisect, .members = members);
