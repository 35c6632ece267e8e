// The system calls that several functions of `os` share.
#include "os_module.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

KilnValue kiln_os_check(KilnVm *vm, int result, KilnValue path) {
    if (result < 0)
        kiln_raise_errno(vm, errno, path);
    return KILN_NONE;
}

KilnValue kiln_os_check_file(KilnVm *vm, int64_t result, KilnValue path) {
    if (result < 0)
        kiln_raise_errno(vm, (int)-result, path);
    return KILN_NONE;
}

FileStatus kiln_os_status(KilnVm *vm, KilnValue path, bool follows_link) {
    FileStatus status;
    const char *name = kiln_names_for_system(vm, path).data;
    kiln_os_check_file(vm, kiln_files_stat(vm, name, follows_link, &status), path);
    return status;
}

void kiln_os_write_cwd(KilnVm *vm, KilnWriter *out) {
    for (size_t room = 256;; room *= 2) {
        char *folder = kiln_write_reserve(out, room);
        if (getcwd(folder, room)) {
            out->size += strlen(folder);
            return;
        }
        if (errno != ERANGE)
            kiln_raise_errno(vm, errno, NULL);
    }
}

int kiln_os_write_link(KilnWriter *out, const char *path) {
    for (size_t room = 32;; room *= 2) {
        ssize_t size = readlink(path, kiln_write_reserve(out, room), room);
        if (size < 0)
            return -1;
        if ((size_t)size < room) {
            out->size += (size_t)size;
            return 0;
        }
    }
}
