// The calls that take a path: see file_access.h. Every path is the operating system's.
#include "file_access.h"

#include <errno.h>
#include <fcntl.h>

static const FileSystem *const files = &kiln_files_native;

// Whether to make a call again that has failed so. Dropped files hold descriptors, and on Windows
// keep their names from being changed.
static bool is_worth_again(KilnVm *vm, int result, bool *has_collected) {
    bool is_held = result == -EMFILE || result == -ENFILE;
#ifdef _WIN32
    is_held |= result == -EACCES;
#endif
    if (result == -EINTR) {
        kiln_safe_point(vm);
        return true;
    }
    if (!is_held || *has_collected)
        return false;
    kiln_collect(vm);
    return *has_collected = true;
}

// Returns the kind of the file, or 0 if there was no need to look, or no file.
static uint32_t settle(KilnVm *vm, const char *path, Purpose purpose) {
    FileStatus status;
    if (!kiln_files_has_writers(vm) || files->examine(vm, NULL, path, true, &status) < 0)
        return 0;
    kiln_files_settle(vm, status.id, NULL, purpose);
    return status.mode & KIND_BITS;
}

void kiln_files_settle_path(KilnVm *vm, const char *path) {
    settle(vm, path, TO_REPLACE);
}

int kiln_files_open(KilnVm *vm, const char *path, int flags, int mode, OpenFile *file) {
    uint32_t kind = settle(vm, path, flags & O_TRUNC ? TO_REPLACE : TO_USE);
    if (kind && kind != KIND_REGULAR)
        kiln_flush(vm); // a named pipe waits for its other end
    int result;
    bool has_collected = false;
    do
        result = files->open(vm, NULL, path, flags, mode, file);
    while (is_worth_again(vm, result, &has_collected));
    return result;
}

int kiln_files_stat(KilnVm *vm, const char *path, bool follows_link, FileStatus *status) {
    int result = files->examine(vm, NULL, path, follows_link, status);
    if (result == 0 && kiln_files_settle(vm, status->id, NULL, TO_USE))
        return files->examine(vm, NULL, path, follows_link, status);
    return result;
}

int kiln_files_list(KilnVm *vm, const char *path, NameVisitor visit, void *data) {
    int result;
    bool has_collected = false;
    do
        result = files->list(vm, NULL, path, visit, data);
    while (result != -EINTR && is_worth_again(vm, result, &has_collected));
    return result;
}

int kiln_files_rename(KilnVm *vm, const char *source, const char *destination) {
    settle(vm, source, TO_REPLACE);
    settle(vm, destination, TO_REPLACE);
    int result;
    bool has_collected = false;
    do
        result = files->move(vm, NULL, source, destination);
    while (is_worth_again(vm, result, &has_collected));
    return result;
}

int kiln_files_remove(KilnVm *vm, const char *path) {
    settle(vm, path, TO_REPLACE);
    int result;
    bool has_collected = false;
    do
        result = files->remove(vm, NULL, path);
    while (is_worth_again(vm, result, &has_collected));
    return result;
}

int kiln_files_make_folder(KilnVm *vm, const char *path, int mode) {
    return files->make_folder(vm, NULL, path, mode);
}

int kiln_files_remove_folder(KilnVm *vm, const char *path) {
    return files->remove_folder(vm, NULL, path);
}
