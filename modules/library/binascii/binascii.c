// binascii: hexadecimal, base 64 and two CRCs.
#include <kiln/module.h>

#include <string.h>

static KILN_EXCEPTION(binascii_error, "binascii.Error", kiln_value_error);
static KILN_EXCEPTION(incomplete_error, "binascii.Incomplete", kiln_exception);

static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

static KilnText ascii_of(KilnVm *vm, KilnValue value) {
    KilnText text;
    if (!kiln_is_instance(value, &kiln_str_type)) {
        KilnBuffer bytes = kiln_to_buffer(vm, value, false);
        return (KilnText){bytes.data, bytes.size};
    }
    text.data = kiln_to_text(vm, value, &text.size);
    if (text.size != kiln_length(vm, value))
        kiln_raise(vm, &kiln_value_error, "string argument should contain only ASCII characters");
    return text;
}

static KilnValue hexlify(KilnVm *vm, void *state, const KilnArg *args) {
    KilnValue bytes = kiln_bytes(vm, args[0].as_buffer.data, args[0].as_buffer.size);
    KilnValue options[] = {args[1].value, kiln_int(vm, args[2].as_int)};
    KilnValue text = kiln_call_method(vm, bytes, "hex", args[1].value ? 2 : 0, options);
    return kiln_call_method(vm, text, "encode", 0, NULL);
}

static int hex_value(KilnVm *vm, char digit) {
    if ((unsigned)(digit - '0') >= 10 && (unsigned)((digit | 0x20) - 'a') >= 6)
        kiln_raise(vm, &binascii_error, "Non-hexadecimal digit found");
    return digit <= '9' ? digit - '0' : (digit | 0x20) - 'a' + 10;
}

static KilnValue unhexlify(KilnVm *vm, void *state, const KilnArg *args) {
    KilnText text = ascii_of(vm, args[0].value);
    if (text.size % 2)
        kiln_raise(vm, &binascii_error, "Odd-length string");
    KilnWriter out;
    kiln_writer_open(vm, &out);
    char *to = kiln_write_reserve(&out, text.size / 2);
    for (; out.size < text.size / 2; text.data += 2)
        to[out.size++] = (char)(hex_value(vm, text.data[0]) << 4 | hex_value(vm, text.data[1]));
    return kiln_writer_bytes(&out);
}

static KilnValue b2a_base64(KilnVm *vm, void *state, const KilnArg *args) {
    const uint8_t *from = args[0].as_buffer.data;
    size_t size = args[0].as_buffer.size;
    KilnWriter out;
    kiln_writer_open(vm, &out);
    char *to = kiln_write_reserve(&out, (size + 2) / 3 * 4 + 1);
    for (size_t i = 0; i < size; i += 3) {
        size_t left = size - i;
        uint32_t bits = (uint32_t)from[i] << 16 | (left > 1 ? from[i + 1] << 8 : 0) |
                        (left > 2 ? from[i + 2] : 0);
        for (size_t k = 0; k < 4; k++)
            to[out.size++] = k <= left ? digits[bits >> (18 - 6 * k) & 63] : '=';
    }
    kiln_write(&out, "\n", args[1].as_bool);
    return kiln_writer_bytes(&out);
}

static void refuse_if(KilnVm *vm, bool is_wrong, const char *message) {
    if (is_wrong)
        kiln_raise(vm, &binascii_error, "%s", message);
}

static KilnValue a2b_base64(KilnVm *vm, void *state, const KilnArg *args) {
    KilnText text = ascii_of(vm, args[0].value);
    bool is_strict = args[1].as_bool;
    KilnWriter out;
    kiln_writer_open(vm, &out);
    char *to = kiln_write_reserve(&out, text.size / 4 * 3 + 3);
    size_t count = 0, pads = 0;
    uint32_t bits = 0;
    for (size_t i = 0; i < text.size; i++) {
        const char *digit = memchr(digits, text.data[i], sizeof digits - 1);
        if (text.data[i] == '=') {
            refuse_if(vm, is_strict && !i, "Leading padding not allowed");
            if (count % 4 + ++pads >= 4 && count % 4 >= 2) {
                refuse_if(vm, is_strict && i + 1 < text.size, "Excess data after padding");
                return kiln_writer_bytes(&out);
            }
        } else if (digit) {
            refuse_if(vm, is_strict && pads, "Discontinuous padding not allowed");
            pads = 0;
            bits = bits << 6 | (uint32_t)(digit - digits);
            if (count++ % 4)
                to[out.size++] = (char)(bits >> (-2 * count & 6));
        } else {
            refuse_if(vm, is_strict, "Only base64 data is allowed");
        }
    }
    if (count % 4 == 1)
        kiln_raise(vm, &binascii_error,
                   "Invalid base64-encoded string: number of data characters (%zu) cannot be 1 "
                   "more than a multiple of 4",
                   count);
    refuse_if(vm, count % 4, "Incorrect padding");
    return kiln_writer_bytes(&out);
}

// Half a byte at a time, which needs a table of only 64 bytes.
static KilnValue crc32(KilnVm *vm, void *state, const KilnArg *args) {
    uint32_t table[16], crc = ~(uint32_t)args[1].as_int;
    for (uint32_t i = 0; i < 16; i++) {
        table[i] = i;
        for (int bit = 0; bit < 4; bit++)
            table[i] = table[i] >> 1 ^ (table[i] & 1 ? 0xEDB88320 : 0);
    }
    for (size_t i = 0; i < args[0].as_buffer.size; i++) {
        crc ^= ((const uint8_t *)args[0].as_buffer.data)[i];
        crc = crc >> 4 ^ table[crc & 15];
        crc = crc >> 4 ^ table[crc & 15];
    }
    return kiln_int(vm, ~crc);
}

static KilnValue crc_hqx(KilnVm *vm, void *state, const KilnArg *args) {
    uint16_t crc = (uint16_t)args[1].as_int;
    for (size_t i = 0; i < args[0].as_buffer.size; i++) {
        crc ^= (uint16_t)(((const uint8_t *)args[0].as_buffer.data)[i] << 8);
        for (int bit = 0; bit < 8; bit++)
            crc = (uint16_t)(crc << 1 ^ (crc & 0x8000 ? 0x1021 : 0));
    }
    return kiln_int(vm, crc);
}

#define HEX_PARAMETERS KILN_BYTES("data"), KILN_OPTIONAL("sep"), KILN_INT_OR("bytes_per_sep", 1)

// clang-format off
KILN_MODULE(binascii, .members = KILN_MEMBERS(
    KILN_FUNCTION("hexlify", hexlify, HEX_PARAMETERS),
    KILN_FUNCTION("b2a_hex", hexlify, HEX_PARAMETERS),
    KILN_FUNCTION("unhexlify", unhexlify, KILN_ANY("hexstr")),
    KILN_FUNCTION("a2b_hex", unhexlify, KILN_ANY("hexstr")),
    KILN_FUNCTION("b2a_base64", b2a_base64, KILN_BYTES("data"), KILN_KEYWORDS, KILN_BOOL_OR("newline", true)),
    KILN_FUNCTION("a2b_base64", a2b_base64, KILN_ANY("data"), KILN_KEYWORDS, KILN_BOOL_OR("strict_mode", false)),
    KILN_FUNCTION("crc32", crc32, KILN_BYTES("data"), KILN_INT_OR("crc", 0)),
    KILN_FUNCTION("crc_hqx", crc_hqx, KILN_BYTES("data"), KILN_INT("crc")),
    KILN_CLASS(binascii_error),
    KILN_CLASS(incomplete_error)));
// clang-format on
