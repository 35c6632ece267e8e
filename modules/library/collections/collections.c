// collections: the C half, which is deque, defaultdict, and the inner loops of the Python classes.
#include "deque.h"
#include "ordered.h"

// ---- defaultdict --------------------------------------------------------------------------------

typedef struct {
    KilnDict dict;
    KilnValue factory;
} DefaultDict;

static const KilnType defaultdict_type;

static KilnValue factory_of(KilnVm *vm, const DefaultDict *self) {
    return self->factory ? kiln_hold(vm, self->factory) : KILN_NONE;
}

// dict.NAME(self, *more), whatever a subclass overrides.
static KilnValue as_dict(KilnVm *vm, const char *name, KilnValue self, KilnValue more) {
    KilnValue operands[] = {self, more};
    return kiln_call_method(vm, kiln_value(&kiln_dict_type), name, more ? 2 : 1, operands);
}

static KilnValue defaultdict_init(KilnVm *vm, void *object, const KilnArg *args) {
    KilnValue factory = args[0].value;
    if (factory && factory != KILN_NONE && !kiln_is_callable(vm, factory))
        kiln_raise(vm, &kiln_type_error, "first argument must be callable or None");
    ((DefaultDict *)object)->factory = factory;
    kiln_barrier(vm, factory);
    for (size_t i = 1; i <= 2; i++)
        if (args[i].value)
            as_dict(vm, "update", object, args[i].value);
    return KILN_NONE;
}

static KilnValue defaultdict_missing(KilnVm *vm, void *object, const KilnArg *args) {
    KilnValue factory = factory_of(vm, object);
    if (factory == KILN_NONE)
        kiln_raise_value(vm, kiln_call(vm, kiln_value(&kiln_key_error), 1, &args[0].value));
    KilnValue value = kiln_call(vm, factory, 0, NULL);
    kiln_set_item(vm, object, args[0].value, value);
    return value;
}

static KilnValue like(KilnVm *vm, KilnValue model, KilnValue items) {
    KilnValue operands[] = {factory_of(vm, (const DefaultDict *)model), items};
    return kiln_call(vm, kiln_value(kiln_type_of(model)), 2, operands);
}

static KilnValue defaultdict_copy(KilnVm *vm, void *object, const KilnArg *args) {
    return like(vm, object, object);
}

static KilnValue merged(KilnVm *vm, KilnValue model, KilnValue left, KilnValue right) {
    if (!kiln_is_instance(left, &kiln_dict_type) || !kiln_is_instance(right, &kiln_dict_type))
        return KILN_NOT_IMPLEMENTED;
    KilnValue result = like(vm, model, left);
    as_dict(vm, "update", result, right);
    return result;
}

static KilnValue defaultdict_binary(KilnVm *vm, KilnOperator op, KilnValue left, KilnValue right) {
    return merged(vm, kiln_is_instance(left, &defaultdict_type) ? left : right, left, right);
}

static KilnValue defaultdict_reduce(KilnVm *vm, void *object, const KilnArg *args) {
    KilnValue factory = factory_of(vm, object);
    KilnValue recipe[] = {kiln_value(kiln_type_of(object)),
                          kiln_tuple(vm, factory != KILN_NONE, &factory), KILN_NONE, KILN_NONE,
                          kiln_iterate(vm, kiln_call_method(vm, object, "items", 0, NULL))};
    return kiln_tuple(vm, 5, recipe);
}

static void defaultdict_print(KilnVm *vm, void *object, KilnWriter *out, KilnPrint kind) {
    KilnValue factory = factory_of(vm, object);
    KilnPrinting printing;
    kiln_write_format(out, "%S(", kiln_get_attr(vm, kiln_value(kiln_type_of(object)), "__name__"));
    // The factory may be a method of this very dict.
    if (kiln_print_enter(vm, &printing, &((DefaultDict *)object)->factory)) {
        kiln_write_format(out, "%R", factory);
        kiln_print_leave(vm, &printing);
    } else {
        kiln_write_format(out, "...");
    }
    kiln_write_format(out, ", %S)", as_dict(vm, "__repr__", object, NULL));
}

