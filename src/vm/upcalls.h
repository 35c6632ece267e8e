// All that the VM uses of the system above it, which owns the tasks and the modules' lifecycle, and
// joins the VM to the compiler. tests/runner/structure.py holds the VM to this list.
#ifndef KILN_VM_UPCALLS_H
#define KILN_VM_UPCALLS_H

#include "core/state.h"

// The part of a safe point that runs the tasks which are due.
void kn_attend_to_tasks(KilnVm *vm);

// Whether this VM may use a C module: it has no hooks, or they have run.
bool kn_is_available(KilnVm *vm, const KilnModule *native);
// For a module that has hooks: the module, set up now if the VM is opening. Else NULL.
KilnValue kn_hooked_module(KilnVm *vm, const KnRecord *record);

// The time, which may be virtual. It is public too.
uint64_t kiln_now(KilnVm *vm);
// For eval() and its like. Refer to it weakly, or the compiler is always linked.
extern const struct KnCompiler kn_compiler;

#endif
