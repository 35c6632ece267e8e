// The encodings of a TextIOWrapper. Those that `str` knows need no module.
#include "text.h"

#include <string.h>

static const char byte_order_mark[] = {'\xEF', '\xBB', '\xBF'};
enum { MARK_SIZE = sizeof byte_order_mark, BEFORE_MARK = 1 };

// ---- Choosing -----------------------------------------------------------------------------------

// Letter case and separators do not count.
static bool spells(const char *given, const char *name) {
    for (; *given; given++) {
        int letter = *given >= 'A' && *given <= 'Z' ? *given - 'A' + 'a' : *given;
        if (!strchr("-_ ", letter) && letter != *name++)
            return false;
    }
    return *name == '\0';
}

static Coding coding_named(const char *name) {
    static const struct {
        char name[9];
        uint8_t coding;
    } known[] = {{"utf8", CODING_UTF8},           {"locale", CODING_UTF8},
                 {"utf8sig", CODING_UTF8_MARKED}, {"ascii", CODING_SINGLE_BYTES},
                 {"latin1", CODING_SINGLE_BYTES}, {"iso88591", CODING_SINGLE_BYTES}};
    for (size_t i = 0; i < sizeof known / sizeof *known; i++)
        if (spells(name, known[i].name))
            return known[i].coding;
    return CODING_OTHER;
}

Coding kiln_io_check_encoding(KilnVm *vm, KilnValue encoding) {
    Coding coding = coding_named(kiln_to_string(vm, encoding));
    if (coding == CODING_OTHER)
        kiln_call_method(vm, kiln_string(vm, ""), "encode", 1, &encoding);
    return coding;
}

static Decoded state_of(KilnVm *vm, KilnValue decoder) {
    KilnValue state = kiln_call_method(vm, decoder, "getstate", 0, NULL);
    if (!kiln_is_instance(state, &kiln_tuple_type) || kiln_items(vm, state).count != 2)
        kiln_raise(vm, &kiln_type_error, "illegal decoder state");
    const KilnValue *parts = kiln_items(vm, state).items;
    return (Decoded){.flags = (uint64_t)kiln_to_int(vm, parts[1]),
                     .undecoded = kiln_to_buffer(vm, parts[0], false).size};
}

void kiln_io_set_coding(KilnVm *vm, Text *self, KilnValue encoding, KilnValue errors) {
    Coding coding = kiln_io_check_encoding(vm, encoding);
    if (strcmp(kiln_to_string(vm, encoding), "locale") == 0)
        encoding = kiln_string(vm, "UTF-8");
    uint64_t flags = coding == CODING_UTF8_MARKED ? BEFORE_MARK : 0;
    KilnValue encoder = NULL, decoder = NULL;
    if (coding == CODING_OTHER) {
        KilnValue codec = kiln_call_method(vm, kiln_import(vm, "codecs"), "lookup", 1, &encoding);
        if (self->can_write)
            encoder = kiln_call_method(vm, codec, "incrementalencoder", 1, &errors);
        if (self->can_read) {
            decoder = kiln_call_method(vm, codec, "incrementaldecoder", 1, &errors);
            flags = state_of(vm, decoder).flags;
        }
    }
    self->encoding = encoding;
    self->errors = errors;
    self->coding = coding;
    self->encoder = encoder;
    self->decoder = decoder;
    kiln_barrier(vm, encoding);
    kiln_barrier(vm, errors);
    kiln_barrier(vm, encoder);
    kiln_barrier(vm, decoder);
    self->first_flags = flags;
    self->owes_mark = coding == CODING_UTF8_MARKED;
}

static KilnValue convert(KilnVm *vm, const Text *self, KilnValue value, const char *method) {
    KilnValue how[] = {self->coding == CODING_SINGLE_BYTES ? kiln_hold(vm, self->encoding)
                                                           : kiln_string(vm, "utf-8"),
                       kiln_hold(vm, self->errors)};
    return kiln_call_method(vm, value, method, 2, how);
}

// ---- Encoding -----------------------------------------------------------------------------------

