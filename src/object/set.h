// set and frozenset.
#ifndef KILN_SET_H
#define KILN_SET_H

#include "object/object.h"

typedef struct Set Set;

extern const KilnType kn_frozenset_type;

Set *kn_set_new(KilnVm *vm);
void kn_set_add(KilnVm *vm, Set *set, KilnValue item);
void kn_set_update(KilnVm *vm, Set *set, KilnValue iterable);

#endif
