// The small parts of patterns and templates: characters, escapes and names.
#include "parser.h"

#include <string.h>

enum { MOST_GROUPS = INT32_MAX / 2 };

Reader re_reader(KilnVm *vm, const Subject *source) {
    return (Reader){
        vm, source->value, source->data, source->data, source->data + source->size, source->is_str};
}

uint32_t re_take(Reader *reader) {
    return reader->is_str ? kiln_read_code_point(&reader->at) : (uint8_t)*reader->at++;
}

KilnValue re_text_since(const Reader *reader, const char *from) {
    KilnWriter out;
    kiln_writer_open(reader->vm, &out);
    Reader rest = *reader;
    for (rest.at = from; rest.at < reader->at;)
        kiln_write_code_point(&out, re_take(&rest));
    return kiln_writer_str(&out);
}

void re_reject(const Reader *reader, const char *where, const char *format, KilnValue detail) {
    KilnVm *vm = reader->vm;
    KilnWriter out;
    kiln_writer_open(vm, &out);
    kiln_write_format(&out, format, detail);
    size_t offset = where ? (size_t)(where - reader->start) : 0;
    size_t index = reader->is_str ? kiln_str_index(vm, reader->source, offset) : offset;
    KilnValue args[] = {kiln_writer_str(&out), reader->source, kiln_unsigned(vm, index)};
    kiln_raise_value(vm, kiln_call_method(vm, kiln_import(vm, "re"), "error", where ? 3 : 1, args));
}

void re_reject_since(const Reader *reader, const char *where, const char *format) {
    re_reject(reader, where, format, re_text_since(reader, where));
}

// ---- Names --------------------------------------------------------------------------------------

KilnValue re_read_name(Reader *reader, char closer, const char *noun) {
    const char *start = reader->at;
    const char *end = memchr(start, closer, (size_t)(reader->end - start));
    if (end == start || start == reader->end)
        re_reject(reader, start, "missing %S name", kiln_string(reader->vm, noun));
    if (!end)
        re_reject(reader, start, "missing %S, unterminated name",
                  kiln_text(reader->vm, &closer, 1));
    reader->at = end;
    KilnValue name = re_text_since(reader, start);
    reader->at++;
    return name;
}

bool re_is_identifier(KilnVm *vm, KilnValue name) {
    return kiln_call_method(vm, name, "isidentifier", 0, NULL) == KILN_TRUE;
}

uint32_t re_group_number(const Reader *reader, KilnValue name, const char *where) {
    KilnVm *vm = reader->vm;
    if (kiln_call_method(vm, name, "isdecimal", 0, NULL) != KILN_TRUE)
        re_reject(reader, where, "bad character in group name %R", name);
    KilnValue number = kiln_call(vm, kiln_value(&kiln_int_type), 1, &name);
    if (kiln_compare(vm, KILN_GREATER_EQUAL, number, kiln_int(vm, MOST_GROUPS)))
        re_reject(reader, where, "invalid group reference %S", number);
    return (uint32_t)kiln_to_int(vm, number);
}

// ---- Escapes ------------------------------------------------------------------------------------

static unsigned digit_value(int character) {
    if (re_is_digit(character))
        return (unsigned)character - '0';
    return re_is_letter(character) ? (unsigned)(character | 0x20) - 'a' + 10 : UINT8_MAX;
}

static uint32_t read_digits(Reader *reader, unsigned base, unsigned most) {
    uint32_t number = 0;
    for (; most && digit_value(re_peek(reader)) < base; most--)
        number = number * base + digit_value(*reader->at++);
    return number;
}

uint32_t re_read_reference(Reader *reader) {
    Reader octal = *reader;
    read_digits(&octal, 8, 3);
    return re_peek(reader) == '0' || octal.at == reader->at + 3 ? 0 : read_digits(reader, 10, 2);
}

uint32_t re_read_octal(Reader *reader) {
    const char *backslash = reader->at - 1;
    uint32_t number = read_digits(reader, 8, 3);
    if (number > 0377)
        re_reject_since(reader, backslash, "octal escape value %S outside of range 0-0o377");
    return number;
}

int re_read_control(Reader *reader) {
    static const char letters[] = "abfnrtv\\", meanings[] = "\a\b\f\n\r\t\v\\";
    if (reader->at == reader->end)
        re_reject(reader, reader->at - 1, "bad escape (end of pattern)", NULL);
    const char *letter = memchr(letters, *reader->at, sizeof letters - 1);
    reader->at += letter != NULL;
    return letter ? meanings[letter - letters] : -1;
}

static uint32_t read_hexadecimal(Reader *reader, unsigned count) {
    const char *backslash = reader->at - 2;
    uint32_t number = read_digits(reader, 16, count);
    if (reader->at != backslash + 2 + count)
        re_reject_since(reader, backslash, "incomplete escape %S");
    if (number > 0x10FFFF)
        re_reject_since(reader, backslash, "bad escape %S");
    return number;
}

static uint32_t read_named(Reader *reader) {
    const char *backslash = reader->at - 2;
    if (!re_accept(reader, '{'))
        re_reject(reader, reader->at, "missing {", NULL);
    KilnValue name = re_read_name(reader, '}', "character");
    int32_t found = kiln_character_named(reader->vm, name);
    if (found < 0)
        re_reject(reader, backslash, "undefined character name %R", name);
    return (uint32_t)found;
}

uint32_t re_read_escaped_character(Reader *reader) {
    const char *backslash = reader->at - 1;
    int control = re_read_control(reader);
    if (control >= 0)
        return (uint32_t)control;
    if (digit_value(re_peek(reader)) < 8)
        return re_read_octal(reader);
    uint32_t character = re_take(reader);
    if (character == 'x' || (reader->is_str && (character | 0x20) == 'u'))
        return read_hexadecimal(reader, character == 'x' ? 2 : character == 'u' ? 4 : 8);
    if (character == 'N' && reader->is_str)
        return read_named(reader);
    if (digit_value((int)character) != UINT8_MAX)
        re_reject_since(reader, backslash, "bad escape %S");
    return character;
}

unsigned re_read_class(Reader *reader) {
    static const char letters[] = "dDsSwW";
    const char *letter = memchr(letters, re_peek(reader), sizeof letters - 1);
    reader->at += letter != NULL;
    return letter ? 1U << (letter - letters) : 0;
}
