// The debug build's checks of how the API is used. A mistake is explained on the console, and then
// the program traps, so that a debugger shows where it was made. Other builds have none of this.
#ifndef KILN_DEBUG_H
#define KILN_DEBUG_H

#include "core/state.h"

// In a header: the arena has let go of this block, or it is free. Its next use proves that
// something still holds it, which takes a walk of the heap, and clears the flag of all that is
// held.
#define HEAP_SUSPECT (KILN_OPTION_DEBUG ? ~(UINTPTR_MAX >> 1) : 0)

// That this thread may use the VM now.
void kn_debug_caller(KilnVm *vm);
// That a value is this VM's, and is held.
void kn_debug_value(KilnVm *vm, KilnValue value);
// The arena is about to be cut back to `mark`.
void kn_debug_let_go(KilnVm *vm, size_t mark);
// These values are known to be held.
void kn_debug_vouch(const KilnValue *values, size_t count);
// The sweep is about to start: no address that a C global holds may be used again.
void kn_debug_bury_stashed(KilnVm *vm);

#define KN_DEBUG(check) (KILN_OPTION_DEBUG ? (check) : (void)0)

#endif
