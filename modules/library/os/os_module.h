// What the files of `os` share.
#ifndef KILN_OS_MODULE_H
#define KILN_OS_MODULE_H

#ifndef _XOPEN_SOURCE
#define _XOPEN_SOURCE 700
#endif

#include "file_access.h"
#include "names.h"

#include <sys/stat.h>

#ifdef _WIN32
#include "windows_calls.h"
#define SEPARATORS "\\/"
#else
#define SEPARATORS "/"
#endif

// system.c
// Raises the OSError of `errno` if a system call's `result` is negative, and else returns None.
KilnValue kiln_os_check(KilnVm *vm, int result, KilnValue path);
// Likewise for a function of file_access.h, whose result is itself the negative errno.
KilnValue kiln_os_check_file(KilnVm *vm, int64_t result, KilnValue path);
FileStatus kiln_os_status(KilnVm *vm, KilnValue path, bool follows_link);

// Each appends to `out`. kiln_os_write_link() returns 0, or -1 and sets errno.
void kiln_os_write_cwd(KilnVm *vm, KilnWriter *out);
int kiln_os_write_link(KilnWriter *out, const char *path);

// stat.c
extern const KilnType kiln_os_stat_type;
KilnValue kiln_os_stat_result(KilnVm *vm, FileStatus status);
KilnValue kiln_os_seconds(KilnVm *vm, FileTime time);

// environ.c
extern const KilnObject kiln_os_environ;
KilnValue kiln_os_getenv(KilnVm *vm, void *object, const KilnArg *args);

// path.c
extern const KilnMember kiln_os_path_members[];

// descriptors.c
KilnValue kiln_os_open(KilnVm *vm, void *state, const KilnArg *args);
KilnValue kiln_os_close(KilnVm *vm, void *state, const KilnArg *args);
KilnValue kiln_os_read(KilnVm *vm, void *state, const KilnArg *args);
KilnValue kiln_os_write(KilnVm *vm, void *state, const KilnArg *args);
KilnValue kiln_os_lseek(KilnVm *vm, void *state, const KilnArg *args);
KilnValue kiln_os_ftruncate(KilnVm *vm, void *state, const KilnArg *args);
KilnValue kiln_os_fstat(KilnVm *vm, void *state, const KilnArg *args);
KilnValue kiln_os_fsync(KilnVm *vm, void *state, const KilnArg *args);
KilnValue kiln_os_isatty(KilnVm *vm, void *state, const KilnArg *args);
KilnValue kiln_os_dup(KilnVm *vm, void *state, const KilnArg *args);
KilnValue kiln_os_pipe(KilnVm *vm, void *state, const KilnArg *args);
KilnValue kiln_os_get_blocking(KilnVm *vm, void *state, const KilnArg *args);
KilnValue kiln_os_set_blocking(KilnVm *vm, void *state, const KilnArg *args);

#endif
