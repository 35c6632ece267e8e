// What in an OrderedDict takes several steps, and must not be seen or left between two of them.
// _ordered.py has the rest. The order is the dict's own, so whatever reads a dict sees it.
#include "ordered.h"

KILN_SYMBOLS(keys);

static void take_mapping(KilnVm *vm, KilnValue self, KilnValue mapping, KilnValue keys_method) {
    KilnValue keys = kiln_iterate(vm, kiln_call(vm, keys_method, 0, NULL));
    size_t mark = kiln_arena_save(vm);
    for (KilnValue key; (key = kiln_next(vm, keys)); kiln_arena_restore(vm, mark))
        kiln_set_item(vm, self, key, kiln_get_item(vm, mapping, key));
}

static void take_pair(KilnVm *vm, KilnValue self, KilnValue pair) {
    KilnValue parts = kiln_iterate(vm, pair);
    KilnValue key = kiln_next(vm, parts), value = key ? kiln_next(vm, parts) : NULL;
    if (!value)
        kiln_raise(vm, &kiln_value_error, "need more than %s to unpack",
                   key ? "1 value" : "0 values");
    if (kiln_next(vm, parts))
        kiln_raise(vm, &kiln_value_error, "too many values to unpack (expected 2)");
    kiln_set_item(vm, self, key, value);
}

static void take_all(KilnVm *vm, KilnValue self, KilnValue source) {
    KilnValue keys_method = kiln_find_attr(vm, source, KILN_SYM(keys));
    if (keys_method) {
        take_mapping(vm, self, source, keys_method);
        return;
    }
    KilnValue pairs = kiln_iterate(vm, source);
    size_t mark = kiln_arena_save(vm);
    for (KilnValue pair; (pair = kiln_next(vm, pairs)); kiln_arena_restore(vm, mark))
        take_pair(vm, self, pair);
}

// Unlike dict's, this and setdefault() go through the `__setitem__` of a subclass.
static KilnValue ordered_update(KilnVm *vm, void *object, const KilnArg *args) {
    for (size_t i = 0; i < 2; i++)
        if (args[i].value)
            take_all(vm, object, args[i].value);
    return KILN_NONE;
}

static KilnValue ordered_setdefault(KilnVm *vm, void *object, const KilnArg *args) {
    if (kiln_contains(vm, object, args[0].value))
        return kiln_get_item(vm, object, args[0].value);
    KilnValue value = args[1].value ? args[1].value : KILN_NONE;
    kiln_set_item(vm, object, args[0].value, value);
    return value;
}

static KilnValue ordered_move_to_end(KilnVm *vm, void *object, const KilnArg *args) {
    if (!kiln_dict_move(vm, object, args[0].value, args[1].as_bool))
        kiln_raise_value(vm, kiln_call(vm, kiln_value(&kiln_key_error), 1, &args[0].value));
    return KILN_NONE;
}

static KilnValue ordered_popitem(KilnVm *vm, void *object, const KilnArg *args) {
    KilnValue entry[2];
    if (!kiln_dict_next(vm, object, &(size_t){0}, &entry[0], &entry[1]))
        kiln_raise(vm, &kiln_key_error, "dictionary is empty");
    if (args[0].as_bool)
        return kiln_call_method(vm, kiln_value(&kiln_dict_type), "popitem", 1,
                                &(KilnValue){object});
    KilnValue pair = kiln_tuple(vm, 2, entry);
    kiln_dict_remove_first(vm, object);
    return pair;
}

static bool in_same_order(KilnVm *vm, KilnValue left, KilnValue right) {
    KilnValue left_key, right_key, value;
    size_t left_position = 0, right_position = 0, mark = kiln_arena_save(vm);
    for (; kiln_dict_next(vm, left, &left_position, &left_key, &value);
         kiln_arena_restore(vm, mark))
        if (!kiln_dict_next(vm, right, &right_position, &right_key, &value) ||
            !kiln_equal(vm, left_key, right_key))
            return false;
    return true;
}

static KilnValue ordered_compare(KilnVm *vm, void *object, KilnOperator op, KilnValue other) {
    KilnValue as_dicts = kiln_dict_type.compare(vm, object, op, other);
    if (as_dicts != kiln_ordered(op, 0) || !kiln_is_instance(other, &collections_ordered_type))
        return as_dicts;
    return kiln_ordered(op, !in_same_order(vm, object, other));
}

static void ordered_print(KilnVm *vm, void *object, KilnWriter *out, KilnPrint kind) {
    KilnPrinting printing;
    if (!kiln_print_enter(vm, &printing, object)) {
        kiln_write_format(out, "...");
        return;
    }
    KilnValue items = kiln_call_method(vm, object, "items", 0, NULL);
    items = kiln_call(vm, kiln_value(&kiln_list_type), 1, &items);
    kiln_write_format(out, kiln_length(vm, items) ? "%S(%R)" : "%S()",
                      kiln_get_attr(vm, kiln_value(kiln_type_of(object)), "__name__"), items);
    kiln_print_leave(vm, &printing);
}

#define SOURCES KILN_OPTIONAL("other"), KILN_POSITIONAL, KILN_REST_KEYWORDS("kwargs")

// clang-format off
KILN_TYPE(collections_ordered_type, "collections._OrderedBase", KilnDict,
    .parent = &kiln_dict_type,
    .barriers = true,
    .print = ordered_print,
    .compare = ordered_compare,
    .members = KILN_MEMBERS(
        KILN_METHOD("__init__", ordered_update, SOURCES),
        KILN_METHOD("update", ordered_update, SOURCES),
        KILN_METHOD("setdefault", ordered_setdefault, KILN_ANY("key"), KILN_OPTIONAL("default")),
        KILN_METHOD("move_to_end", ordered_move_to_end, KILN_ANY("key"),
                    KILN_BOOL_OR("last", true)),
        KILN_METHOD("popitem", ordered_popitem, KILN_BOOL_OR("last", true))));
// clang-format on
