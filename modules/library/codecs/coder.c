// The encodings whose units have a fixed size: UTF-16, UTF-32, and those of one byte.
//
// A Coder converts as far as it can, and deals with the handlers "ignore" and "replace". For any
// other it stops at the first fault, and the Python half takes it from there.
#include <kiln/unicode.h>

#include <string.h>

KILN_SYMBOLS(_encode_by_codec, _decode_by_codec);

enum {
    BYTE_ORDER_MARK = 0xFEFF,
    REPLACEMENT = 0xFFFD,
    UNDEFINED = 0xFFFE,
    // After a fault so much is taken at a time, lest each of many faults make room for all the
    // rest.
    PIECE = 512,
    // ASCII is taken so many characters at a time, in loops that a compiler can make vectors of.
    BLOCK = 16,
    STRETCH = 64,
};

typedef struct Coder {
    KilnObject base;
    uint8_t unit; // in bytes
    bool is_big_endian, has_mark;
    uint16_t upper[128]; // if the unit is a byte: the characters of those beyond ASCII
} Coder;

// A conversion under way. If it stops at a fault, that is the next `bad` characters or bytes.
typedef struct Run {
    const Coder *coder;
    const uint8_t *at, *end;
    bool is_big_endian;
    size_t bad;
    const char *reason;
    KilnWriter out;
} Run;

static const char unmapped[] = "character maps to <undefined>",
                  half_a_pair[] = "unexpected end of data";

static bool is_surrogate(uint32_t code) {
    return code >> 11 == 0xD800 >> 11;
}

static void fault(Run *run, size_t bad, const char *reason) {
    run->bad = bad;
    run->reason = reason;
}

// How far up a byte lies in a unit that is read from memory, as this CPU does it.
static unsigned ascii_shift(const Run *run) {
    bool is_native = run->is_big_endian == (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__);
    return is_native ? 0 : 8 * (run->coder->unit - 1U);
}

// ---- Encoding -----------------------------------------------------------------------------------

// kiln_read_code_point(), without the cost of a call.
static inline uint32_t read_character(const uint8_t **text) {
    const uint8_t *at = *text;
    if (at[0] < 0x80)
        return *(*text)++;
    if (at[0] < 0xE0) {
        *text += 2;
        return (at[0] & 0x1FU) << 6 | (at[1] & 0x3F);
    }
    uint32_t middle = (at[1] & 0x3FU) << 6 | (at[2] & 0x3F);
    *text += at[0] < 0xF0 ? 3 : 4;
    return at[0] < 0xF0 ? (at[0] & 0xFU) << 12 | middle
                        : (at[0] & 7U) << 18 | middle << 6 | (at[3] & 0x3F);
}

// `low` is the place of the low byte in a pair: 0, or 1 if the high one comes first.
static inline uint8_t *put_pair(uint8_t *to, uint32_t pair, size_t low) {
    to[low] = (uint8_t)pair;
    to[low ^ 1] = (uint8_t)(pair >> 8);
    return to + 2;
}

static uint8_t *widen_ascii(Run *run, uint8_t *to) {
    size_t unit = run->coder->unit;
    unsigned shift = ascii_shift(run);
    const uint8_t *at = run->at, *end = run->end;
    for (; end - at >= BLOCK; at += BLOCK, to += BLOCK * unit) {
        uint64_t words[BLOCK / 8];
        memcpy(words, at, BLOCK);
        if ((words[0] | words[1]) & UINT64_C(0x8080808080808080))
            break;
        if (unit == 2) {
            uint16_t units[BLOCK];
            for (size_t i = 0; i < BLOCK; i++)
                units[i] = (uint16_t)(at[i] * (uint16_t)(1U << shift));
            memcpy(to, units, sizeof units);
        } else {
            uint32_t units[BLOCK];
            for (size_t i = 0; i < BLOCK; i++)
                units[i] = (uint32_t)at[i] << shift;
            memcpy(to, units, sizeof units);
        }
    }
    run->at = at;
    return to;
}

