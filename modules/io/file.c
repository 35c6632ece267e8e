// io.FileIO: a binary file, over stdio.
#include "files.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

// ---- Handles ------------------------------------------------------------------------------------

// Keeps a failure for later, because the caller may be in no position to raise.
static void flush_handle(Handle *handle) {
    if (handle->activity != WRITING)
        return;
    if (fflush(handle->stream) != 0)
        handle->write_error = errno;
    clearerr(handle->stream);
    handle->activity = IDLE;
}

// Returns the errno of any output that was lost.
static int close_handle(Handle *handle) {
    flush_handle(handle); // not every fclose() reports a failure of its own flush
    int error = fclose(handle->stream) != 0 ? errno : handle->write_error;
    if (handle->link) {
        *handle->link = handle->next;
        if (handle->next)
            handle->next->link = handle->link;
    }
    free(handle);
    return error;
}

static void add_writer(IoState *io, Handle *handle) {
    handle->next = io->writers;
    handle->link = &io->writers;
    if (handle->next)
        handle->next->link = &handle->next;
    io->writers = handle;
}

// ---- Opening and closing ------------------------------------------------------------------------

static bool can_read(Mode mode) {
    return mode.action == 'r' || mode.update;
}

static bool can_write(Mode mode) {
    return mode.action != 'r' || mode.update;
}

static int open_flags(Mode mode) {
    int flags = OPEN_FLAGS | (mode.update ? O_RDWR : mode.action == 'r' ? O_RDONLY : O_WRONLY);
    switch (mode.action) {
    case 'w': return flags | O_CREAT | O_TRUNC;
    case 'a': return flags | O_CREAT | O_APPEND;
    case 'x': return flags | O_CREAT | O_EXCL;
    default: return flags;
    }
}

static int open_path(KilnVm *vm, KilnValue name, Mode mode) {
    const char *path = kiln_names_for_system(vm, name).data;
    // A program that drops a file without closing it expects its contents to be there at once, as
    // they are under reference counting.
    const IoState *io = kiln_state(vm, &kiln_module_io);
    for (Handle *handle = io->writers; handle; handle = handle->next)
        flush_handle(handle);

    for (bool collected = false;;) {
        int descriptor = open(path, open_flags(mode), 0666);
        if (descriptor >= 0)
            return descriptor;
        if (errno == EINTR) {
            kiln_safe_point(vm);
        } else if ((errno == EMFILE || errno == ENFILE) && !collected) {
            kiln_collect(vm);
            collected = true;
        } else {
            kiln_raise_errno(vm, errno, name);
        }
    }
}

// Gives `file` a stream over `descriptor`. Returns 0, or an errno with the descriptor still open.
static int attach(File *file, int descriptor, IoState *io) {
    struct stat status;
    if (fstat(descriptor, &status) != 0)
        return EBADF;
    if (S_ISDIR(status.st_mode))
        return EISDIR;
    Handle *handle = calloc(1, sizeof *handle);
    if (!handle)
        return ENOMEM;
    Mode mode = file->mode;
    char letters[] = {mode.action == 'x' ? 'w' : mode.action, mode.update ? '+' : '\0', '\0'};
    handle->stream = fdopen(descriptor, letters);
    if (!handle->stream) {
        int error = errno;
        free(handle);
        return error;
    }
    if (can_write(mode))
        add_writer(io, handle);
    file->handle = handle;
    return 0;
}

File *kiln_io_open_file(KilnVm *vm, KilnValue target, Mode mode, int64_t buffering, bool closefd) {
    IoState *io = kiln_state(vm, &kiln_module_io);
    File *file = kiln_new(vm, &kiln_io_file_type);
    file->mode = mode;
    bool by_number = kiln_is_instance(target, &kiln_int_type);
    int descriptor;
    if (by_number) {
        int64_t number = kiln_to_int(vm, target);
        if (number < 0 || number > INT_MAX)
            kiln_raise(vm, &kiln_value_error, "invalid file descriptor: %R", target);
        file->name = target;
        file->descriptor = (int)number;
        // stdio closes what it is given, so it gets a copy of a descriptor that must stay open.
        descriptor = closefd ? file->descriptor : duplicate(file->descriptor);
        if (descriptor < 0)
            kiln_raise_errno(vm, errno, NULL);
    } else {
        if (!closefd)
            kiln_raise(vm, &kiln_value_error, "Cannot use closefd=False with file name");
        file->name = kiln_names_fspath(vm, target);
        descriptor = file->descriptor = open_path(vm, file->name, mode);
    }
    int error = attach(file, descriptor, io);
    if (error) {
        if (!by_number || !closefd)
            close(descriptor);
        kiln_raise_errno(vm, error, by_number ? NULL : file->name);
    }
    if (buffering == 0 || (buffering == 1 && !mode.binary))
        setvbuf(file->handle->stream, NULL, buffering == 0 ? _IONBF : BY_LINE, 0);
    if (mode.action == 'a')
        fseeko(file->handle->stream, 0, SEEK_END); // a pipe has no end, and needs none
    return file;
}

