// os: files, folders and the process. Each function is little more than its system call.
#include "os_module.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>
#ifndef _WIN32
#include <sys/random.h>
#endif

static char *path_of(KilnVm *vm, const KilnArg *arg) {
    return kiln_names_for_system(vm, arg->value).data;
}

// ---- Folders ------------------------------------------------------------------------------------

static KilnValue os_getcwd(KilnVm *vm, void *state, const KilnArg *args) {
    KilnWriter out;
    kiln_writer_open(vm, &out);
    kiln_os_write_cwd(vm, &out);
    return kiln_names_decode(vm, out.data, out.size, false);
}

static KilnValue os_chdir(KilnVm *vm, void *state, const KilnArg *args) {
    return kiln_os_check(vm, chdir(path_of(vm, &args[0])), args[0].value);
}

typedef struct {
    KilnValue names;
    bool is_bytes;
} Listing;

static void add_name(KilnVm *vm, const char *name, void *data) {
    const Listing *listing = data;
    size_t mark = kiln_arena_save(vm);
    kiln_append(vm, listing->names, kiln_names_decode(vm, name, strlen(name), listing->is_bytes));
    kiln_arena_restore(vm, mark);
}

static KilnValue os_listdir(KilnVm *vm, void *state, const KilnArg *args) {
    bool given = args[0].value && args[0].value != KILN_NONE;
    KilnValue path = given ? args[0].value : kiln_string(vm, ".");
    Name name = kiln_names_for_system(vm, path);
    Listing listing = {kiln_list(vm, 0, NULL), name.is_bytes};
    kiln_os_check_file(vm, kiln_files_list(vm, name.data, add_name, &listing), path);
    return listing.names;
}

static KilnValue os_mkdir(KilnVm *vm, void *state, const KilnArg *args) {
    int result = kiln_files_make_folder(vm, path_of(vm, &args[0]), (int)args[1].as_int);
    return kiln_os_check_file(vm, result, args[0].value);
}

// A parent that cannot be made is an error only if it is not there.
static void make_parents(KilnVm *vm, Name name) {
    for (char *slash = name.data; *slash && (slash = strpbrk(slash + 1, SEPARATORS));) {
        if (slash[strspn(slash, SEPARATORS)] == '\0')
            return;
        *slash = '\0';
        int error = -kiln_files_make_folder(vm, name.data, 0777);
        FileStatus status;
        if (error && error != EEXIST && kiln_files_stat(vm, name.data, true, &status) < 0)
            kiln_raise_errno(vm, error,
                             kiln_names_decode(vm, name.data, strlen(name.data), name.is_bytes));
        *slash = *SEPARATORS;
    }
}

static KilnValue os_makedirs(KilnVm *vm, void *state, const KilnArg *args) {
    Name name = kiln_names_for_system(vm, args[0].value);
    make_parents(vm, name);
    int result = kiln_files_make_folder(vm, name.data, (int)args[1].as_int);
    FileStatus status;
    if (result < 0 && args[2].as_bool && kiln_files_stat(vm, name.data, true, &status) == 0 &&
        (status.mode & KIND_BITS) == KIND_FOLDER)
        return KILN_NONE;
    return kiln_os_check_file(vm, result, args[0].value);
}

static KilnValue os_rmdir(KilnVm *vm, void *state, const KilnArg *args) {
    return kiln_os_check_file(vm, kiln_files_remove_folder(vm, path_of(vm, args)), args[0].value);
}

// ---- Files --------------------------------------------------------------------------------------

static KilnValue os_remove(KilnVm *vm, void *state, const KilnArg *args) {
    return kiln_os_check_file(vm, kiln_files_remove(vm, path_of(vm, args)), args[0].value);
}

// For a call on two paths, whose error names both.
static KilnValue check_pair(KilnVm *vm, int error, const KilnArg *args) {
    if (!error)
        return KILN_NONE;
    KilnValue details[] = {kiln_int(vm, error), kiln_string(vm, strerror(error)), args[0].value,
                           KILN_NONE, args[1].value};
    kiln_raise_value(vm, kiln_call(vm, kiln_value(&kiln_os_error), 5, details));
}

static KilnValue call_on_pair(KilnVm *vm, int (*call)(const char *, const char *),
                              const KilnArg *args) {
    const char *source = path_of(vm, &args[0]), *destination = path_of(vm, &args[1]);
    return check_pair(vm, call(source, destination) == 0 ? 0 : errno, args);
}

static KilnValue os_rename(KilnVm *vm, void *state, const KilnArg *args) {
    const char *source = path_of(vm, &args[0]), *destination = path_of(vm, &args[1]);
    return check_pair(vm, -kiln_files_rename(vm, source, destination), args);
}

static KilnValue os_symlink(KilnVm *vm, void *state, const KilnArg *args) {
    return call_on_pair(vm, symlink, args);
}

static KilnValue os_readlink(KilnVm *vm, void *state, const KilnArg *args) {
    Name name = kiln_names_for_system(vm, args[0].value);
    KilnWriter out;
    kiln_writer_open(vm, &out);
    kiln_os_check(vm, kiln_os_write_link(&out, name.data), args[0].value);
    return kiln_names_decode(vm, out.data, out.size, name.is_bytes);
}

