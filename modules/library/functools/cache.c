// The results that an lru_cache keeps. The dict's own order is that of use, with the least recent
// first. The call in between fetch() and store() is made from Python, so that a function that
// recurses through its cache takes no C stack.
#include "cache.h"

typedef struct {
    KilnDict results;
    uint64_t hits, misses;
    int64_t most; // negative for no limit
    bool typed;
} Cache;

// Stands in a key between the positional arguments and the keywords.
static const KilnObject divider = KILN_STATIC(kiln_object_type);

static KilnValue cache_init(KilnVm *vm, void *object, const KilnArg *args) {
    Cache *self = object;
    self->most = args[0].as_int;
    self->typed = args[1].as_bool;
    return KILN_NONE;
}

static void add_part(KilnVm *vm, const Cache *self, KilnValue parts, KilnValue argument) {
    kiln_append(vm, parts, argument);
    if (self->typed)
        kiln_append(vm, parts, kiln_value(kiln_type_of(argument)));
}

// `args` starts with a call's tuple and its dict of keywords.
static KilnValue key_of(KilnVm *vm, const Cache *self, const KilnArg *args) {
    KilnValues positional = kiln_items(vm, args[0].value);
    KilnValue keywords = args[1].value, name, value;
    if (!self->typed && !kiln_length(vm, keywords)) {
        const KilnType *only = positional.count == 1 ? kiln_type_of(positional.items[0]) : NULL;
        return only == &kiln_int_type || only == &kiln_str_type ? positional.items[0]
                                                                : args[0].value;
    }
    KilnValue parts = kiln_list(vm, 0, NULL);
    for (size_t i = 0; i < positional.count; i++)
        add_part(vm, self, parts, positional.items[i]);
    kiln_append(vm, parts, kiln_value(&divider));
    for (size_t position = 0; kiln_dict_next(vm, keywords, &position, &name, &value);) {
        kiln_append(vm, parts, name);
        add_part(vm, self, parts, value);
    }
    KilnValues all = kiln_items(vm, parts);
    return kiln_tuple(vm, all.count, all.items);
}

// A miss gives the cache itself.
static KilnValue cache_fetch(KilnVm *vm, void *object, const KilnArg *args) {
    Cache *self = object;
    KilnValue result = !self->most      ? NULL
                       : self->most < 0 ? kiln_dict_get(vm, object, key_of(vm, self, args))
                                        : kiln_dict_move(vm, object, key_of(vm, self, args), true);
    ++*(result ? &self->hits : &self->misses);
    return result ? result : object;
}

static KilnValue cache_store(KilnVm *vm, void *object, const KilnArg *args) {
    const Cache *self = object;
    if (self->most)
        kiln_dict_set(vm, object, key_of(vm, self, args), args[2].value);
    while (self->most > 0 && kiln_dict_type.length(vm, object) > (uint64_t)self->most)
        kiln_dict_remove_first(vm, object);
    return args[2].value;
}

static KilnValue cache_figures(KilnVm *vm, void *object, const KilnArg *args) {
    const Cache *self = object;
    KilnValue figures[] = {kiln_unsigned(vm, self->hits), kiln_unsigned(vm, self->misses),
                           self->most < 0 ? KILN_NONE : kiln_int(vm, self->most),
                           kiln_unsigned(vm, kiln_length(vm, object))};
    return kiln_tuple(vm, 4, figures);
}

static KilnValue cache_reset(KilnVm *vm, void *object, const KilnArg *args) {
    Cache *self = object;
    kiln_call_method(vm, object, "clear", 0, NULL);
    self->hits = self->misses = 0;
    return KILN_NONE;
}

#define CALL KILN_INSTANCE("args", kiln_tuple_type), KILN_INSTANCE("keywords", kiln_dict_type)

// clang-format off
KILN_TYPE(functools_cache_type, "functools._Results", Cache,
    .parent = &kiln_dict_type,
    .sealed = true,
    .barriers = true,
    .members = KILN_MEMBERS(
        KILN_METHOD("__init__", cache_init, KILN_INT("most"), KILN_BOOL("typed")),
        KILN_METHOD("fetch", cache_fetch, CALL),
        KILN_METHOD("store", cache_store, CALL, KILN_ANY("result")),
        KILN_METHOD("figures", cache_figures),
        KILN_METHOD("reset", cache_reset)));
// clang-format on
