// The calls of POSIX that posix.c and `os` make, and that MinGW's C library lacks or gives less of.
#ifndef KILN_WINDOWS_CALLS_H
#define KILN_WINDOWS_CALLS_H

// These come first, so that the macros below do not change what they declare.
#include <direct.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#undef stat
#undef fstat
#undef lseek
#undef ftruncate
#define stat kiln_windows_stat
#define lstat kiln_windows_lstat
#define fstat kiln_windows_fstat
#define lseek _lseeki64
#define ftruncate(descriptor, size) ((errno = _chsize_s(descriptor, size)) ? -1 : 0)
#define fsync _commit
#define rename kiln_windows_rename
#define mkdir(path, mode) _mkdir(path)
#define access(path, mode) _access(path, (mode) & ~X_OK)
#define setenv(name, value, overwrite) (_putenv_s(name, value) ? -1 : 0)
#define unsetenv(name) setenv(name, "", 1)

enum { S_IFLNK = 0xA000, AT_FDCWD = -1, UTIME_NOW = -1 };

struct stat {
    uint64_t st_ino;
    int64_t st_size;
    uint32_t st_mode, st_dev, st_nlink, st_uid, st_gid;
    struct timespec st_atim, st_mtim, st_ctim; // the last is when the file was made
};

int stat(const char *path, struct stat *status);
int lstat(const char *path, struct stat *status);
int fstat(int descriptor, struct stat *status);
int rename(const char *source, const char *destination);
int link(const char *source, const char *destination);
int utimensat(int folder, const char *path, const struct timespec times[2], int flags);
int getentropy(void *data, size_t size);
// These two fail with ENOSYS.
int symlink(const char *source, const char *destination);
ssize_t readlink(const char *path, char *target, size_t size);

#endif