void kiln_io_place_encoder(KilnVm *vm, Text *self, bool at_start) {
    self->owes_mark = at_start && self->coding == CODING_UTF8_MARKED;
    KilnValue zero = kiln_int(vm, 0);
    if (self->encoder)
        kiln_call_method(vm, kiln_hold(vm, self->encoder), at_start ? "reset" : "setstate",
                         !at_start, &zero);
}

KilnText kiln_io_encode(KilnVm *vm, Text *self, KilnValue str) {
    if (self->owes_mark)
        str = kiln_operate(vm, KILN_ADD, kiln_text(vm, byte_order_mark, MARK_SIZE), str);
    KilnText text;
    text.data = kiln_to_text(vm, str, &text.size);
    // A str is UTF-8 already, but for lone surrogates, which start with this byte.
    if (self->coding > CODING_UTF8_MARKED || memchr(text.data, 0xED, text.size)) {
        KilnValue bytes =
            self->encoder ? kiln_call_method(vm, kiln_hold(vm, self->encoder), "encode", 1, &str)
                          : convert(vm, self, str, "encode");
        if (!kiln_is_instance(bytes, &kiln_bytes_type))
            kiln_raise(vm, &kiln_type_error, "encoder should return a bytes object, not '%T'",
                       bytes);
        KilnBuffer encoded = kiln_to_buffer(vm, bytes, false);
        text = (KilnText){encoded.data, encoded.size};
    }
    self->owes_mark = false;
    return text;
}

// ---- Decoding -----------------------------------------------------------------------------------

// The size of a UTF-8 sequence that the end of the input has cut short, or 0.
static size_t unfinished_size(KilnText input) {
    for (size_t size = 1; size <= 3 && size <= input.size; size++) {
        uint8_t byte = (uint8_t)input.data[input.size - size];
        if (!is_continuation(byte))
            return byte >= 0xC2 && byte <= 0xF4 && size < 2U + (byte >= 0xE0) + (byte >= 0xF0)
                       ? size
                       : 0;
    }
    return 0;
}

static Decoded decode_by_codec(KilnVm *vm, KilnValue decoder, uint64_t flags, KilnText input,
                               bool is_last) {
    KilnValue state =
        kiln_tuple(vm, 2, (KilnValue[]){kiln_bytes(vm, "", 0), kiln_int(vm, (int64_t)flags)});
    kiln_call_method(vm, decoder, "setstate", 1, &state);
    KilnValue args[] = {kiln_bytes(vm, input.data, input.size), kiln_bool(is_last)};
    KilnValue str = kiln_call_method(vm, decoder, "decode", 2, args);
    if (!kiln_is_instance(str, &kiln_str_type))
        kiln_raise(vm, &kiln_type_error, "decoder should return a string result, not '%T'", str);
    Decoded result = state_of(vm, decoder);
    result.str = str;
    result.undecoded = smaller(result.undecoded, input.size);
    return result;
}

Decoded kiln_io_decode(KilnVm *vm, const Text *self, uint64_t flags, KilnText input, bool is_last) {
    if (self->decoder)
        return decode_by_codec(vm, kiln_hold(vm, self->decoder), flags, input, is_last);
    size_t undecoded = is_last || self->coding == CODING_SINGLE_BYTES ? 0 : unfinished_size(input);
    input.size -= undecoded;
    if (self->coding == CODING_UTF8_MARKED && flags == BEFORE_MARK && input.size > 0) {
        flags = 0;
        if (input.size >= MARK_SIZE && memcmp(input.data, byte_order_mark, MARK_SIZE) == 0)
            input = (KilnText){input.data + MARK_SIZE, input.size - MARK_SIZE};
    }
    bool is_plain = self->coding != CODING_SINGLE_BYTES &&
                    strcmp(kiln_to_string(vm, self->errors), "strict") == 0;
    KilnValue str = is_plain ? kiln_text(vm, input.data, input.size)
                             : convert(vm, self, kiln_bytes(vm, input.data, input.size), "decode");
    return (Decoded){str, flags, undecoded};
}
