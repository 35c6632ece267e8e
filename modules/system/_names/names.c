#include "names.h"

#include <string.h>

KILN_SYMBOLS(__fspath__);

static bool is_str_or_bytes(KilnValue value) {
    return kiln_is_instance(value, &kiln_str_type) || kiln_is_instance(value, &kiln_bytes_type);
}

KilnValue kiln_names_fspath(KilnVm *vm, KilnValue path) {
    if (is_str_or_bytes(path))
        return path;
    KilnValue method = kiln_find_attr(vm, path, KILN_SYM(__fspath__));
    KilnValue name = method ? kiln_call(vm, method, 0, NULL) : path;
    if (!is_str_or_bytes(name))
        kiln_raise(vm, &kiln_type_error, "expected str, bytes or os.PathLike object, not %T", name);
    return name;
}

static bool is_ascii(const char *text, size_t size) {
    while (size > 0 && (uint8_t)text[size - 1] < 0x80)
        size--;
    return size == 0;
}

static KilnValue convert(KilnVm *vm, KilnValue value, const char *method) {
    KilnValue how[] = {kiln_string(vm, "utf-8"), kiln_string(vm, "surrogateescape")};
    return kiln_call_method(vm, value, method, 2, how);
}

Name kiln_names_encode(KilnVm *vm, KilnValue path) {
    path = kiln_names_fspath(vm, path);
    Name name = {.is_bytes = kiln_is_instance(path, &kiln_bytes_type)};
    const char *data = name.is_bytes ? NULL : kiln_to_text(vm, path, &name.size);
    if (!data || !is_ascii(data, name.size)) {
        KilnBuffer bytes = kiln_to_buffer(vm, data ? convert(vm, path, "encode") : path, false);
        data = bytes.data;
        name.size = bytes.size;
    }
    name.data = memcpy(kiln_memory(vm, name.size + 1), data, name.size);
    return name;
}

Name kiln_names_for_system(KilnVm *vm, KilnValue path) {
    Name name = kiln_names_encode(vm, path);
    if (strlen(name.data) != name.size)
        kiln_raise(vm, &kiln_value_error, "embedded null byte");
    return name;
}

KilnValue kiln_names_decode(KilnVm *vm, const char *data, size_t size, bool is_bytes) {
    if (!is_bytes && is_ascii(data, size))
        return kiln_text(vm, data, size);
    KilnValue bytes = kiln_bytes(vm, data, size);
    return is_bytes ? bytes : convert(vm, bytes, "decode");
}
