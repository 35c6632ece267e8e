#define _CRT_RAND_S

#include "windows_calls.h"

#include <errno.h>
#include <stdbool.h>
#include <windows.h>

// The system counts in ticks of 100 ns, from 1601.
#define TICKS_BEFORE_1970 INT64_C(116444736000000000)
enum { TICKS_PER_SECOND = 10000000, NS_PER_TICK = 100 };

static int errno_of(DWORD error) {
    switch (error) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
    case ERROR_INVALID_DRIVE:
    case ERROR_BAD_NETPATH: return ENOENT;
    case ERROR_ACCESS_DENIED:
    case ERROR_SHARING_VIOLATION: return EACCES;
    case ERROR_ALREADY_EXISTS:
    case ERROR_FILE_EXISTS: return EEXIST;
    case ERROR_NOT_SAME_DEVICE: return EXDEV;
    case ERROR_DISK_FULL: return ENOSPC;
    default: return EINVAL;
    }
}

static int outcome(bool succeeded) {
    if (!succeeded)
        errno = errno_of(GetLastError());
    return succeeded ? 0 : -1;
}

// It opens a folder too.
static HANDLE open_entry(const char *path, DWORD rights, DWORD flags) {
    return CreateFileA(path, rights, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL,
                       OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS | flags, NULL);
}

static struct timespec from_ticks(FILETIME time) {
    int64_t ticks = (int64_t)time.dwHighDateTime << 32 | time.dwLowDateTime;
    return (struct timespec){ticks / TICKS_PER_SECOND - TICKS_BEFORE_1970 / TICKS_PER_SECOND,
                             (long)(ticks % TICKS_PER_SECOND * NS_PER_TICK)};
}

static FILETIME to_ticks(struct timespec time) {
    int64_t ticks = time.tv_sec * TICKS_PER_SECOND + time.tv_nsec / NS_PER_TICK + TICKS_BEFORE_1970;
    FILETIME result = {(DWORD)ticks, (DWORD)(ticks >> 32)};
    if (time.tv_nsec == UTIME_NOW)
        GetSystemTimeAsFileTime(&result);
    return result;
}

static uint32_t mode_of(HANDLE entry, DWORD attributes) {
    FILE_ATTRIBUTE_TAG_INFO tag;
    uint32_t rights = attributes & FILE_ATTRIBUTE_READONLY ? 0444 : 0666;
    if (attributes & FILE_ATTRIBUTE_REPARSE_POINT &&
        GetFileInformationByHandleEx(entry, FileAttributeTagInfo, &tag, sizeof tag) &&
        tag.ReparseTag == IO_REPARSE_TAG_SYMLINK)
        return S_IFLNK | rights;
    return rights | (attributes & FILE_ATTRIBUTE_DIRECTORY ? S_IFDIR | 0111 : S_IFREG);
}

static void describe(HANDLE entry, struct stat *status) {
    BY_HANDLE_FILE_INFORMATION facts;
    DWORD kind = GetFileType(entry);
    // A device or a pipe has no such facts.
    *status = (struct stat){.st_mode = kind == FILE_TYPE_PIPE ? S_IFIFO : S_IFCHR};
    if (kind == FILE_TYPE_DISK && GetFileInformationByHandle(entry, &facts))
        *status =
            (struct stat){.st_ino = (uint64_t)facts.nFileIndexHigh << 32 | facts.nFileIndexLow,
                          .st_size = (int64_t)facts.nFileSizeHigh << 32 | facts.nFileSizeLow,
                          .st_mode = mode_of(entry, facts.dwFileAttributes),
                          .st_dev = facts.dwVolumeSerialNumber,
                          .st_nlink = facts.nNumberOfLinks,
                          .st_atim = from_ticks(facts.ftLastAccessTime),
                          .st_mtim = from_ticks(facts.ftLastWriteTime),
                          .st_ctim = from_ticks(facts.ftCreationTime)};
}

int fstat(int descriptor, struct stat *status) {
    HANDLE entry = (HANDLE)_get_osfhandle(descriptor);
    if (entry == INVALID_HANDLE_VALUE)
        return -1;
    describe(entry, status);
    return 0;
}

static int status_of(const char *path, DWORD flags, struct stat *status) {
    HANDLE entry = open_entry(path, FILE_READ_ATTRIBUTES, flags);
    if (entry == INVALID_HANDLE_VALUE)
        return outcome(false);
    describe(entry, status);
    CloseHandle(entry);
    return 0;
}

int stat(const char *path, struct stat *status) {
    return status_of(path, 0, status);
}

int lstat(const char *path, struct stat *status) {
    return status_of(path, FILE_FLAG_OPEN_REPARSE_POINT, status);
}

int rename(const char *source, const char *destination) {
    return outcome(MoveFileExA(source, destination, MOVEFILE_REPLACE_EXISTING));
}

int link(const char *source, const char *destination) {
    return outcome(CreateHardLinkA(destination, source, NULL));
}

int utimensat(int folder, const char *path, const struct timespec times[2], int flags) {
    HANDLE entry = open_entry(path, FILE_WRITE_ATTRIBUTES, 0);
    if (entry == INVALID_HANDLE_VALUE)
        return outcome(false);
    FILETIME accessed = to_ticks(times[0]), modified = to_ticks(times[1]);
    int result = outcome(SetFileTime(entry, NULL, &accessed, &modified));
    CloseHandle(entry);
    return result;
}

int getentropy(void *data, size_t size) {
    for (unsigned char *byte = data; size--; byte++) {
        unsigned number;
        if (rand_s(&number) != 0)
            return -1;
        *byte = (unsigned char)number;
    }
    return 0;
}

int symlink(const char *source, const char *destination) {
    errno = ENOSYS;
    return -1;
}

ssize_t readlink(const char *path, char *target, size_t size) {
    return symlink(path, target);
}
