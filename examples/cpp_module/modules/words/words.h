// What the tables in C know of the functions in C++.
#ifndef WORDS_H
#define WORDS_H

#include <kiln/module.h>

#ifdef __cplusplus
extern "C" {
#endif

// The VM runs no C++ constructor or destructor, so the object holds only a pointer.
typedef struct Tally {
    KilnObject base;
    struct Counts *counts; // NULL until the first add()
} Tally;

KilnValue tally_new(KilnVm *vm, void *object, const KilnArg *args);
KilnValue tally_add(KilnVm *vm, void *object, const KilnArg *args);
KilnValue tally_commonest(KilnVm *vm, void *object, const KilnArg *args);
void tally_finalize(void *object);

#ifdef __cplusplus
}
#endif
#endif