// clang-format off
static KILN_TYPE(defaultdict_type, "collections.defaultdict", DefaultDict,
    .parent = &kiln_dict_type,
    .barriers = true,
    .print = defaultdict_print,
    .operators = KILN_HAS(KILN_OR),
    .binary = defaultdict_binary,
    .members = KILN_MEMBERS(
        KILN_METHOD("__init__", defaultdict_init, KILN_OPTIONAL("default_factory"),
                    KILN_OPTIONAL("items"), KILN_POSITIONAL, KILN_REST_KEYWORDS("kwargs")),
        KILN_METHOD("__missing__", defaultdict_missing, KILN_ANY("key")),
        KILN_METHOD("copy", defaultdict_copy),
        KILN_METHOD("__copy__", defaultdict_copy),
        KILN_METHOD("__reduce__", defaultdict_reduce),
        KILN_FIELD("default_factory", DefaultDict, factory)));
// clang-format on

// ---- A named tuple's field ----------------------------------------------------------------------

typedef struct {
    KilnObject base;
    KilnValue doc;
    size_t index;
} Field;

static KilnValue field_new(KilnVm *vm, void *object, const KilnArg *args) {
    Field *self = object;
    self->index = (size_t)args[0].as_int;
    self->doc = args[1].value;
    return object;
}

static KilnValue field_get(KilnVm *vm, void *object, const KilnArg *args) {
    const Field *self = object;
    if (args[0].value == KILN_NONE)
        return object;
    KilnValues items = kiln_items(vm, kiln_to_object(vm, args[0].value, &kiln_tuple_type));
    if (self->index >= items.count)
        kiln_raise(vm, &kiln_index_error, "tuple index out of range");
    return items.items[self->index];
}

static KilnValue field_refuse(KilnVm *vm, void *object, const KilnArg *args) {
    kiln_raise(vm, &kiln_attribute_error, "can't %s attribute", args[1].value ? "set" : "delete");
}

// clang-format off
static KILN_TYPE(field_type, "collections._tuplegetter", Field,
    .barriers = true,
    .sealed = true,
    .make_new = KILN_NATIVE(field_new, KILN_INT("index"), KILN_ANY("doc")),
    .members = KILN_MEMBERS(
        KILN_METHOD("__get__", field_get, KILN_ANY("instance"), KILN_OPTIONAL("owner")),
        KILN_METHOD("__set__", field_refuse, KILN_ANY("instance"), KILN_ANY("value")),
        KILN_METHOD("__delete__", field_refuse, KILN_ANY("instance"), KILN_OPTIONAL("value")),
        KILN_FIELD("__doc__", Field, doc)));
// clang-format on

// ---- Counting -----------------------------------------------------------------------------------

KILN_SYMBOLS(get);

static KilnValue count_elements(KilnVm *vm, void *state, const KilnArg *args) {
    KilnValue counts = args[0].value, source = kiln_iterate(vm, args[1].value);
    KilnValue get = kiln_load_attr(vm, counts, KILN_SYM(get)), one = kiln_int(vm, 1);
    KilnValue operands[] = {NULL, kiln_int(vm, 0)};
    size_t mark = kiln_arena_save(vm);
    for (; (operands[0] = kiln_next(vm, source)); kiln_arena_restore(vm, mark))
        kiln_set_item(vm, counts, operands[0],
                      kiln_operate(vm, KILN_ADD, kiln_call(vm, get, 2, operands), one));
    return KILN_NONE;
}

// clang-format off
KILN_MODULE(collections, .members = KILN_MEMBERS(
    KILN_CLASS(collections_deque_type),
    KILN_CLASS(collections_ordered_type),
    KILN_CLASS(defaultdict_type),
    KILN_CLASS(field_type),
    KILN_FUNCTION("_count_elements", count_elements, KILN_ANY("mapping"), KILN_ANY("iterable"))));
// clang-format on
