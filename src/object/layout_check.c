// The checks behind kn_as_str() and the other accessors. Only a build with assertions calls them.
#include "object/member.h"

// It follows the C types alone, and not the MRO, whose walk uses the accessors itself.
bool kn_has_layout(KilnValue value, const KilnType *type) {
    if (!kn_is_object(value))
        return false;
    if (kn_header(value)->kn_type == type)
        return true;
    const KilnType *native = kn_native(kn_type_of(value));
    while (native && native != type)
        native = native->parent;
    return native != NULL;
}

bool kn_has_str_layout(KilnValue value) {
    return kn_has_layout(value, &kiln_str_type) || kn_has_layout(value, &kiln_bytes_type);
}

bool kn_has_tuple_layout(KilnValue value) {
    return kn_is(value, &kn_array_type) || kn_has_layout(value, &kiln_tuple_type);
}

bool kn_has_member_layout(KilnValue value) {
    return kn_is(value, &kn_method_type) || kn_is(value, &kn_native_type) ||
           kn_is(value, &kn_class_method_type) || kn_is(value, &kn_namespace_type) ||
           kn_is(value, &kn_integer_member_type) || kn_is(value, &kn_constant_type) ||
           kn_is_data_member(value);
}

void *kn_check_layout(const void *value, const KilnType *type, const char *file, int line,
                      const char *claim) {
    if (value && !kn_has_layout(value, type))
        kn_assertion_failed(file, line, claim);
    return (void *)value;
}

void *kn_check_layout_by(const void *value, bool (*fits)(KilnValue value), const char *file,
                         int line, const char *claim) {
    if (value && !fits(value))
        kn_assertion_failed(file, line, claim);
    return (void *)value;
}
