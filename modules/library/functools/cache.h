#ifndef KILN_FUNCTOOLS_CACHE_H
#define KILN_FUNCTOOLS_CACHE_H

#include <kiln/module.h>

extern const KilnType functools_cache_type;

#endif
