// The bytes that one object takes, for sys.getsizeof().
#include "container/dict.h"
#include "container/sequence.h"
#include "container/set.h"
#include "container/set_table.h"
#include "object/member.h"
#include "text/str.h"

#include <kiln/heap.h>

static size_t bytes_in(const void *block) {
    return block && kn_is_object(block) && !kn_is_static(block) ? kn_block_size(block) : 0;
}

static size_t bytes_if(const KilnType *type, KilnValue value) {
    return value && kn_is(value, type) ? bytes_in(value) : 0;
}

// What a module's type has from kiln_memory().
static size_t memory_in_fields(KilnValue object) {
    size_t size = 0;
    for (const KilnType *type = kn_native_of(object); type; type = type->parent)
        for (const KilnMember *row = type->members; (row = kn_member_at(row)); row++)
            if (row->base.kn_type == &kn_field_type && row->as.field.kind == KN_FIELD_VALUE)
                size += bytes_if(&kn_blob_type,
                                 *(const KilnValue *)((const char *)object + row->as.field.offset));
    return size;
}

static size_t built_in_storage(KilnValue object, size_t own) {
    if (kn_is_list(object))
        return bytes_in(kn_as_list(object)->array);
    if (kn_is_dict(object))
        return bytes_in(kn_as_dict(object)->table.keys) +
               bytes_in(kn_as_dict(object)->table.values);
    if (kn_is_any_set(object))
        return bytes_in(((const Set *)object)->slots);
    if (kn_is_a(object, &kiln_bytearray_type))
        return bytes_in(((const ByteArray *)object)->blob);
    // Its text may lie in ROM, or in a buffer that it shares.
    bool is_text = kn_is_str(object) || kn_is_bytes(object);
    return is_text && own < sizeof(Str) + kn_as_str(object)->size ? kn_as_str(object)->size : 0;
}

size_t kiln_size_of(KilnValue value) {
    if (!kn_is_object(value))
        return sizeof(KilnValue);
    if (!value)
        return 0;
    size_t own = kn_is_static(value) ? kn_layout(kn_type_of(value))->size : kn_block_size(value);
    size_t attributes = kn_shape_of(value) ? bytes_if(&kn_array_type, *kn_last_word(value)) : 0;
    return own + attributes + built_in_storage(value, own) + memory_in_fields(value);
}
