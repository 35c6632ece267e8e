// atexit: kiln_at_exit(), for Python.
#include <kiln/module.h>

typedef struct AtExit {
    KilnValue calls; // a list of (function, args, keywords), or NULL before the first
} AtExit;

static void call_latest(KilnVm *vm, void *state) {
    KilnValues call = kiln_items(vm, kiln_list_pop(vm, ((AtExit *)state)->calls));
    KilnValues args = kiln_items(vm, call.items[1]);
    kiln_call_keywords(vm, call.items[0], args.count, args.items, call.items[2]);
}

static void call_all(KilnVm *vm, void *state) {
    while (kiln_length(vm, ((AtExit *)state)->calls))
        if (kiln_protect(vm, call_latest, state) != KILN_OK)
            kiln_report_error(vm);
}

static KilnValue atexit_register(KilnVm *vm, void *state, const KilnArg *args) {
    AtExit *self = state;
    if (!self->calls) {
        KilnValue calls = kiln_list(vm, 0, NULL);
        if (kiln_at_exit(vm, call_all, self) != KILN_OK)
            return NULL;
        self->calls = calls;
    }
    KilnValue call[] = {args[0].value, kiln_tuple(vm, args[1].as_rest.count, args[1].as_rest.items),
                        args[2].value ? args[2].value : kiln_dict(vm)};
    kiln_append(vm, self->calls, kiln_tuple(vm, 3, call));
    return args[0].value;
}

static KilnValue atexit_unregister(KilnVm *vm, void *state, const KilnArg *args) {
    AtExit *self = state;
    if (!self->calls)
        return KILN_NONE;
    KilnValues calls = kiln_to_values(vm, self->calls);
    KilnValue kept = kiln_list(vm, 0, NULL);
    for (size_t i = 0; i < calls.count; i++)
        if (!kiln_equal(vm, kiln_items(vm, calls.items[i]).items[0], args[0].value))
            kiln_append(vm, kept, calls.items[i]);
    self->calls = kept;
    return KILN_NONE;
}

// clang-format off
KILN_MODULE(atexit, .state_size = sizeof(AtExit), .members = KILN_MEMBERS(
    KILN_FUNCTION("register", atexit_register, KILN_CALLABLE("func"), KILN_POSITIONAL,
                  KILN_REST("args"), KILN_REST_KEYWORDS("kwargs")),
    KILN_FUNCTION("unregister", atexit_unregister, KILN_ANY("func"), KILN_POSITIONAL),
    KILN_HIDDEN_FIELD(AtExit, calls)));
// clang-format on
