// itemgetter and attrgetter, which are in C because sorts call them once for each item.
#include "getters.h"

typedef struct {
    KilnObject base;
    KilnValue given; // the constructor's arguments
    KilnValue paths; // for each of them, a key, or a tuple of the names between its dots
} Getter;

typedef KilnValue (*Fetch)(KilnVm *vm, KilnValue object, KilnValue path);

static Getter *getter_new(KilnVm *vm, const KilnType *type, KilnValues given) {
    if (!given.count)
        kiln_raise(vm, &kiln_type_error, "%s expected 1 argument, got 0", type->name);
    Getter *self = kiln_new(vm, type);
    self->paths = self->given = kiln_tuple(vm, given.count, given.items);
    return self;
}

static KilnValue fetch_all(KilnVm *vm, const Getter *self, KilnValue object, Fetch fetch) {
    KilnValues paths = kiln_items(vm, self->paths);
    if (paths.count == 1)
        return fetch(vm, object, paths.items[0]);
    KilnValue found = kiln_list(vm, 0, NULL);
    for (size_t i = 0; i < paths.count; i++)
        kiln_append(vm, found, fetch(vm, object, paths.items[i]));
    return kiln_tuple(vm, paths.count, kiln_items(vm, found).items);
}

static void getter_print(KilnVm *vm, void *object, KilnWriter *out, KilnPrint kind) {
    KilnValues given = kiln_items(vm, ((const Getter *)object)->given);
    KilnPrinting printing;
    kiln_write_format(out, "%s(", kiln_type_of(object)->name);
    if (kiln_print_enter(vm, &printing, object)) {
        for (size_t i = 0; i < given.count; i++)
            kiln_write_format(out, i ? ", %R" : "%R", given.items[i]);
        kiln_print_leave(vm, &printing);
    } else {
        kiln_write_format(out, "...");
    }
    kiln_write_format(out, ")");
}

static KilnValue getter_reduce(KilnVm *vm, void *object, const KilnArg *args) {
    KilnValue recipe[] = {kiln_value(kiln_type_of(object)), ((const Getter *)object)->given};
    return kiln_tuple(vm, 2, recipe);
}

static KilnValue itemgetter_new(KilnVm *vm, void *type, const KilnArg *args) {
    return kiln_value(getter_new(vm, type, args[0].as_rest));
}

static KilnValue itemgetter_call(KilnVm *vm, void *object, const KilnArg *args) {
    return fetch_all(vm, object, args[0].value, kiln_get_item);
}

static KilnValue attrgetter_new(KilnVm *vm, void *type, const KilnArg *args) {
    KilnValues given = args[0].as_rest;
    Getter *self = getter_new(vm, type, given);
    KilnValue paths = kiln_list(vm, 0, NULL),
              split = kiln_get_attr(vm, kiln_value(&kiln_str_type), "split");
    for (size_t i = 0; i < given.count; i++) {
        if (!kiln_is_instance(given.items[i], &kiln_str_type))
            kiln_raise(vm, &kiln_type_error, "attribute name must be a string");
        KilnValue operands[] = {given.items[i], kiln_string(vm, ".")};
        KilnValues names = kiln_to_values(vm, kiln_call(vm, split, 2, operands));
        KilnValue path = kiln_list(vm, 0, NULL);
        for (size_t j = 0; j < names.count; j++)
            kiln_append(vm, path, kiln_intern(vm, names.items[j]));
        kiln_append(vm, paths, path);
    }
    self->paths = paths;
    return kiln_value(self);
}

static KilnValue follow(KilnVm *vm, KilnValue object, KilnValue path) {
    KilnValues names = kiln_items(vm, path);
    for (size_t i = 0; i < names.count; i++)
        object = kiln_load_attr(vm, object, names.items[i]);
    return object;
}

static KilnValue attrgetter_call(KilnVm *vm, void *object, const KilnArg *args) {
    return fetch_all(vm, object, args[0].value, follow);
}

// clang-format off
#define GETTER_TYPE(name)                                                  \
    KILN_TYPE(operator_##name##_type, "operator." #name, Getter,           \
        .sealed = true,                                                    \
        .print = getter_print,                                             \
        .call = KILN_NATIVE(name##_call, KILN_ANY("obj"), KILN_POSITIONAL),\
        .members = KILN_MEMBERS(                                           \
            KILN_METHOD("__new__", name##_new, KILN_REST("keys")),         \
            KILN_METHOD("__reduce__", getter_reduce),                      \
            KILN_HIDDEN_FIELD(Getter, given),                              \
            KILN_HIDDEN_FIELD(Getter, paths)))
// clang-format on

GETTER_TYPE(itemgetter);
GETTER_TYPE(attrgetter);
