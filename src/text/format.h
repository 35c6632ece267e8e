// The format language, which format(), f-strings, str.format() and `%` share.
#ifndef KILN_FORMAT_H
#define KILN_FORMAT_H

#include "object/object.h"

// [[fill]align][sign][z][#][0][width][grouping][.precision][type]. What is left out is 0.
typedef struct FormatSpec {
    uint32_t fill; // a space, or '0' after the `0` flag, unless it is given
    char align;    // one of <>^= ; the `0` flag leaves it to the type
    char sign;     // one of +- and space
    char grouping; // one of ,_
    char type;
    bool zero, alternate, no_negative_zero;
    size_t width;
    int32_t precision; // -1 when it is left out
} FormatSpec;

// Parses the spec that is to format `value`, or raises ValueError.
FormatSpec kn_format_parse(KilnVm *vm, const Str *text, KilnValue value);

// Pads what has been written since `start`, which is `length` code points, to the spec's width.
// `align` is used if the spec has none. For '=', the fill goes after the first `prefix` bytes.
void kn_format_pad(KilnWriter *out, const FormatSpec *spec, char align, size_t start, size_t length,
                   size_t prefix);

// Write any int, or a float, by a spec.
void kn_format_int(KilnWriter *out, KilnValue value, const FormatSpec *spec);
void kn_format_float(KilnWriter *out, double number, const FormatSpec *spec);

// Writes format(value, spec). `spec` may be NULL for "".
void kn_format(KilnWriter *out, KilnValue value, const Str *spec);
// Likewise, but returns what `__format__` does, which may be of a subclass of str.
const Str *kn_format_str(KilnVm *vm, KilnValue value, const Str *spec);

// str(), repr() or ascii(), by the letter that follows `!`.
const Str *kn_convert(KilnVm *vm, KilnValue value, char conversion);

#endif
