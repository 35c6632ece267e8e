#ifndef KILN_COLLECTIONS_ORDERED_H
#define KILN_COLLECTIONS_ORDERED_H

#include <kiln/module.h>

extern const KilnType collections_ordered_type;

#endif
