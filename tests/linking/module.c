// A module that nothing refers to: only its entries in the linker sections can keep it.
#include <kiln/module.h>

KILN_SYMBOLS(only_in_this_file);

static void start(KilnVm *vm, void *state) {
    *(int *)state = 42;
}

static KilnValue answer(KilnVm *vm, void *state, const KilnArg *args) {
    return kiln_int(vm, *(int *)state);
}

// Finds an attribute that Python has set, which works only if the symbol's pool was kept too.
static KilnValue look_up(KilnVm *vm, void *state, const KilnArg *args) {
    KilnValue found = kiln_find_attr(vm, args[0].value, KILN_SYM(only_in_this_file));
    return found ? found : KILN_NONE;
}

KILN_MODULE(registered, .state_size = sizeof(int), .start = start,
            .members = KILN_MEMBERS(KILN_FUNCTION("answer", answer),
                                    KILN_FUNCTION("look_up", look_up, KILN_ANY("object"))));
