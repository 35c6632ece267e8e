#ifndef KILN_OPERATOR_GETTERS_H
#define KILN_OPERATOR_GETTERS_H

#include <kiln/module.h>

extern const KilnType operator_itemgetter_type, operator_attrgetter_type;

#endif
