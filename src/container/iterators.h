// The built-in functions and types that walk iterables.
#ifndef KILN_ITERATORS_H
#define KILN_ITERATORS_H

#include "object/object.h"

// all, any, enumerate, filter, iter, map, max, min, reversed, sorted, sum and zip, as members of
// `builtins`.
extern const KilnMember *const kn_iteration_builtins;

extern const KilnType kn_enumerate_type, kn_filter_type, kn_map_type, kn_reversed_type, kn_zip_type;

// iter(callable, sentinel).
KilnValue kn_callable_iterator_new(KilnVm *vm, KilnValue callable, KilnValue sentinel);

#endif
