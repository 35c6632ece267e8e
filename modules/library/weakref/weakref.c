// weakref.ref, on which the rest of the module is built.
#include <kiln/module.h>

KILN_SYMBOLS(_died);

typedef struct Ref {
    KilnObject base;
    KilnValue weak, callback;
    intptr_t hash; // kept for after the target's death
    bool is_hashed;
} Ref;

static const KilnType ref_type;

// As in CPython, plain values and containers have no weak references, and their subclasses do.
static bool takes_weak_references(KilnValue value) {
    static const KilnType *const refusing[] = {&kiln_float_type,  &kiln_str_type,
                                               &kiln_list_type,   &kiln_dict_type,
                                               &kiln_object_type, &kiln_bytearray_type};
    for (size_t i = 0; i < sizeof refusing / sizeof *refusing; i++)
        if (kiln_type_of(value) == refusing[i])
            return false;
    return value != KILN_NONE && !kiln_is_instance(value, &kiln_int_type) &&
           !kiln_is_instance(value, &kiln_tuple_type) && !kiln_is_instance(value, &kiln_bytes_type);
}

static KilnValue ref_died(KilnVm *vm, void *object, const KilnArg *args) {
    Ref *self = object;
    KilnValue callback = self->callback ? kiln_hold(vm, self->callback) : NULL;
    self->callback = NULL;
    return callback ? kiln_call(vm, callback, 1, &(KilnValue){object}) : KILN_NONE;
}

static KilnValue ref_new(KilnVm *vm, void *object, const KilnArg *args) {
    if (!takes_weak_references(args[0].value))
        kiln_raise(vm, &kiln_type_error, "cannot create weak reference to '%T' object",
                   args[0].value);
    Ref *self = kiln_new(vm, object);
    self->callback = args[1].value == KILN_NONE ? NULL : args[1].value;
    KilnValue on_death =
        self->callback ? kiln_load_attr(vm, kiln_value(self), KILN_SYM(_died)) : NULL;
    self->weak = kiln_weak(vm, args[0].value, on_death);
    kiln_barrier(vm, self->weak); // a subclass's __getattribute__ may have seen `self`
    return kiln_value(self);
}

static KilnValue ref_init(KilnVm *vm, void *object, const KilnArg *args) {
    return KILN_NONE;
}

static KilnValue target_of(KilnVm *vm, const void *object) {
    const Ref *self = object;
    return self->weak ? kiln_weak_target(vm, self->weak) : NULL;
}

static KilnValue ref_call(KilnVm *vm, void *object, const KilnArg *args) {
    KilnValue target = target_of(vm, object);
    return target ? target : KILN_NONE;
}

static void ref_print(KilnVm *vm, void *object, KilnWriter *out, KilnPrint kind) {
    KilnValue target = target_of(vm, object);
    kiln_write_format(out, target ? "<weakref at %p; to '%T' at %p>" : "<weakref at %p; dead>",
                      object, target, target);
}

static KilnValue ref_compare(KilnVm *vm, void *object, KilnOperator op, KilnValue other) {
    if ((op != KILN_EQUAL && op != KILN_NOT_EQUAL) || !kiln_is_instance(other, &ref_type))
        return KILN_NOT_IMPLEMENTED;
    KilnValue left = target_of(vm, object), right = target_of(vm, other);
    return left && right ? kiln_operate(vm, op, left, right) : kiln_ordered(op, object != other);
}

static intptr_t ref_hash(KilnVm *vm, void *object) {
    Ref *self = object;
    if (!self->is_hashed) {
        KilnValue target = target_of(vm, self);
        if (!target)
            kiln_raise(vm, &kiln_type_error, "weak object has gone away");
        self->hash = kiln_hash(vm, target);
        self->is_hashed = true;
    }
    return self->hash;
}

#define TARGET_AND_CALLBACK KILN_ANY("object"), KILN_OPTIONAL("callback"), KILN_POSITIONAL

// clang-format off
static KILN_TYPE(ref_type, "weakref.ReferenceType", Ref,
    .barriers = true,
    .call = KILN_NATIVE(ref_call),
    .print = ref_print,
    .compare = ref_compare,
    .hash = ref_hash,
    .members = KILN_MEMBERS(
        KILN_METHOD("__new__", ref_new, TARGET_AND_CALLBACK, KILN_REST_KEYWORDS("others")),
        KILN_METHOD("__init__", ref_init, TARGET_AND_CALLBACK),
        KILN_METHOD("_died", ref_died),
        KILN_READONLY_FIELD("__callback__", Ref, callback),
        KILN_HIDDEN_FIELD(Ref, weak),
        KILN_GENERIC));
// clang-format on

KILN_MODULE(weakref, .members = KILN_MEMBERS(KILN_CLASS(ref_type), KILN_OBJECT("ref", &ref_type)));
