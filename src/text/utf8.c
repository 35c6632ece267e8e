// Reading, writing and checking UTF-8.
#include "text/str.h"

// The top bit of each byte in a word.
#define HIGH_BITS (SIZE_MAX / 0xFF * 0x80)

static bool is_continuation(char byte) {
    return (byte & 0xC0) == 0x80;
}

static size_t load_word(const char *bytes) {
    size_t word;
    memcpy(&word, bytes, sizeof word);
    return word;
}

size_t kn_utf8_check(const char *text, size_t size, size_t *needed) {
    uint8_t first = (uint8_t)text[0];
    *needed = first < 0x80 ? 1 : first < 0xC2 ? 0 : first < 0xE0 ? 2 : first < 0xF0 ? 3 : 4;
    if (first > 0xF4)
        *needed = 0;
    // The second byte rules out overlong forms, surrogates and what is past the last code point.
    uint8_t low = first == 0xE0 ? 0xA0 : first == 0xF0 ? 0x90 : 0x80;
    uint8_t high = first == 0xED ? 0x9F : first == 0xF4 ? 0x8F : 0xBF;
    size_t right = 1;
    for (; right < *needed && right < size; right++, low = 0x80, high = 0xBF) {
        if ((uint8_t)text[right] < low || (uint8_t)text[right] > high)
            break;
    }
    return right;
}

size_t kn_utf8_valid_size(const char *text, size_t size) {
    size_t done = 0;
    while (done < size) {
        if (KILN_OPTION_SPEED && size - done >= sizeof(size_t) &&
            !(load_word(text + done) & HIGH_BITS)) {
            done += sizeof(size_t);
            continue;
        }
        if (KILN_OPTION_SPEED && (uint8_t)text[done] < 0x80) {
            done++;
            continue;
        }
        size_t needed;
        size_t right = kn_utf8_check(text + done, size - done, &needed);
        if (right != needed)
            break;
        done += right;
    }
    return done;
}

size_t kn_utf8_length(const char *text, size_t size) {
    size_t length = size;
    size_t done = 0;
    for (; KILN_OPTION_SPEED && size - done >= sizeof(size_t); done += sizeof(size_t)) {
        size_t word = load_word(text + done);
        size_t continuations = (word & ~(word << 1) & HIGH_BITS) >> 7;
        // The product's top byte is the sum of all the bytes.
        length -= continuations * (SIZE_MAX / 0xFF) >> (sizeof(size_t) - 1) * 8;
    }
    for (; done < size; done++)
        length -= is_continuation(text[done]);
    return length;
}

uint32_t kn_utf8_next(const char **text) {
    uint32_t code_point = (uint8_t) * (*text)++;
    if (code_point < 0x80)
        return code_point;
    unsigned more = code_point < 0xE0 ? 1 : code_point < 0xF0 ? 2 : 3;
    code_point &= 0x3FU >> more;
    while (more--)
        code_point = code_point << 6 | (*(*text)++ & 0x3F);
    return code_point;
}

uint32_t kiln_read_code_point(const char **text) {
    return kn_utf8_next(text);
}

uint32_t kn_utf8_previous(const char **text) {
    const char *start = *text - 1;
    while (is_continuation(*start))
        start--;
    *text = start;
    return kn_utf8_next(&start);
}

size_t kn_utf8_put(char *to, uint32_t code_point) {
    size_t size = code_point < 0x80 ? 1 : code_point < 0x800 ? 2 : code_point < 0x10000 ? 3 : 4;
    for (size_t i = size - 1; i > 0; i--, code_point >>= 6)
        to[i] = (char)(0x80 | (code_point & 0x3F));
    to[0] = (char)(size == 1 ? code_point : 0xF00U >> size | code_point);
    return size;
}

void kiln_write_code_point(KilnWriter *out, uint32_t code_point) {
    char *to = kiln_write_reserve(out, 4);
    out->size += kn_utf8_put(to, code_point);
}
