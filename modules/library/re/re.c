// re: the module's functions, and its cache of patterns.
#include "objects.h"

#include <string.h>

// A VM in a small fixed heap should not keep many programs that it may never use again.
enum { MOST_CACHED = sizeof(void *) > 4 ? 512 : 16 };

typedef struct State {
    KilnValue cache; // a dict, oldest first, or NULL
} State;

static Pattern *pattern_for(KilnVm *vm, State *state, KilnValue source, int64_t flags) {
    const KilnType *type = kiln_type_of(source);
    if (type == &re_pattern_type) {
        if (flags)
            kiln_raise(vm, &kiln_value_error,
                       "cannot process flags argument with a compiled pattern");
        return (Pattern *)source;
    }
    if (!kiln_is_instance(source, &kiln_str_type) && !kiln_is_instance(source, &kiln_bytes_type))
        kiln_raise(vm, &kiln_type_error, "first argument must be string or compiled pattern");
    if (flags < INT32_MIN || flags > INT32_MAX)
        kiln_raise(vm, &kiln_overflow_error, "Python int too large to convert to C int");
    if (!state->cache)
        state->cache = kiln_dict(vm);
    KilnValue cache = kiln_hold(vm, state->cache), key = source, oldest, unused;
    if (flags || type != &kiln_str_type)
        key = kiln_tuple(vm, 3, (KilnValue[]){kiln_value(type), source, kiln_int(vm, flags)});
    KilnValue pattern = kiln_dict_get(vm, cache, key);
    if (!pattern) {
        pattern = kiln_value(re_compile(vm, source, (unsigned)flags));
        if (kiln_length(vm, cache) >= MOST_CACHED &&
            kiln_dict_next(vm, cache, &(size_t){0}, &oldest, &unused))
            kiln_dict_remove(vm, cache, oldest);
        kiln_dict_set(vm, cache, key, pattern);
    }
    return (Pattern *)pattern;
}

static KilnValue compile(KilnVm *vm, void *state, const KilnArg *args) {
    return kiln_value(pattern_for(vm, state, args[0].value, args[1].as_int));
}

static KilnValue purge(KilnVm *vm, void *state, const KilnArg *args) {
    ((State *)state)->cache = NULL;
    return KILN_NONE;
}

// Defines the function that calls a method with the `count` arguments between pattern and flags.
#define FORWARD(name, count)                                              \
    static KilnValue name(KilnVm *vm, void *state, const KilnArg *args) { \
        return forward(vm, state, args, count, re_##name);                \
    }

static KilnValue forward(KilnVm *vm, State *state, const KilnArg *args, size_t count,
                         KilnFunction method) {
    KilnArg passed[3] = {{0}};
    memcpy(passed, args + 1, count * sizeof *args);
    return method(vm, pattern_for(vm, state, args[0].value, args[count + 1].as_int), passed);
}

FORWARD(search, 1)
FORWARD(match, 1)
FORWARD(fullmatch, 1)
FORWARD(findall, 1)
FORWARD(finditer, 1)
FORWARD(split, 2)
FORWARD(sub, 3)
FORWARD(subn, 3)

static KilnValue escape(KilnVm *vm, void *state, const KilnArg *args) {
    static const char special[] = "\t\n\v\f\r #$&()*+-.?[\\]^{|}~";
    Subject text = re_subject(vm, args[0].value);
    KilnWriter out;
    kiln_writer_open(vm, &out);
    for (size_t i = 0; i < text.size; i++) {
        kiln_write(&out, "\\", memchr(special, text.data[i], sizeof special - 1) != NULL);
        kiln_write(&out, &text.data[i], 1);
    }
    return text.is_str ? kiln_writer_str(&out) : kiln_writer_bytes(&out);
}

#define FLAGS KILN_INT_OR("flags", 0)
#define SUBJECT KILN_ANY("pattern"), KILN_ANY("string")
#define REPLACEMENT \
    KILN_ANY("pattern"), KILN_ANY("repl"), KILN_ANY("string"), KILN_INT_OR("count", 0)

// clang-format off
KILN_MODULE(re, .state_size = sizeof(State), .members = KILN_MEMBERS(
    KILN_FUNCTION("compile", compile, KILN_ANY("pattern"), FLAGS),
    KILN_FUNCTION("search", search, SUBJECT, FLAGS),
    KILN_FUNCTION("match", match, SUBJECT, FLAGS),
    KILN_FUNCTION("fullmatch", fullmatch, SUBJECT, FLAGS),
    KILN_FUNCTION("findall", findall, SUBJECT, FLAGS),
    KILN_FUNCTION("finditer", finditer, SUBJECT, FLAGS),
    KILN_FUNCTION("split", split, SUBJECT, KILN_INT_OR("maxsplit", 0), FLAGS),
    KILN_FUNCTION("sub", sub, REPLACEMENT, FLAGS),
    KILN_FUNCTION("subn", subn, REPLACEMENT, FLAGS),
    KILN_FUNCTION("escape", escape, KILN_ANY("pattern")),
    KILN_FUNCTION("purge", purge),
    KILN_CLASS(re_pattern_type),
    KILN_CLASS(re_match_type),
    KILN_HIDDEN_FIELD(State, cache)));
// clang-format on