static KilnValue os_chmod(KilnVm *vm, void *state, const KilnArg *args) {
    return kiln_os_check(vm, chmod(path_of(vm, &args[0]), (mode_t)args[1].as_int), args[0].value);
}

static KilnValue os_stat(KilnVm *vm, void *state, const KilnArg *args) {
    return kiln_os_stat_result(vm, kiln_os_status(vm, args[0].value, args[1].as_bool));
}

static KilnValue os_lstat(KilnVm *vm, void *state, const KilnArg *args) {
    return kiln_os_stat_result(vm, kiln_os_status(vm, args[0].value, false));
}

// ---- Names and the process ----------------------------------------------------------------------

static KilnValue os_fspath(KilnVm *vm, void *state, const KilnArg *args) {
    return kiln_names_fspath(vm, args[0].value);
}

static KilnValue os_fsencode(KilnVm *vm, void *state, const KilnArg *args) {
    Name name = kiln_names_encode(vm, args[0].value);
    return kiln_names_decode(vm, name.data, name.size, true);
}

static KilnValue os_fsdecode(KilnVm *vm, void *state, const KilnArg *args) {
    Name name = kiln_names_encode(vm, args[0].value);
    return kiln_names_decode(vm, name.data, name.size, false);
}

static KilnValue os_getpid(KilnVm *vm, void *state, const KilnArg *args) {
    return kiln_int(vm, getpid());
}

static KilnValue os_strerror(KilnVm *vm, void *state, const KilnArg *args) {
    if (args[0].as_int < INT_MIN || args[0].as_int > INT_MAX)
        kiln_raise(vm, &kiln_overflow_error, "error code %R is out of range", args[0].value);
    const char *text = strerror((int)args[0].as_int);
    return kiln_names_decode(vm, text, strlen(text), false);
}

static KilnValue os_link(KilnVm *vm, void *state, const KilnArg *args) {
    return call_on_pair(vm, link, args);
}

static KilnValue os_utime(KilnVm *vm, void *state, const KilnArg *args) {
    struct timespec times[2] = {{.tv_nsec = UTIME_NOW}, {.tv_nsec = UTIME_NOW}};
    for (int i = 0; i < 2 && args[1].value && args[1].value != KILN_NONE; i++) {
        double seconds = kiln_to_float(vm, kiln_get_item(vm, args[1].value, kiln_int(vm, i)));
        if (!(fabs(seconds) < 0x1p62))
            kiln_raise(vm, &kiln_overflow_error, "timestamp out of range for platform time_t");
        times[i] =
            (struct timespec){(time_t)floor(seconds), (long)((seconds - floor(seconds)) * 1e9)};
    }
    const char *path = path_of(vm, args);
    kiln_files_settle_path(vm, path);
    return kiln_os_check(vm, utimensat(AT_FDCWD, path, times, 0), args[0].value);
}

static KilnValue os_access(KilnVm *vm, void *state, const KilnArg *args) {
    return kiln_bool(access(path_of(vm, args), (int)args[1].as_int) == 0);
}

static KilnValue os_umask(KilnVm *vm, void *state, const KilnArg *args) {
    return kiln_int(vm, umask((mode_t)args[0].as_int));
}

static KilnValue os_urandom(KilnVm *vm, void *state, const KilnArg *args) {
    enum { MOST_AT_ONCE = 256 };
    if (args[0].as_int < 0 || args[0].as_int > INT32_MAX)
        kiln_raise(vm, &kiln_value_error, "the size must be from 0 to 2**31 - 1");
    size_t size = (size_t)args[0].as_int;
    char *bytes = kiln_memory(vm, size);
    for (size_t at = 0; at < size; at += MOST_AT_ONCE)
        kiln_os_check(
            vm, getentropy(bytes + at, size - at < MOST_AT_ONCE ? size - at : MOST_AT_ONCE), NULL);
    return kiln_bytes(vm, bytes, size);
}

#define FLAG(name) KILN_CONSTANT(#name, name)

// clang-format off
#define SPELLINGS(name, sep, pathsep, devnull)                             \
    KILN_STRING_CONSTANT("name", name), KILN_STRING_CONSTANT("sep", sep), \
    KILN_STRING_CONSTANT("pathsep", pathsep), KILN_STRING_CONSTANT("devnull", devnull)
#ifdef _WIN32
#define SYSTEM_MEMBERS SPELLINGS("nt", "\\", ";", "nul"), FLAG(O_BINARY)
#else
#define SYSTEM_MEMBERS                                                                          \
    SPELLINGS("posix", "/", ":", "/dev/null"), FLAG(O_NONBLOCK), FLAG(O_NOCTTY),                \
    KILN_FUNCTION("get_blocking", kiln_os_get_blocking, KILN_INT("fd")),                        \
    KILN_FUNCTION("set_blocking", kiln_os_set_blocking, KILN_INT("fd"), KILN_BOOL("blocking"))
#endif