// It goes one stretch at most, after which the text may be plain again.
static uint8_t *encode_wide(Run *run, uint8_t *to) {
    to = widen_ascii(run, to);
    const uint8_t *at = run->at, *end = run->end - at > STRETCH ? at + STRETCH : run->end;
    size_t low = run->is_big_endian;
    bool is_32 = run->coder->unit == 4;
    while (at < end) {
        uint32_t code = read_character(&at);
        if (is_surrogate(code)) {
            at -= 3;
            fault(run, 1, "surrogates not allowed");
            break;
        }
        if (is_32)
            to = put_pair(put_pair(to, low ? code >> 16 : code, low), low ? code : code >> 16, low);
        else if (code > 0xFFFF)
            to = put_pair(put_pair(to, 0xD7C0 + (code >> 10), low), 0xDC00 | (code & 0x3FF), low);
        else
            to = put_pair(to, code, low);
    }
    run->at = at;
    return to;
}

// Or -1 if it has none.
static int byte_of(const Coder *coder, uint32_t code) {
    if (code < 128 || (code < 256 && coder->upper[code - 128] == code))
        return (int)code;
    for (int i = 0; i < 128 && code != UNDEFINED; i++)
        if (coder->upper[i] == code)
            return 128 + i;
    return -1;
}

static uint8_t *encode_bytes(Run *run, uint8_t *to) {
    const uint8_t *at = run->at, *end = run->end;
    for (const uint8_t *next = at; next < end; at = next) {
        int byte = *next < 128 ? *next++ : byte_of(run->coder, read_character(&next));
        if (byte < 0) {
            fault(run, 1, unmapped);
            while (next < end && byte_of(run->coder, read_character(&next)) < 0)
                run->bad++;
            break;
        }
        *to++ = (uint8_t)byte;
    }
    run->at = at;
    return to;
}

static void encode_some(Run *run) {
    size_t unit = run->coder->unit, size = (size_t)(run->end - run->at);
    uint8_t *to = (uint8_t *)kiln_write_reserve(&run->out, size * unit);
    run->reason = NULL;
    while (run->at < run->end && !run->reason)
        to = (unit == 1 ? encode_bytes : encode_wide)(run, to);
    run->out.size = (size_t)(to - (uint8_t *)run->out.data);
}

// Encodes a little text in the midst of the run.
static void encode_aside(Run *run, const char *text) {
    const uint8_t *at = run->at, *end = run->end;
    run->at = (const uint8_t *)text;
    run->end = run->at + strlen(text);
    encode_some(run);
    run->at = at;
    run->end = end;
}

static void encode(Run *run, const char *errors) {
    bool replaces = strcmp(errors, "replace") == 0;
    for (encode_some(run); run->reason && (replaces || strcmp(errors, "ignore") == 0);
         encode_some(run)) {
        for (size_t left = run->bad; left; left--) {
            read_character(&run->at);
            encode_aside(run, replaces ? "?" : "");
        }
    }
}

// ---- Decoding -----------------------------------------------------------------------------------

// kiln_write_code_point(), where there is known to be room.
static inline uint8_t *put_character(uint8_t *to, uint32_t code) {
    if (code < 0x80) {
        *to++ = (uint8_t)code;
        return to;
    }
    if (code < 0x800) {
        *to++ = (uint8_t)(0xC0 | code >> 6);
    } else {
        if (code > 0xFFFF)
            *to++ = (uint8_t)(0xF0 | code >> 18);
        *to++ = (uint8_t)(code > 0xFFFF ? 0x80 | (code >> 12 & 0x3F) : 0xE0 | code >> 12);
        *to++ = (uint8_t)(0x80 | (code >> 6 & 0x3F));
    }
    *to++ = (uint8_t)(0x80 | (code & 0x3F));
    return to;
}

static inline uint32_t pair_at(const uint8_t *at, size_t low) {
    return at[low] | (uint32_t)at[low ^ 1] << 8;
}

