// Complex numbers as text. Each part is read and written by the type float.
#include "complex_number.h"

#include <math.h>
#include <string.h>

static KilnText text_of(KilnVm *vm, KilnValue str) {
    KilnText text;
    text.data = kiln_to_text(vm, str, &text.size);
    return text;
}

static bool is_one_of(char character, const char *set) {
    return character && strchr(set, character);
}

// ---- Reading ------------------------------------------------------------------------------------

static KilnText stripped(KilnVm *vm, KilnValue str) {
    return text_of(vm, kiln_call_method(vm, str, "strip", 0, NULL));
}

static double read_part(KilnVm *vm, const char *text, size_t size, bool may_be_bare) {
    if (may_be_bare && (!size || (size == 1 && is_one_of(*text, "+-"))))
        return size && *text == '-' ? -1 : 1;
    KilnValue part = kiln_text(vm, text, size);
    if (stripped(vm, part).size != size)
        kiln_raise_value(vm, kiln_value(&kiln_value_error));
    return kiln_to_float(vm, kiln_call(vm, kiln_value(&kiln_float_type), 1, &part));
}

typedef struct Reading {
    KilnValue str;
    Parts parts;
} Reading;

static void read_parts(KilnVm *vm, void *data) {
    Reading *reading = data;
    KilnText text = stripped(vm, reading->str);
    if (text.size > 1 && text.data[0] == '(' && text.data[text.size - 1] == ')')
        text = stripped(vm, kiln_text(vm, text.data + 1, text.size - 2));
    if (!text.size || !is_one_of(text.data[text.size - 1], "jJ")) {
        reading->parts.real = read_part(vm, text.data, text.size, false);
        return;
    }
    size_t sign = text.size - 1;
    while (sign && (!is_one_of(text.data[sign], "+-") || is_one_of(text.data[sign - 1], "eE")))
        sign--;
    reading->parts.real = sign ? read_part(vm, text.data, sign, false) : 0;
    reading->parts.imag = read_part(vm, text.data + sign, text.size - 1 - sign, true);
}

Parts kiln_complex_parse(KilnVm *vm, KilnValue str) {
    Reading reading = {.str = str};
    if (kiln_protect(vm, read_parts, &reading) == KILN_OK)
        return reading.parts;
    if (!kiln_is_instance(kiln_error(vm), &kiln_value_error))
        kiln_raise_value(vm, kiln_error(vm));
    kiln_clear_error(vm);
    kiln_raise(vm, &kiln_value_error, "complex() arg is a malformed string");
}

// ---- Writing ------------------------------------------------------------------------------------

static KilnValue formatted(KilnValue value, KilnWriter *spec) {
    return kiln_call_method(spec->vm, value, "__format__", 1, &(KilnValue){kiln_writer_str(spec)});
}

// `style` is what follows the width in a float's format.
static void write_part(KilnWriter *out, double part, KilnText flags, KilnText style) {
    KilnWriter spec;
    kiln_writer_open(out->vm, &spec);
    kiln_write(&spec, flags.data, flags.size);
    kiln_write(&spec, style.data, style.size);
    bool has_type = style.size && !is_one_of(style.data[style.size - 1], "0123456789,_");
    if (!has_type && memchr(style.data, '.', style.size))
        kiln_write(&spec, "g", 1);
    bool is_plain = !has_type && !memchr(style.data, '.', style.size);
    KilnText text = text_of(out->vm, formatted(kiln_float(out->vm, part), &spec));
    if (is_plain && text.size > 2 && memcmp(text.data + text.size - 2, ".0", 2) == 0)
        text.size -= memchr(flags.data, '#', flags.size) ? 1 : 2;
    kiln_write(out, text.data, text.size);
}

// `flags` are a sign, `z` and `#`, of which any may be missing.
static void write_number(KilnWriter *out, Parts z, KilnText flags, KilnText style) {
    bool has_type = style.size && !is_one_of(style.data[style.size - 1], "0123456789,_");
    bool has_real = has_type || z.real != 0 || signbit(z.real);
    char signed_flags[3] = "+";
    kiln_write(out, "(", has_real && !has_type);
    if (has_real) {
        write_part(out, z.real, flags, style);
        size_t skip = flags.size && is_one_of(*flags.data, "+- ");
        memcpy(signed_flags + 1, flags.data + skip, flags.size - skip);
        flags = (KilnText){signed_flags, flags.size - skip + 1};
    }
    write_part(out, z.imag, flags, style);
    kiln_write(out, "j)", 1 + (has_real && !has_type));
}

void kiln_complex_print(KilnVm *vm, void *object, KilnWriter *out, KilnPrint kind) {
    write_number(out, ((const Complex *)object)->parts, (KilnText){"", 0}, (KilnText){"", 0});
}

// The size of a specification's fill and alignment.
static size_t alignment_size(KilnText spec) {
    size_t fill = 1;
    while (fill < spec.size && (spec.data[fill] & 0xC0) == 0x80)
        fill++;
    return fill < spec.size && is_one_of(spec.data[fill], "<>^=") ? fill + 1
                                                                  : is_one_of(*spec.data, "<>^=");
}

KilnValue kiln_complex_format(KilnVm *vm, void *object, const KilnArg *args) {
    KilnText spec = args[0].as_text;
    if (!spec.size)
        return kiln_str(vm, object);
    const char *end = spec.data + spec.size, *flags = spec.data + alignment_size(spec), *at = flags;
    at += at < end && is_one_of(*at, "+- ");
    at += at < end && *at == 'z';
    at += at < end && *at == '#';
    const char *width = at;
    while (at < end && is_one_of(*at, "0123456789"))
        at++;
    if ((width < at && *width == '0') || (flags - spec.data == 2 && *spec.data == '0'))
        kiln_raise(vm, &kiln_value_error,
                   "Zero padding is not allowed in complex format specifier");
    if (flags > spec.data && flags[-1] == '=')
        kiln_raise(vm, &kiln_value_error,
                   "'=' alignment flag is not allowed in complex format specifier");
    if (at < end && !is_one_of(end[-1], "eEfFgGn0123456789,_"))
        kiln_raise(vm, &kiln_value_error, "Invalid format specifier %R for object of type '%T'",
                   args[0].value, object);

    KilnWriter out, padding;
    kiln_writer_open(vm, &out);
    write_number(&out, ((const Complex *)object)->parts, (KilnText){flags, (size_t)(width - flags)},
                 (KilnText){at, (size_t)(end - at)});
    kiln_writer_open(vm, &padding);
    kiln_write(&padding, spec.data, (size_t)(flags - spec.data));
    kiln_write(&padding, ">", flags == spec.data);
    kiln_write(&padding, width, (size_t)(at - width));
    return formatted(kiln_writer_str(&out), &padding);
}
