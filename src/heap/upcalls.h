// All that the heap uses of the layers above it. The collector knows blocks, and must ask about
// what they mean: frames, classes, symbols and errors. tests/runner/structure.py holds the heap to
// this list.
#ifndef KILN_HEAP_UPCALLS_H
#define KILN_HEAP_UPCALLS_H

#include "core/state.h"

// ---- Of the objects -----------------------------------------------------------------------------

// The type of the heap's own types. It is public too.
extern const KilnType kiln_type_type;

KN_NORETURN void kn_raise_memory_error(KilnVm *vm);
// The slow part of kn_spend().
void kn_check_limits(KilnVm *vm, size_t steps);

// The C type that lays an object out.
const KilnType *kn_native_of(const void *object);
// Marks its class, attributes and declared fields, and says whether it has any such field. Returns
// its C type, or NULL if that is known to hold nothing.
const KilnType *kn_trace_extras(KilnVm *vm, KilnObject *object, bool *has_fields);

// Stages of settling: each takes a step in dropping the dead from a weak list, or returns false.
bool kn_prune_next_class(KilnVm *vm, Cursor *at);
bool kn_prune_next_symbols(KilnVm *vm, Cursor *at);

// ---- Of the VM ----------------------------------------------------------------------------------

// Marks a few more frames. Returns true once it has done them all.
bool kn_mark_stack(KilnVm *vm);
// Marks the modules, and nothing that they hold.
void kn_blacken_modules(KilnVm *vm);
// Empties the caches, which hold things weakly.
void kn_forget_lookups(KilnVm *vm);
// Lets go of what is kept only for speed, before a thorough collection.
void kn_drop_spares(KilnVm *vm);
// Whether an object's death has anything to run.
bool kn_needs_finalizing(const void *object);

#endif