static int release(File *file) {
    Handle *handle = file->handle;
    file->handle = NULL;
    return handle ? close_handle(handle) : 0;
}

static KilnValue file_close(KilnVm *vm, void *object, const KilnArg *args) {
    int error = release(object);
    if (error)
        kiln_raise_errno(vm, error, NULL);
    return KILN_NONE;
}

static void file_finalize(void *object) {
    int error = release(object);
    if (error)
        fprintf(stderr, "Output to a file that was never closed is lost: %s\n", strerror(error));
}

// ---- Reading, writing and seeking ---------------------------------------------------------------

static Handle *open_handle(KilnVm *vm, const File *file) {
    if (!file->handle)
        kiln_io_raise_closed(vm);
    return file->handle;
}

static Handle *flushed_handle(KilnVm *vm, const File *file) {
    Handle *handle = open_handle(vm, file);
    flush_handle(handle);
    int error = handle->write_error;
    handle->write_error = 0;
    if (error)
        kiln_raise_errno(vm, error, NULL);
    return handle;
}

FILE *kiln_io_begin(KilnVm *vm, File *file, Activity activity) {
    Handle *handle = open_handle(vm, file);
    if (handle->activity == activity)
        return handle->stream;
    if (activity == READING ? !can_read(file->mode) : !can_write(file->mode))
        kiln_raise(vm, &kiln_io_unsupported, activity == READING ? "not readable" : "not writable");
    if (handle->activity == READING)
        fseeko(handle->stream, 0, SEEK_CUR);
    flushed_handle(vm, file)->activity = activity;
    return handle->stream;
}

bool kiln_io_at_end(KilnVm *vm, File *file) {
    FILE *stream = file->handle->stream;
    int error = ferror(stream) ? errno : 0;
    clearerr(stream); // the end too, because the file may grow
    if (!error)
        return true;
    if (error != EINTR)
        kiln_raise_errno(vm, error, NULL);
    kiln_safe_point(vm);
    kiln_io_begin(vm, file, READING);
    return false;
}

static size_t read_into(KilnVm *vm, File *file, char *data, size_t size) {
    size_t done = 0;
    do
        done += fread(data + done, 1, size - done, kiln_io_begin(vm, file, READING));
    while (done < size && !kiln_io_at_end(vm, file));
    return done;
}

// Memory grows with what is read, never with the limit.
void kiln_io_read(KilnVm *vm, File *file, KilnWriter *out, size_t limit) {
    kiln_io_begin(vm, file, READING);
    while (out->size < limit) {
        size_t wanted = out->size > 256 ? out->size : 256;
        if (wanted > limit - out->size)
            wanted = limit - out->size;
        size_t got = read_into(vm, file, kiln_write_reserve(out, wanted), wanted);
        out->size += got;
        if (got < wanted)
            return;
    }
}

void kiln_io_write(KilnVm *vm, File *file, const void *data, size_t size) {
    FILE *stream = kiln_io_begin(vm, file, WRITING);
    if (size == 0 || (fwrite(data, 1, size, stream) == size && !ferror(stream)))
        return;
    int error = errno;
    clearerr(stream);
    if (error == EINTR)
        kiln_safe_point(vm);
    kiln_raise_errno(vm, error, NULL);
}

static int64_t position(KilnVm *vm, const File *file) {
    off_t offset = ftello(open_handle(vm, file)->stream);
    if (offset < 0)
        kiln_raise_errno(vm, errno, NULL);
    return offset;
}

int64_t kiln_io_seek(KilnVm *vm, File *file, int64_t offset, int64_t whence) {
    Handle *handle = flushed_handle(vm, file);
    if (whence < SEEK_SET || whence > SEEK_END)
        kiln_raise(vm, &kiln_value_error, "whence value %lld unsupported", (long long)whence);
    if (fseeko(handle->stream, offset, (int)whence) != 0)
        kiln_raise_errno(vm, errno, NULL);
    handle->activity = IDLE;
    return position(vm, file);
}

// ---- Methods ------------------------------------------------------------------------------------

static KilnValue file_read(KilnVm *vm, void *object, const KilnArg *args) {
    size_t limit = kiln_io_limit(vm, args[0].value);
    KilnWriter out;
    kiln_writer_open(vm, &out);
    kiln_io_read(vm, object, &out, limit);
    return kiln_writer_bytes(&out);
}

static KilnValue file_readinto(KilnVm *vm, void *object, const KilnArg *args) {
    KilnBuffer buffer = args[0].as_buffer;
    kiln_io_begin(vm, object, READING);
    return kiln_unsigned(vm, buffer.size ? read_into(vm, object, buffer.data, buffer.size) : 0);
}

static KilnValue read_line(KilnVm *vm, File *file, size_t limit) {
    KilnWriter out;
    kiln_writer_open(vm, &out);
    kiln_io_begin(vm, file, READING);
    for (int byte = 0; byte != '\n' && out.size < limit && (byte = read_byte(vm, file)) != EOF;)
        write_byte(&out, byte);
    return kiln_writer_bytes(&out);
}

