// Getting and setting attributes, below the hooks that a class may define.
#ifndef KILN_ATTRIBUTE_H
#define KILN_ATTRIBUTE_H

#include "object/cache.h"
#include "object/class.h"

// What `object.__getattribute__` and its overrides in the core do. NULL when there is none.
KilnValue kn_get_plain(KilnVm *vm, KilnValue object, const Str *name);
// What `object.__setattr__` and its overrides do. A NULL `value` deletes.
void kn_set_plain(KilnVm *vm, KilnValue object, const Str *name, KilnValue value);

KN_NORETURN void kn_raise_no_attribute(KilnVm *vm, KilnValue object, const Str *name);

// Work out how objects like this one get, or have just set, the attribute, and tell the cache.
// `before` is the shape that it had.
CacheEntry kn_cache_get(KilnVm *vm, KilnValue object, const Str *name);
void kn_cache_set(KilnVm *vm, const Shape *before, KilnValue object, const Str *name);

// What `object.__dir__` gives: unsorted, and with repeats.
List *kn_attribute_names(KilnVm *vm, KilnValue object);

#endif
