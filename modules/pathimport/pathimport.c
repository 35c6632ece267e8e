// pathimport: lets `import` find source files, in the folders of sys.path or a package's __path__.
//
// In each folder it looks for NAME/__init__.py and then NAME.py. If no folder has either, those
// that have a plain NAME/ make up a namespace package.
#define _POSIX_C_SOURCE 200809L
#ifndef _FILE_OFFSET_BITS
#define _FILE_OFFSET_BITS 64
#endif

#include "names.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

static KilnValue add(KilnVm *vm, KilnValue path, const char *suffix) {
    return kiln_operate(vm, KILN_ADD, path, kiln_string(vm, suffix));
}

// An empty folder is the working one.
static KilnValue join(KilnVm *vm, KilnValue folder, const char *name) {
    size_t size;
    const char *text = kiln_to_text(vm, folder, &size);
    return add(vm, size == 0 || text[size - 1] == '/' ? folder : add(vm, folder, "/"), name);
}

// Returns NULL for a path with a NUL in it, which names no file.
static const char *system_path(KilnVm *vm, KilnValue path) {
    Name name = kiln_names_encode(vm, path);
    return strlen(name.data) == name.size ? name.data : NULL;
}

static bool is_folder(KilnVm *vm, KilnValue path) {
    const char *name = system_path(vm, path);
    struct stat status;
    return name && stat(name, &status) == 0 && S_ISDIR(status.st_mode);
}

static void close_file(void *file) {
    fclose(file);
}

// Returns false if there is no such file. One that is there and cannot be read is an error.
static bool read_source(KilnVm *vm, KilnValue path, KilnSource *found) {
    const char *name = system_path(vm, path);
    struct stat status;
    if (!name || stat(name, &status) != 0 || !S_ISREG(status.st_mode))
        return false;
    if (status.st_size > INT32_MAX)
        kiln_raise_errno(vm, EFBIG, path);
    FILE *file = fopen(name, "rb");
    if (!file && (errno == EMFILE || errno == ENFILE)) {
        kiln_collect(vm); // which closes forgotten files
        file = fopen(name, "rb");
    }
    if (!file)
        kiln_raise_errno(vm, errno, path);
    KilnCleanup cleanup;
    kiln_defer(vm, &cleanup, close_file, file);

    KilnWriter text;
    kiln_writer_open(vm, &text);
    size_t size = (size_t)status.st_size;
    text.size = fread(kiln_write_reserve(&text, size), 1, size, file);
    if (ferror(file))
        kiln_raise_errno(vm, errno, path);
    kiln_finish(vm, &cleanup);
    *found = (KilnSource){.text = kiln_writer_bytes(&text), .file_name = path};
    return true;
}

static bool find_module(KilnVm *vm, const char *name, KilnValue folders, KilnSource *found) {
    if (*name == '\0' || strchr(name, '/'))
        return false;
    KilnValue portions = kiln_list(vm, 0, NULL), remaining = kiln_iterate(vm, folders);
    for (KilnValue folder; (folder = kiln_next(vm, remaining));) {
        if (!kiln_is_instance(folder, &kiln_str_type))
            continue;
        KilnValue stem = join(vm, folder, name);
        bool has_folder = is_folder(vm, stem);
        if (has_folder && read_source(vm, add(vm, stem, "/__init__.py"), found)) {
            found->package_path = kiln_list(vm, 1, &stem);
            return true;
        }
        if (read_source(vm, add(vm, stem, ".py"), found))
            return true;
        if (has_folder)
            kiln_append(vm, portions, stem);
    }
    *found = (KilnSource){.package_path = portions};
    return kiln_length(vm, portions) > 0;
}

static void install(KilnVm *vm, void *state) {
    kiln_set_importer(vm, find_module);
}

KILN_MODULE(pathimport, .init = install);
