// Importing. A name is looked for in sys.modules, among the linked modules, and then by the
// importer.
#ifndef KILN_IMPORT_H
#define KILN_IMPORT_H

#include "vm/vm.h"

// Whether the host allows this module.
bool kn_may_import(const KilnVm *vm, const char *name, size_t size);

// Imports a module by its full name, and its parents before it.
KilnValue kn_import(KilnVm *vm, const Str *name);

// __import__(). `globals` may be NULL, and `names` is a tuple or None.
KilnValue kn_import_statement(KilnVm *vm, const Str *name, const Dict *globals, KilnValue names,
                              intptr_t level);
KilnValue kn_import_from(KilnVm *vm, KilnValue module, const Str *name);
void kn_import_star(KilnVm *vm, KilnValue module, KilnValue namespace);

Dict *kn_modules(KilnVm *vm);
// sys.path.
KilnValue kn_search_path(KilnVm *vm);

// These run code in `__main__`.
KilnValue kn_run_main(KilnVm *vm, const Code *code);
void kn_run_module_as_main(KilnVm *vm, const Str *name);

// Makes a linked module and runs its Python half, whatever hooks it has.
KilnValue kn_load_linked(KilnVm *vm, const KnRecord *record);

// ---- What importing needs of the module system --------------------------------------------------

// Joins all that is linked under a name. Returns false if that is nothing.
bool kn_find_linked(const char *name, KnRecord *record);
// Steps through the C halves, from a `position` of 0, and then returns NULL.
const KilnModule *kn_next_native(size_t *position);
const KnRecord *kn_next_record(size_t *position);
// Whether this VM may use it: it has no hooks, or they have run.
bool kn_is_available(KilnVm *vm, const KilnModule *native);
// For a module that has hooks: the module, set up now if the VM is opening. Else NULL.
KilnValue kn_hooked_module(KilnVm *vm, const KnRecord *record);

#endif
