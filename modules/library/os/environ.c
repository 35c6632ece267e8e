// os.environ: the process's environment itself, with no copy, so a host's changes show at once. It
// is shared by every VM in the process, and POSIX gives threads no safe way to change it.
#include "os_module.h"

#include <stdlib.h>
#include <string.h>

#ifndef _WIN32
extern char **environ;
#endif

static const char *variable_text(KilnVm *vm, KilnValue value) {
    if (!kiln_is_instance(value, &kiln_str_type))
        kiln_raise(vm, &kiln_type_error, "str expected, not %T", value);
    return kiln_names_for_system(vm, value).data;
}

static KilnValue find(KilnVm *vm, KilnValue key) {
    const char *text = getenv(variable_text(vm, key));
    return text ? kiln_names_decode(vm, text, strlen(text), false) : NULL;
}

static KilnValue snapshot(KilnVm *vm) {
    KilnValue variables = kiln_dict(vm);
    for (char **entry = environ; entry && *entry; entry++) {
        const char *equals = strchr(*entry, '=');
        if (equals)
            kiln_set_item(vm, variables,
                          kiln_names_decode(vm, *entry, (size_t)(equals - *entry), false),
                          kiln_names_decode(vm, equals + 1, strlen(equals + 1), false));
    }
    return variables;
}

static KilnValue environ_get_item(KilnVm *vm, void *object, KilnValue key) {
    KilnValue value = find(vm, key);
    if (!value)
        kiln_raise_value(vm, kiln_call(vm, kiln_value(&kiln_key_error), 1, &key));
    return value;
}

static void environ_set_item(KilnVm *vm, void *object, KilnValue key, KilnValue value) {
    const char *name = variable_text(vm, key);
    if (!value)
        environ_get_item(vm, object, key);
    else if (strchr(name, '='))
        kiln_raise(vm, &kiln_value_error, "illegal environment variable name");
    kiln_os_check(vm, value ? setenv(name, variable_text(vm, value), 1) : unsetenv(name), NULL);
}

static bool environ_contains(KilnVm *vm, void *object, KilnValue key) {
    return find(vm, key) != NULL;
}

static size_t environ_length(KilnVm *vm, void *object) {
    return kiln_length(vm, snapshot(vm));
}

static KilnValue environ_iterate(KilnVm *vm, void *object) {
    return kiln_iterate(vm, snapshot(vm));
}

static void environ_print(KilnVm *vm, void *object, KilnWriter *out, KilnPrint kind) {
    kiln_write_format(out, "environ(%R)", snapshot(vm));
}

KilnValue kiln_os_getenv(KilnVm *vm, void *object, const KilnArg *args) {
    KilnValue value = find(vm, args[0].value);
    return value ? value : args[1].value ? args[1].value : KILN_NONE;
}

static KilnValue environ_pop(KilnVm *vm, void *object, const KilnArg *args) {
    if (args[1].value && !find(vm, args[0].value))
        return args[1].value;
    KilnValue value = environ_get_item(vm, object, args[0].value);
    environ_set_item(vm, object, args[0].value, NULL);
    return value;
}

static KilnValue environ_setdefault(KilnVm *vm, void *object, const KilnArg *args) {
    if (!find(vm, args[0].value))
        environ_set_item(vm, object, args[0].value, args[1].value);
    return environ_get_item(vm, object, args[0].value);
}

static KilnValue environ_update(KilnVm *vm, void *object, const KilnArg *args) {
    KilnValues given = args[0].as_rest;
    KilnValue changes =
        kiln_call_keywords(vm, kiln_value(&kiln_dict_type), given.count, given.items,
                           args[1].value ? args[1].value : kiln_dict(vm));
    KilnValue keys = kiln_iterate(vm, changes);
    for (KilnValue key; (key = kiln_next(vm, keys));)
        environ_set_item(vm, object, key, kiln_get_item(vm, changes, key));
    return KILN_NONE;
}

static KilnValue environ_clear(KilnVm *vm, void *object, const KilnArg *args) {
    KilnValue keys = kiln_iterate(vm, snapshot(vm));
    for (KilnValue key; (key = kiln_next(vm, keys));)
        environ_set_item(vm, object, key, NULL);
    return KILN_NONE;
}

static KilnValue environ_copy(KilnVm *vm, void *object, const KilnArg *args) {
    return snapshot(vm);
}

static KilnValue environ_keys(KilnVm *vm, void *object, const KilnArg *args) {
    return kiln_call_method(vm, snapshot(vm), "keys", 0, NULL);
}

static KilnValue environ_values(KilnVm *vm, void *object, const KilnArg *args) {
    return kiln_call_method(vm, snapshot(vm), "values", 0, NULL);
}

static KilnValue environ_items(KilnVm *vm, void *object, const KilnArg *args) {
    return kiln_call_method(vm, snapshot(vm), "items", 0, NULL);
}

// clang-format off
static KILN_TYPE(environ_type, "os.Environ", KilnObject,
    .sealed = true,
    .print = environ_print,
    .length = environ_length,
    .contains = environ_contains,
    .get_item = environ_get_item,
    .set_item = environ_set_item,
    .deletes_items = true,
    .iterate = environ_iterate,
    .members = KILN_MEMBERS(
        KILN_METHOD("get", kiln_os_getenv, KILN_ANY("key"), KILN_OPTIONAL("default")),
        KILN_METHOD("pop", environ_pop, KILN_ANY("key"), KILN_OPTIONAL("default")),
        KILN_METHOD("setdefault", environ_setdefault, KILN_ANY("key"), KILN_ANY("value")),
        KILN_METHOD("update", environ_update, KILN_REST("other"), KILN_REST_KEYWORDS("variables")),
        KILN_METHOD("clear", environ_clear),
        KILN_METHOD("copy", environ_copy),
        KILN_METHOD("keys", environ_keys),
        KILN_METHOD("values", environ_values),
        KILN_METHOD("items", environ_items)));
// clang-format on

const KilnObject kiln_os_environ = KILN_STATIC(environ_type);
