// csv: what the reader and the writer share. Both go by a Dialect, which has been checked and
// cannot change. The Python half keeps the dialects' names, and the classes for rows that are
// dicts.
#ifndef KILN_CSV_MODULE_H
#define KILN_CSV_MODULE_H

#include <kiln/unicode.h>

typedef enum Quoting { QUOTE_MINIMAL, QUOTE_ALL, QUOTE_NONNUMERIC, QUOTE_NONE } Quoting;

enum { NO_CHARACTER = 0x110000 };

typedef struct Dialect {
    KilnObject base;
    KilnValue line_terminator;
    uint32_t delimiter, quote, escape; // the last two may be NO_CHARACTER
    uint8_t quoting;
    bool doubles_quotes, skips_spaces, is_strict;
} Dialect;

extern const KilnType kiln_csv_error, kiln_csv_dialect_type, kiln_csv_reader_type,
    kiln_csv_writer_type;

// The most characters that a field may have when it is read.
int64_t kiln_csv_field_limit(KilnVm *vm);

static inline uint32_t next_character(const char **text) {
    return (uint8_t) * *text < 0x80 ? (uint8_t) * (*text)++ : kiln_read_code_point(text);
}

#endif
