// What the files of `io` share.
//
// IOBase (io.c) gives every stream the methods that follow from its others. FileIO (file.c) is a
// binary file over stdio, which does the buffering. TextIOWrapper (text.c) decodes one, and holds
// no text of its own, so its position is always the file's. BytesIO and StringIO are in memory.c.
// The module io_layers wraps any other stream, and serves the encodings that text.c does not.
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
    kiln_io_string_type, kiln_io_unsupported, kiln_io_binary_base_type, kiln_io_text_base_type;

KilnValue kiln_io_layer(KilnVm *vm, void *state, const KilnArg *args);

// What `io` has on every board.
#define PORTABLE_MEMBERS                                                                   \
    KILN_CLASS(kiln_io_binary_base_type), KILN_CLASS(kiln_io_text_base_type),              \
        KILN_FUNCTION("__getattr__", kiln_io_layer, KILN_ANY("name")),                     \
        KILN_CLASS(kiln_io_base_type), KILN_CLASS(kiln_io_bytes_type),                     \
        KILN_CLASS(kiln_io_string_type), KILN_CLASS(kiln_io_unsupported),                  \
        KILN_CONSTANT("DEFAULT_BUFFER_SIZE", BUFSIZ), KILN_CONSTANT("SEEK_SET", SEEK_SET), \
        KILN_CONSTANT("SEEK_CUR", SEEK_CUR), KILN_CONSTANT("SEEK_END", SEEK_END)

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

#endif
