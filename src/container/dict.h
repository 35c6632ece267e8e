// dict: Python's face on a Table.
#ifndef KILN_DICT_H
#define KILN_DICT_H

#include "container/table.h"

KN_INLINE bool kn_is_dict(KilnValue value) {
    return kn_is_a(value, &kiln_dict_type);
}

Dict *kn_dict_new(KilnVm *vm);
Dict *kn_dict_copy(KilnVm *vm, const Table *from);

// Adds the entries of a mapping: anything with keys() and `[]`. Returns false if it is none.
bool kn_dict_merge(KilnVm *vm, Dict *dict, KilnValue mapping);

// A read-only view of a Table inside `owner`, as a class's `__dict__` is.
KilnValue kn_mapping_proxy_new(KilnVm *vm, KilnValue owner, const Table *table);

// Views of such a Table, and iterators over it. `owner` keeps the Table alive.
typedef enum DictPart { DICT_KEYS, DICT_VALUES, DICT_ITEMS } DictPart;

KilnValue kn_dict_view_new(KilnVm *vm, KilnValue owner, const Table *table, DictPart part);
KilnValue kn_dict_iterator_new(KilnVm *vm, KilnValue owner, const Table *table, DictPart part,
                               bool backwards);

#endif
