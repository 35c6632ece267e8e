// The built-in functions and types that walk iterables.
#ifndef KILN_ITERATORS_H
#define KILN_ITERATORS_H

#include "object/object.h"

// all, any, enumerate, filter, iter, map, max, min, reversed, sorted, sum and zip, as members of
// `builtins`.
extern const KilnMember *const kn_iteration_builtins;

#endif
