// Looking at the heap: what fills it, and what keeps an object alive. The module `heapinfo` offers
// these to Python, and only a program that calls them links them.
//
// Each kiln_print_ function collects, runs no finalizer, and then prints where print() does. None
// needs room in the heap, unless Python has replaced sys.stdout. The rules of module.h hold here
// too: an error is always raised.
#ifndef KILN_PUBLIC_HEAP_H
#define KILN_PUBLIC_HEAP_H

#include <kiln/module.h>

#ifdef __cplusplus
extern "C" {
#endif

// The bytes of an object with its storage, such as a list's array, but not the objects in that.
// NULL has none.
size_t kiln_size_of(KilnValue value);

// The types whose instances take the most, with their storage. `rows` is from 1 to 30.
void kiln_print_types(KilnVm *vm, size_t rows);

// Starts to note the line that makes each allocation, or stops and forgets them. Firmware can do so
// only in a watched build.
void kiln_record_lines(KilnVm *vm, bool on);
// The lines that have allocated the most since then, of what is still alive.
void kiln_print_lines(KilnVm *vm, size_t rows);

// The shortest chain of references that keeps `value` alive, from a module or else from a running
// function. If `value` is NULL, it is of a typical instance of `type`.
void kiln_print_holders(KilnVm *vm, KilnValue value, const KilnType *type);

#ifdef __cplusplus
}
#endif
#endif