static uint32_t quad_at(const uint8_t *at, size_t low) {
    return pair_at(at + 2 * low, low) | pair_at(at + 2 - 2 * low, low) << 16;
}

static uint8_t *narrow_ascii(Run *run, uint8_t *to) {
    size_t unit = run->coder->unit;
    unsigned shift = ascii_shift(run);
    const uint8_t *at = run->at, *end = run->end;
    if ((size_t)(end - at) > PIECE * unit)
        end = at + PIECE * unit;
    for (; (size_t)(end - at) >= BLOCK * unit; at += BLOCK * unit, to += BLOCK) {
        uint8_t bytes[BLOCK];
        uint32_t all = 0;
        if (unit == 2) {
            uint16_t units[BLOCK], bits = 0;
            memcpy(units, at, sizeof units);
            for (size_t i = 0; i < BLOCK; i++) {
                bits |= units[i];
                bytes[i] = (uint8_t)(units[i] | units[i] >> 8);
            }
            all = bits;
        } else {
            uint32_t units[BLOCK];
            memcpy(units, at, sizeof units);
            for (size_t i = 0; i < BLOCK; i++) {
                all |= units[i];
                bytes[i] = (uint8_t)(units[i] >> shift);
            }
        }
        if (all & ~(0x7FU << shift))
            break;
        memcpy(to, bytes, BLOCK);
    }
    run->at = at;
    return to;
}

// These two go one stretch at most, as encode_wide() does.
static uint8_t *decode_16(Run *run, uint8_t *to) {
    to = narrow_ascii(run, to);
    const uint8_t *at = run->at, *end = run->end;
    for (size_t low = run->is_big_endian, left = STRETCH; end - at >= 2 && left--; at += 2) {
        uint32_t code = pair_at(at, low);
        if (is_surrogate(code)) {
            if (code >= 0xDC00)
                fault(run, 2, "illegal encoding");
            else if (end - at < 4)
                fault(run, (size_t)(end - at), half_a_pair);
            else if (pair_at(at + 2, low) >> 10 != 0xDC00 >> 10)
                fault(run, 2, "illegal UTF-16 surrogate");
            if (run->reason)
                break;
            at += 2;
            code = 0x10000 + ((code & 0x3FF) << 10 | (pair_at(at, low) & 0x3FF));
        }
        to = put_character(to, code);
    }
    run->at = at;
    return to;
}

static uint8_t *decode_32(Run *run, uint8_t *to) {
    to = narrow_ascii(run, to);
    const uint8_t *at = run->at, *end = run->end;
    for (size_t low = run->is_big_endian, left = STRETCH; end - at >= 4 && left--; at += 4) {
        uint32_t code = quad_at(at, low);
        if (is_surrogate(code) || code > 0x10FFFF) {
            fault(run, 4,
                  code > 0x10FFFF ? "code point not in range(0x110000)"
                                  : "code point in surrogate code point range(0xd800, 0xe000)");
            break;
        }
        to = put_character(to, code);
    }
    run->at = at;
    return to;
}

static uint8_t *decode_bytes(Run *run, uint8_t *to) {
    const uint8_t *at = run->at, *end = run->end;
    for (const uint16_t *upper = run->coder->upper; at < end; at++) {
        if (*at < 128) {
            *to++ = *at;
        } else if (upper[*at - 128] != UNDEFINED) {
            to = put_character(to, upper[*at - 128]);
        } else {
            fault(run, 1, unmapped);
            break;
        }
    }
    run->at = at;
    return to;
}

static void decode_some(Run *run) {
    size_t unit = run->coder->unit, units = (size_t)(run->end - run->at) / unit;
    // Of wide units it takes a piece of ASCII at most, and then a stretch of anything.
    size_t room = unit == 1 ? 3 * units : units < PIECE ? 4 * units : PIECE + 4 * STRETCH;
    uint8_t *to = (uint8_t *)kiln_write_reserve(&run->out, room);
    run->out.size += (size_t)((unit == 1   ? decode_bytes
                               : unit == 2 ? decode_16
                                           : decode_32)(run, to) -
                              to);
}