KILN_MODULE(os, .members = KILN_MEMBERS(
    KILN_FUNCTION("open", kiln_os_open, KILN_ANY("path"), KILN_INT("flags"),
                  KILN_INT_OR("mode", 0777)),
    KILN_FUNCTION("close", kiln_os_close, KILN_INT("fd")),
    KILN_FUNCTION("read", kiln_os_read, KILN_INT("fd"), KILN_INT("length")),
    KILN_FUNCTION("write", kiln_os_write, KILN_INT("fd"), KILN_BYTES("data")),
    KILN_FUNCTION("lseek", kiln_os_lseek, KILN_INT("fd"), KILN_INT("position"), KILN_INT("how")),
    KILN_FUNCTION("ftruncate", kiln_os_ftruncate, KILN_INT("fd"), KILN_INT("length")),
    KILN_FUNCTION("fstat", kiln_os_fstat, KILN_INT("fd")),
    KILN_FUNCTION("fsync", kiln_os_fsync, KILN_ANY("fd")),
    KILN_FUNCTION("isatty", kiln_os_isatty, KILN_INT("fd")),
    KILN_FUNCTION("dup", kiln_os_dup, KILN_INT("fd")),
    KILN_FUNCTION("pipe", kiln_os_pipe),
    FLAG(O_RDONLY), FLAG(O_WRONLY), FLAG(O_RDWR), FLAG(O_APPEND), FLAG(O_CREAT), FLAG(O_EXCL),
    FLAG(O_TRUNC), SYSTEM_MEMBERS,
    KILN_FUNCTION("getcwd", os_getcwd),
    KILN_FUNCTION("chdir", os_chdir, KILN_ANY("path")),
    KILN_FUNCTION("listdir", os_listdir, KILN_OPTIONAL("path")),
    KILN_FUNCTION("mkdir", os_mkdir, KILN_ANY("path"), KILN_INT_OR("mode", 0777)),
    KILN_FUNCTION("makedirs", os_makedirs, KILN_ANY("name"), KILN_INT_OR("mode", 0777),
                  KILN_BOOL_OR("exist_ok", false)),
    KILN_FUNCTION("rmdir", os_rmdir, KILN_ANY("path")),

    KILN_FUNCTION("remove", os_remove, KILN_ANY("path")),
    KILN_FUNCTION("unlink", os_remove, KILN_ANY("path")),
    KILN_FUNCTION("rename", os_rename, KILN_ANY("src"), KILN_ANY("dst")),
    KILN_FUNCTION("replace", os_rename, KILN_ANY("src"), KILN_ANY("dst")),
    KILN_FUNCTION("symlink", os_symlink, KILN_ANY("src"), KILN_ANY("dst")),
    KILN_FUNCTION("readlink", os_readlink, KILN_ANY("path")),
    KILN_FUNCTION("chmod", os_chmod, KILN_ANY("path"), KILN_INT("mode")),
    KILN_FUNCTION("link", os_link, KILN_ANY("src"), KILN_ANY("dst")),
    KILN_FUNCTION("utime", os_utime, KILN_ANY("path"), KILN_OPTIONAL("times")),
    KILN_FUNCTION("access", os_access, KILN_ANY("path"), KILN_INT("mode")),
    KILN_FUNCTION("umask", os_umask, KILN_INT("mask")),
    KILN_CONSTANT("F_OK", F_OK), KILN_CONSTANT("R_OK", R_OK),
    KILN_CONSTANT("W_OK", W_OK), KILN_CONSTANT("X_OK", X_OK),
    KILN_FUNCTION("stat", os_stat, KILN_ANY("path"), KILN_KEYWORDS,
                  KILN_BOOL_OR("follow_symlinks", true)),
    KILN_FUNCTION("lstat", os_lstat, KILN_ANY("path")),
    KILN_CLASS(kiln_os_stat_type),

    KILN_FUNCTION("fspath", os_fspath, KILN_ANY("path")),
    KILN_FUNCTION("fsencode", os_fsencode, KILN_ANY("filename")),
    KILN_FUNCTION("fsdecode", os_fsdecode, KILN_ANY("filename")),
    KILN_FUNCTION("urandom", os_urandom, KILN_INT("size")),
    KILN_FUNCTION("getpid", os_getpid),
    KILN_FUNCTION("strerror", os_strerror, KILN_INT("code")),
    KILN_FUNCTION("getenv", kiln_os_getenv, KILN_ANY("key"), KILN_OPTIONAL("default")),
    KILN_OBJECT("environ", &kiln_os_environ),
    KILN_OBJECT("error", &kiln_os_error),
    KILN_NAMESPACE("path", kiln_os_path_members),

    KILN_STRING_CONSTANT("linesep", "\n"),
    KILN_STRING_CONSTANT("curdir", "."),
    KILN_STRING_CONSTANT("pardir", ".."),
    KILN_CONSTANT("SEEK_SET", SEEK_SET),
    KILN_CONSTANT("SEEK_CUR", SEEK_CUR),
    KILN_CONSTANT("SEEK_END", SEEK_END)));
// clang-format on
