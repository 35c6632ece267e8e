// The streams that are files.
#ifndef KILN_IO_FILES_H
#define KILN_IO_FILES_H

#include "streams.h"

#include "names.h"

#ifdef _WIN32
#define duplicate dup
#define getc_unlocked getc
#define BY_LINE _IONBF // its C library buffers all or nothing
#else
#define duplicate(descriptor) fcntl(descriptor, F_DUPFD_CLOEXEC, 3)
#define BY_LINE _IOLBF
#endif

// ---- Files --------------------------------------------------------------------------------------

typedef enum { IDLE, READING, WRITING } Activity;

// The stdio side of an open file. It is outside the heap, so that the VM's list of them keeps no
// file alive and a finalizer may unlink one.
typedef struct Handle {
    FILE *stream;
    Activity activity; // stdio needs a flush or a seek between reading and writing
    int write_error;   // an errno that is still to be reported
    struct Handle *next, **link;
} Handle;

typedef struct {
    Handle *writers;
} IoState;

typedef struct {
    char action; // 'r', 'w', 'a' or 'x'
    bool update; // '+'
    bool binary;
} Mode;

typedef struct {
    KilnObject base;
    Handle *handle; // NULL once it is closed
    KilnValue name;
    int descriptor;
    Mode mode;
} File;

// `target` is a path or a descriptor.
File *kiln_io_open_file(KilnVm *vm, KilnValue target, Mode mode, int64_t buffering, bool closefd);

// The stream of a file that is open and allows `activity`. Python code may close it, so it is good
// only until the next call that can run some.
FILE *kiln_io_begin(KilnVm *vm, File *file, Activity activity);
// For a read that came up short. Returns true at the end of the file, and false if a signal cut in
// and it is to be tried again. Raises any other error.
bool kiln_io_at_end(KilnVm *vm, File *file);

void kiln_io_read(KilnVm *vm, File *file, KilnWriter *out, size_t limit);
void kiln_io_write(KilnVm *vm, File *file, const void *data, size_t size);
// Returns the new position.
int64_t kiln_io_seek(KilnVm *vm, File *file, int64_t offset, int64_t whence);

// The next byte of a file that has begun READING, or EOF.
static inline int read_byte(KilnVm *vm, File *file) {
    int byte = getc_unlocked(file->handle->stream);
    while (byte == EOF && !kiln_io_at_end(vm, file))
        byte = getc_unlocked(file->handle->stream);
    return byte;
}

// ---- Text files ---------------------------------------------------------------------------------

typedef struct TextFile TextFile;

#define TEXT_PARAMETERS                                               \
    KILN_STRING_OR("encoding", NULL), KILN_STRING_OR("errors", NULL), \
        KILN_STRING_OR("newline", NULL)

// `options` are the arguments of TEXT_PARAMETERS. The result is of no use until it is attached.
TextFile *kiln_io_text_new(KilnVm *vm, const char *mode, const KilnArg *options);
KilnValue kiln_io_text_attach(KilnVm *vm, TextFile *self, File *file, const KilnArg *options);

#endif
