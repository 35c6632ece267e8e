// Tuples whose items have names: see KILN_NAMED_TUPLE.
#include "container/sequence.h"
#include "object/attribute.h"
#include "object/member.h"
#include "text/str.h"

#include <string.h>

static const char *names_of(const KilnType *type) {
    return type == &kn_named_tuple_type ? "" : kn_native(type)->members->as.constant.pointer;
}

// Steps `names` past the next one. Its size is 0 at the end.
static KilnText next_name(const char **names) {
    KilnText name = {*names, strcspn(*names, " ")};
    *names += name.size + (name.data[name.size] == ' ');
    return name;
}

KilnValue kiln_named_tuple(KilnVm *vm, const KilnType *type, const KilnValue *items) {
    size_t count = 0;
    for (const char *names = names_of(type); next_name(&names).size;)
        count++;
    Tuple *self = kn_instance_new(vm, type, sizeof(Tuple) + count * sizeof(KilnValue));
    self->count = count;
    memcpy(self->items, items, count * sizeof(KilnValue));
    return kiln_value(self);
}

static KilnValue get_named(KilnVm *vm, void *object, const KilnArg *args) {
    const Tuple *self = object;
    const Str *wanted = kn_attribute_name(vm, args[0].value);
    const char *names = names_of(kn_native_of(object));
    for (size_t i = 0; i < self->count && *names; i++) {
        KilnText name = next_name(&names);
        if (name.size == wanted->size && memcmp(name.data, wanted->text, name.size) == 0)
            return self->items[i];
    }
    kn_raise_no_attribute(vm, object, wanted);
}

static void print_named(KilnVm *vm, void *object, KilnWriter *out, KilnPrint kind) {
    const Tuple *self = object;
    const char *names = names_of(kn_native_of(object));
    kiln_write_format(out, "%s(", kn_native_of(object)->name);
    for (size_t i = 0; i < self->count; i++) {
        KilnText name = next_name(&names);
        kiln_write_format(out, "%s%.*s=%R", i ? ", " : "", (int)name.size, name.data,
                          self->items[i]);
    }
    kn_write_byte(out, ')');
}

KILN_SUBTYPE(kn_named_tuple_type, "named_tuple", kiln_tuple_type, .sealed = true,
             .print = print_named,
             .members = KILN_MEMBERS(KILN_METHOD("__getattr__", get_named, KILN_ANY("name"))));
