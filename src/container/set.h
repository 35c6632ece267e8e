// set and frozenset.
#ifndef KILN_SET_H
#define KILN_SET_H

#include "object/object.h"

typedef struct Set Set;

#define kn_as_set(value) KN_AS_IF(Set, value, kn_is_any_set)

extern const KilnType kn_frozenset_type;

#define SET_OPERATORS \
    (KILN_HAS(KILN_AND) | KILN_HAS(KILN_OR) | KILN_HAS(KILN_XOR) | KILN_HAS(KILN_SUBTRACT))

KN_INLINE bool kn_is_any_set(KilnValue value) {
    return kn_is_a(value, &kiln_set_type) || kn_is_a(value, &kn_frozenset_type);
}

Set *kn_set_new(KilnVm *vm);
void kn_set_add(KilnVm *vm, Set *set, KilnValue item);
void kn_set_update(KilnVm *vm, Set *set, KilnValue iterable);
// `type` is set, frozenset or a subclass of either. `iterable` may be NULL.
Set *kn_set_from(KilnVm *vm, const KilnType *type, KilnValue iterable);

#endif
