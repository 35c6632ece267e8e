// What the files of `io` share.
//
// IOBase (io.c) gives every stream the methods that follow from its others. FileIO (file.c) is a
// binary file over stdio, which does the buffering. TextIOWrapper (text.c) decodes one, and holds
// no text of its own, so its position is always the file's. BytesIO and StringIO are in memory.c.
#ifndef KILN_IO_STREAMS_H
#define KILN_IO_STREAMS_H

#define _POSIX_C_SOURCE 200809L
#ifndef _FILE_OFFSET_BITS
#define _FILE_OFFSET_BITS 64
#endif

#include <kiln/module.h>

#include <stdio.h>

extern const KilnModule kiln_module_io;
extern const KilnType kiln_io_base_type, kiln_io_file_type, kiln_io_text_type, kiln_io_bytes_type,
    kiln_io_string_type, kiln_io_unsupported;

// ---- All streams --------------------------------------------------------------------------------

#define NO_LIMIT SIZE_MAX

// The `size` of read() and its kin: None, a negative number or none at all is NO_LIMIT.
size_t kiln_io_limit(KilnVm *vm, KilnValue size);

_Noreturn void kiln_io_raise_closed(KilnVm *vm);

// What `newline=` asks for.
typedef enum {
    NEWLINE_TRANSLATE, // None: any ending is read as "\n"
    NEWLINE_ANY,       // "": any ending ends a line, and is left as it is
    NEWLINE_LF,        // only this ending ends a line, and "\n" is written as it
    NEWLINE_CR,
    NEWLINE_CRLF,
} Newline;

Newline kiln_io_newline(KilnVm *vm, const char *argument);
// Turns each "\r\n" and "\r" into "\n", in place. Returns the new size.
size_t kiln_io_translate_newlines(char *text, size_t size);
// `text` as it is written under `newline`.
KilnValue kiln_io_expand_newlines(KilnVm *vm, KilnValue text, Newline newline);

static inline void write_byte(KilnWriter *out, int byte) {
    *kiln_write_reserve(out, 1) = (char)byte;
    out->size++;
}

static inline bool is_continuation(int byte) {
    return (byte & 0xC0) == 0x80;
}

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
KilnValue kiln_io_text_attach(KilnVm *vm, TextFile *self, File *file);

#endif
