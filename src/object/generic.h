// The values of annotations: generic aliases such as `list[int]`, and unions such as `int | None`.
// KILN_GENERIC is the member that makes an alias.
#ifndef KILN_GENERIC_H
#define KILN_GENERIC_H

#include "object/object.h"

// `left | right`, or KILN_NOT_IMPLEMENTED unless each is a type, None, an alias or a union.
KilnValue kn_union(KilnVm *vm, KilnValue left, KilnValue right);
// The types and aliases in a union, or NULL if `value` is none. Borrowed.
const Tuple *kn_union_members(KilnValue value);

#endif
