// Names of files, on their way between Python and the system.
//
// The system's names are bytes. They are read as UTF-8 with "surrogateescape", so that any name
// comes back as it went. A function that is given bytes answers in bytes.
#ifndef KILN_NAMES_H
#define KILN_NAMES_H

#include <kiln/module.h>

typedef struct {
    char *data; // a copy, with a NUL after it, that lives as the native function's values do
    size_t size;
    bool is_bytes;
} Name;

// os.fspath(): the str or bytes that a path-like object stands for.
KilnValue kiln_names_fspath(KilnVm *vm, KilnValue path);
Name kiln_names_encode(KilnVm *vm, KilnValue path);
// For a system call: a NUL inside it is a ValueError.
Name kiln_names_for_system(KilnVm *vm, KilnValue path);
KilnValue kiln_names_decode(KilnVm *vm, const char *data, size_t size, bool is_bytes);

#endif