// Unless it `is_final`, what is cut short at the end is left, and is no fault.
static void decode(Run *run, const char *errors, bool is_final) {
    size_t unit = run->coder->unit;
    bool replaces = strcmp(errors, "replace") == 0, ignores = strcmp(errors, "ignore") == 0;
    if ((size_t)(run->end - run->at) > PIECE * unit) // so that ASCII is not moved as it grows
        kiln_write_reserve(&run->out, (size_t)(run->end - run->at) / unit + 4 * PIECE);
    for (;; run->at += run->bad) {
        run->reason = NULL;
        while ((size_t)(run->end - run->at) >= unit && !run->reason)
            decode_some(run);
        size_t left = (size_t)(run->end - run->at);
        if (left && !run->reason)
            fault(run, left, "truncated data");
        if (!is_final && (left < unit || run->reason == half_a_pair))
            run->reason = NULL;
        if (!run->reason || !(replaces || ignores))
            return;
        if (replaces)
            kiln_write_code_point(&run->out, REPLACEMENT);
    }
}

// ---- For the Python half ------------------------------------------------------------------------

static void start(KilnVm *vm, Run *run, const Coder *coder, const void *data, size_t size) {
    *run = (Run){.coder = coder, .at = data, .is_big_endian = coder->is_big_endian};
    run->end = run->at + size;
    kiln_writer_open(vm, &run->out);
}

// (what it made, where it stopped), and for a fault also (where that ends, what is wrong).
static KilnValue outcome(KilnVm *vm, const Run *run, KilnValue made, size_t stop) {
    const KilnValue items[] = {made, kiln_unsigned(vm, stop), kiln_unsigned(vm, stop + run->bad),
                               run->reason ? kiln_string(vm, run->reason) : NULL};
    return kiln_tuple(vm, run->reason ? 4 : 2, items);
}

static size_t checked_start(KilnVm *vm, int64_t index, size_t length) {
    if ((uint64_t)index > length)
        kiln_raise(vm, &kiln_index_error, "position out of range");
    return (size_t)index;
}

static KilnValue encode_from(KilnVm *vm, void *coder, const KilnArg *args) {
    KilnValue text = args[0].value;
    if (kiln_type_of(text) != &kiln_str_type)
        kiln_raise(vm, &kiln_type_error, "expected an exact str, not %T", text);
    size_t length = kiln_length(vm, text), first = checked_start(vm, args[1].as_int, length);
    size_t offset = kiln_str_offset(vm, text, first), end = args[0].as_text.size;
    if (first && length - first > PIECE)
        end = kiln_str_offset(vm, text, first + PIECE);
    Run run;
    start(vm, &run, coder, args[0].as_text.data + offset, end - offset);
    encode(&run, args[2].as_string);
    offset = (size_t)((const char *)run.at - args[0].as_text.data);
    size_t stop = offset == args[0].as_text.size ? length : kiln_str_index(vm, text, offset);
    return outcome(vm, &run, kiln_writer_bytes(&run.out), stop);
}

static KilnValue decode_from(KilnVm *vm, void *coder, const KilnArg *args) {
    const uint8_t *data = args[0].as_buffer.data;
    size_t size = args[0].as_buffer.size, first = checked_start(vm, args[1].as_int, size);
    bool is_piece = first > ((const Coder *)coder)->unit && size - first > PIECE;
    Run run;
    start(vm, &run, coder, data + first, is_piece ? PIECE : size - first);
    decode(&run, args[2].as_string, args[3].as_bool && !is_piece);
    return outcome(vm, &run, kiln_writer_str(&run.out), (size_t)(run.at - data));
}

static KilnValue make_coder(KilnVm *vm, void *object, const KilnArg *args) {
    Coder *coder = object;
    if (args[0].as_int != 1 && args[0].as_int != 2 && args[0].as_int != 4)
        kiln_raise(vm, &kiln_value_error, "a unit has 1, 2 or 4 bytes");
    coder->unit = (uint8_t)args[0].as_int;
    coder->is_big_endian = args[1].as_bool;
    coder->has_mark = args[2].as_bool && coder->unit > 1;
    const char *upper = args[3].as_string;
    for (size_t i = 0; i < 128; i++)
        coder->upper[i] = *upper ? (uint16_t)kiln_read_code_point(&upper) : UNDEFINED;
    return object;
}

