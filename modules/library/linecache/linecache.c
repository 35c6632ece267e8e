// linecache: which file names are those of frozen code.
#include <kiln/module.h>

static KilnValue is_frozen(KilnVm *vm, void *state, const KilnArg *args) {
    return kiln_bool(kiln_is_frozen_file(args[0].value));
}

KILN_MODULE(linecache,
            .members = KILN_MEMBERS(KILN_FUNCTION("_is_frozen", is_frozen, KILN_ANY("filename"))));
