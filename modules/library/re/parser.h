// Reading patterns and replacement templates, which share their escapes and their errors.
#ifndef RE_PARSER_H
#define RE_PARSER_H

#include "objects.h"

enum { END_OF_TEXT = -1 };

typedef struct Reader {
    KilnVm *vm;
    KilnValue source;
    const char *start, *at, *end;
    bool is_str;
} Reader;

static inline int re_peek(const Reader *reader) {
    return reader->at < reader->end ? (uint8_t)*reader->at : END_OF_TEXT;
}

static inline bool re_accept(Reader *reader, int wanted) {
    bool found = re_peek(reader) == wanted;
    reader->at += found;
    return found;
}

static inline bool re_is_digit(int character) {
    return character >= '0' && character <= '9';
}

static inline bool re_is_letter(int character) {
    return (character | 0x20) >= 'a' && (character | 0x20) <= 'z';
}

Reader re_reader(KilnVm *vm, const Subject *source);
// Reads a character, of which there must be one.
uint32_t re_take(Reader *reader);
// What has been read since `from`, as a str.
KilnValue re_text_since(const Reader *reader, const char *from);

// Raises re.error, with `detail` for the %S or %R of `format`. `where` may be NULL.
_Noreturn void re_reject(const Reader *reader, const char *where, const char *format,
                         KilnValue detail);
// Likewise, with what has been read since `where` as the detail.
_Noreturn void re_reject_since(const Reader *reader, const char *where, const char *format);

// Reads a name, and the `closer` after it. `noun` is for errors.
KilnValue re_read_name(Reader *reader, char closer, const char *noun);
bool re_is_identifier(KilnVm *vm, KilnValue name);
// The group that a name such as "12" stands for. `where` is the place of the name.
uint32_t re_group_number(const Reader *reader, KilnValue name, const char *where);

// These read what follows a backslash. The first reads nothing, and returns 0, unless that is the
// number of a group.
uint32_t re_read_reference(Reader *reader);
uint32_t re_read_octal(Reader *reader);
// Returns -1 for what is not one of \a, \b, \f, \n, \r, \t, \v and \\.
int re_read_control(Reader *reader);
uint32_t re_read_escaped_character(Reader *reader);
// The bit of \d, \D, \s, \S, \w or \W, or else 0.
unsigned re_read_class(Reader *reader);

// ---- Sets ---------------------------------------------------------------------------------------

// A Set is built at the end of the code: opened, given ranges and classes, and closed.
typedef struct SetBuilder {
    KilnWriter *code;
    size_t start;
    Folding folding;
    bool is_str;
} SetBuilder;

Folding re_folding(unsigned flags);
SetBuilder re_set_open(KilnWriter *code, unsigned flags, bool is_str);
void re_set_add(const SetBuilder *builder, uint32_t first, uint32_t last);
void re_set_close(const SetBuilder *builder, unsigned classes, bool negated);
// Reads what follows a `[`.
void re_parse_set(Reader *reader, KilnWriter *code, unsigned flags);

#endif