static KilnValue file_readline(KilnVm *vm, void *object, const KilnArg *args) {
    return read_line(vm, object, kiln_io_limit(vm, args[0].value));
}

static KilnValue file_next(KilnVm *vm, void *object) {
    KilnValue line = read_line(vm, object, NO_LIMIT);
    return kiln_length(vm, line) > 0 ? line : NULL;
}

static KilnValue file_write(KilnVm *vm, void *object, const KilnArg *args) {
    KilnBuffer bytes = args[0].as_buffer;
    kiln_io_write(vm, object, bytes.data, bytes.size);
    return kiln_unsigned(vm, bytes.size);
}

static KilnValue file_flush(KilnVm *vm, void *object, const KilnArg *args) {
    flushed_handle(vm, object);
    return KILN_NONE;
}

static KilnValue file_seek(KilnVm *vm, void *object, const KilnArg *args) {
    return kiln_int(vm, kiln_io_seek(vm, object, args[0].as_int, args[1].as_int));
}

static KilnValue file_tell(KilnVm *vm, void *object, const KilnArg *args) {
    return kiln_int(vm, position(vm, object));
}

static KilnValue file_truncate(KilnVm *vm, void *object, const KilnArg *args) {
    KilnValue given = args[0].value;
    int64_t size = given && given != KILN_NONE ? kiln_to_int(vm, given) : position(vm, object);
    kiln_io_begin(vm, object, WRITING);
    if (ftruncate(fileno(flushed_handle(vm, object)->stream), size) != 0)
        kiln_raise_errno(vm, errno, NULL);
    return kiln_int(vm, size);
}

static const File *open_file(KilnVm *vm, const File *file) {
    open_handle(vm, file);
    return file;
}

static KilnValue file_fileno(KilnVm *vm, void *object, const KilnArg *args) {
    return kiln_int(vm, open_file(vm, object)->descriptor);
}

static KilnValue file_isatty(KilnVm *vm, void *object, const KilnArg *args) {
    return kiln_bool(isatty(open_file(vm, object)->descriptor));
}

static KilnValue file_readable(KilnVm *vm, void *object, const KilnArg *args) {
    return kiln_bool(can_read(open_file(vm, object)->mode));
}

static KilnValue file_writable(KilnVm *vm, void *object, const KilnArg *args) {
    return kiln_bool(can_write(open_file(vm, object)->mode));
}

static KilnValue file_seekable(KilnVm *vm, void *object, const KilnArg *args) {
    return kiln_bool(lseek(open_file(vm, object)->descriptor, 0, SEEK_CUR) >= 0);
}

static KilnValue file_closed(KilnVm *vm, void *object) {
    const File *self = object;
    return kiln_bool(!self->handle);
}

static KilnValue file_mode(KilnVm *vm, void *object) {
    Mode mode = ((const File *)object)->mode;
    char letters[] = {mode.action == 'w' && mode.update ? 'r' : mode.action, 'b', '+'};
    return kiln_text(vm, letters, mode.update ? 3 : 2);
}

static void file_print(KilnVm *vm, void *object, KilnWriter *out, KilnPrint kind) {
    const File *self = object;
    kiln_write_format(out, "<io.FileIO name=%R mode=%R>", self->name, file_mode(vm, object));
}

static KilnValue file_new(KilnVm *vm, void *object, const KilnArg *args) {
    kiln_raise(vm, &kiln_not_implemented_error, "only open() makes a FileIO");
}

// clang-format off
KILN_TYPE(kiln_io_file_type, "io.FileIO", File,
    .parent = &kiln_io_binary_base_type,
    .sealed = true,
    .make_new = KILN_NATIVE(file_new, KILN_REST("args")),
    .print = file_print,
    .next = file_next,
    .finalize = file_finalize,
    .members = KILN_MEMBERS(
        KILN_METHOD("read", file_read, KILN_OPTIONAL("size")),
        KILN_METHOD("read1", file_read, KILN_OPTIONAL("size")),
        KILN_METHOD("readinto", file_readinto, KILN_BUFFER("buffer")),
        KILN_METHOD("readline", file_readline, KILN_OPTIONAL("size")),
        KILN_METHOD("write", file_write, KILN_BYTES("data")),
        KILN_METHOD("flush", file_flush),
        KILN_METHOD("seek", file_seek, KILN_INT("offset"), KILN_INT_OR("whence", SEEK_SET)),
        KILN_METHOD("tell", file_tell),
        KILN_METHOD("truncate", file_truncate, KILN_OPTIONAL("size")),
        KILN_METHOD("close", file_close),
        KILN_METHOD("fileno", file_fileno),
        KILN_METHOD("isatty", file_isatty),
        KILN_METHOD("readable", file_readable),
        KILN_METHOD("writable", file_writable),
        KILN_METHOD("seekable", file_seekable),
        KILN_PROPERTY("closed", file_closed, NULL),
        KILN_PROPERTY("mode", file_mode, NULL),
        KILN_READONLY_FIELD("name", File, name)));
// clang-format on