static KILN_TYPE(coder_type, "codecs._Coder", Coder, .sealed = true,
                 .make_new = KILN_NATIVE(make_coder, KILN_INT("unit"),
                                         KILN_BOOL_OR("is_big_endian", false),
                                         KILN_BOOL_OR("has_mark", false),
                                         KILN_STRING_OR("upper", "")),
                 .members = KILN_MEMBERS(KILN_METHOD("encode_from", encode_from, KILN_TEXT("text"),
                                                     KILN_INT("start"), KILN_STRING("errors")),
                                         KILN_METHOD("decode_from", decode_from, KILN_BYTES("data"),
                                                     KILN_INT("start"), KILN_STRING("errors"),
                                                     KILN_BOOL("final"))));

// ---- For str.encode() and bytes.decode() --------------------------------------------------------

typedef struct Codecs {
    KilnValue coders; // a dict of those that have been used, by the name that was given
} Codecs;

static const Coder *coder_named(KilnVm *vm, const Codecs *codecs, KilnValue name) {
    KilnValue coder = kiln_is_instance(codecs->coders, &kiln_dict_type)
                          ? kiln_dict_get(vm, codecs->coders, name)
                          : NULL;
    return kiln_is_instance(coder, &coder_type) ? (const Coder *)kiln_hold(vm, coder) : NULL;
}

static KilnValue by_codec(KilnVm *vm, KilnValue function, const KilnArg *args) {
    return kiln_call(vm, kiln_load_attr(vm, kiln_import(vm, "codecs"), function), 3,
                     (KilnValue[]){args[0].value, args[1].value, args[2].value});
}

static KilnValue encode_whole(KilnVm *vm, void *state, const KilnArg *args) {
    const Coder *coder = coder_named(vm, state, args[1].value);
    if (coder) {
        Run run;
        start(vm, &run, coder, args[0].as_text.data, args[0].as_text.size);
        encode_aside(&run, coder->has_mark ? "\xEF\xBB\xBF" : "");
        encode(&run, args[2].as_string);
        if (!run.reason)
            return kiln_writer_bytes(&run.out);
    }
    return by_codec(vm, KILN_SYM(_encode_by_codec), args);
}

static void read_mark(Run *run) {
    size_t unit = run->coder->unit;
    for (size_t low = 0; low < 2 && (size_t)(run->end - run->at) >= unit; low++) {
        if ((unit == 2 ? pair_at(run->at, low) : quad_at(run->at, low)) == BYTE_ORDER_MARK) {
            run->is_big_endian = low;
            run->at += unit;
            return;
        }
    }
}

static KilnValue decode_whole(KilnVm *vm, void *state, const KilnArg *args) {
    const Coder *coder = coder_named(vm, state, args[1].value);
    if (coder) {
        Run run;
        start(vm, &run, coder, args[0].as_buffer.data, args[0].as_buffer.size);
        if (coder->has_mark)
            read_mark(&run);
        decode(&run, args[2].as_string, true);
        if (!run.reason)
            return kiln_writer_str(&run.out);
    }
    return by_codec(vm, KILN_SYM(_decode_by_codec), args);
}

KILN_MODULE(codecs, .state_size = sizeof(Codecs),
            .members = KILN_MEMBERS(KILN_CLASS(coder_type), KILN_FIELD("_coders", Codecs, coders),
                                    KILN_FUNCTION("_encode", encode_whole, KILN_TEXT("text"),
                                                  KILN_ANY("encoding"), KILN_STRING("errors")),
                                    KILN_FUNCTION("_decode", decode_whole, KILN_BYTES("data"),
                                                  KILN_ANY("encoding"), KILN_STRING("errors"))));
