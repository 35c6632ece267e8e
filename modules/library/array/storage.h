// An array's items lie packed in one block. array.c stores and subscripts them. sequence.c has the
// methods that walk them or take several steps, which no callback may come between. array.py has
// what follows from those.
#ifndef KILN_ARRAY_STORAGE_H
#define KILN_ARRAY_STORAGE_H

#include "scalars.h"

typedef struct Storage {
    KilnObject base;
    KilnValue memory;
    char *data;
    size_t count, capacity;
    Scalar scalar; // that of 'I', in an array of characters
    char code;
} Storage;

// The second is a subtype of the first.
extern const KilnType array_storage_type, array_sequence_type;

static inline char *item_at(const Storage *self, size_t index) {
    return self->data + index * self->scalar.size;
}

// Puts `added` items, which are still to be filled in, in place of `removed` ones.
char *array_splice(KilnVm *vm, Storage *self, size_t start, size_t removed, size_t added);
KilnValue array_load(KilnVm *vm, const Storage *self, size_t index);
void array_append(KilnVm *vm, Storage *self, KilnValue value);

#endif
