// str() and repr() of str, bytes and bytearray, and ascii() of anything.
#include "text/format.h"
#include "text/text_methods.h"
#include "text/unicode.h"

void kn_write_escape(KilnWriter *out, uint32_t character) {
    kiln_write_format(out,
                      character < 0x100     ? "\\x%02x"
                      : character < 0x10000 ? "\\u%04x"
                                            : "\\U%08x",
                      (unsigned)character);
}

static void write_quoted(KilnWriter *out, Text rest) {
    size_t size = kn_text_size(&rest);
    char quote = memchr(rest.start, '\'', size) && !memchr(rest.start, '"', size) ? '"' : '\'';
    // A bytearray escapes an apostrophe whichever its quotes are.
    uint32_t escaped_quote = rest.kind == TEXT_BYTEARRAY ? '\'' : (uint8_t)quote;
    if (rest.kind != TEXT_STR)
        kn_write_byte(out, 'b');
    kn_write_byte(out, quote);
    while (!kn_text_is_empty(&rest)) {
        uint32_t character = kn_text_take_first(&rest);
        if (character == '\\' || character == escaped_quote)
            kn_write_byte(out, '\\');
        if (character >= ' ' && character < 0x7F)
            kn_write_byte(out, (char)character);
        else if (character == '\n' || character == '\r' || character == '\t')
            kn_write_string(out, character == '\n' ? "\\n" : character == '\r' ? "\\r" : "\\t");
        else if (rest.kind == TEXT_STR && kn_is_shown(out->vm, character))
            kiln_write_code_point(out, character);
        else
            kn_write_escape(out, character);
    }
    kn_write_byte(out, quote);
}

void kn_text_print(KilnVm *vm, void *object, KilnWriter *out, KilnPrint kind) {
    Text text = kn_text_of(vm, object);
    if (text.kind == TEXT_STR && kind == KILN_PRINT_STR) {
        kn_write_str(out, object);
        return;
    }
    if (text.kind == TEXT_BYTEARRAY)
        kiln_write_format(out, "%T(", text.object);
    write_quoted(out, text);
    if (text.kind == TEXT_BYTEARRAY)
        kn_write_byte(out, ')');
}

const Str *kn_convert(KilnVm *vm, KilnValue value, char conversion) {
    const Str *str = kn_to_str(vm, value, conversion == 's' ? KILN_PRINT_STR : KILN_PRINT_REPR);
    if (conversion != 'a' || str->size == str->length)
        return str;
    const Str *escaped = kn_as_str(kn_encode(vm, TEXT_BYTES, str, "ascii", "backslashreplace"));
    return kn_str_new(vm, escaped->text, escaped->size);
}
