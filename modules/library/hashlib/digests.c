// RFC 1321 and FIPS 180-4.
#include "digests.h"

// The fractions of the square roots of the first 16 primes, and of the cube roots of the first 80.
static const uint64_t square_roots[] = {
    0x6A09E667F3BCC908, 0xBB67AE8584CAA73B, 0x3C6EF372FE94F82B, 0xA54FF53A5F1D36F1,
    0x510E527FADE682D1, 0x9B05688C2B3E6C1F, 0x1F83D9ABFB41BD6B, 0x5BE0CD19137E2179,
    0xCBBB9D5DC1059ED8, 0x629A292A367CD507, 0x9159015A3070DD17, 0x152FECD8F70E5939,
    0x67332667FFC00B31, 0x8EB44A8768581511, 0xDB0C2E0D64F98FA7, 0x47B5481DBEFA4FA4};
static const uint64_t cube_roots[] = {
    0x428A2F98D728AE22, 0x7137449123EF65CD, 0xB5C0FBCFEC4D3B2F, 0xE9B5DBA58189DBBC,
    0x3956C25BF348B538, 0x59F111F1B605D019, 0x923F82A4AF194F9B, 0xAB1C5ED5DA6D8118,
    0xD807AA98A3030242, 0x12835B0145706FBE, 0x243185BE4EE4B28C, 0x550C7DC3D5FFB4E2,
    0x72BE5D74F27B896F, 0x80DEB1FE3B1696B1, 0x9BDC06A725C71235, 0xC19BF174CF692694,
    0xE49B69C19EF14AD2, 0xEFBE4786384F25E3, 0x0FC19DC68B8CD5B5, 0x240CA1CC77AC9C65,
    0x2DE92C6F592B0275, 0x4A7484AA6EA6E483, 0x5CB0A9DCBD41FBD4, 0x76F988DA831153B5,
    0x983E5152EE66DFAB, 0xA831C66D2DB43210, 0xB00327C898FB213F, 0xBF597FC7BEEF0EE4,
    0xC6E00BF33DA88FC2, 0xD5A79147930AA725, 0x06CA6351E003826F, 0x142929670A0E6E70,
    0x27B70A8546D22FFC, 0x2E1B21385C26C926, 0x4D2C6DFC5AC42AED, 0x53380D139D95B3DF,
    0x650A73548BAF63DE, 0x766A0ABB3C77B2A8, 0x81C2C92E47EDAEE6, 0x92722C851482353B,
    0xA2BFE8A14CF10364, 0xA81A664BBC423001, 0xC24B8B70D0F89791, 0xC76C51A30654BE30,
    0xD192E819D6EF5218, 0xD69906245565A910, 0xF40E35855771202A, 0x106AA07032BBD1B8,
    0x19A4C116B8D2D0C8, 0x1E376C085141AB53, 0x2748774CDF8EEB99, 0x34B0BCB5E19B48A8,
    0x391C0CB3C5C95A63, 0x4ED8AA4AE3418ACB, 0x5B9CCA4F7763E373, 0x682E6FF3D6B2B8A3,
    0x748F82EE5DEFB2FC, 0x78A5636F43172F60, 0x84C87814A1F0AB72, 0x8CC702081A6439EC,
    0x90BEFFFA23631E28, 0xA4506CEBDE82BDE9, 0xBEF9A3F7B2C67915, 0xC67178F2E372532B,
    0xCA273ECEEA26619C, 0xD186B8C721C0C207, 0xEADA7DD6CDE0EB1E, 0xF57D4F7FEE6ED178,
    0x06F067AA72176FBA, 0x0A637DC5A2C898A6, 0x113F9804BEF90DAE, 0x1B710B35131C471B,
    0x28DB77F523047D84, 0x32CAAB7B40C72493, 0x3C9EBE0A15C9BEBC, 0x431D67C49C100D4C,
    0x4CC5D4BECB3E42B6, 0x597F299CFC657E2A, 0x5FCB6FAB3AD6FAEC, 0x6C44198C4A475817};
// Those of the sines of 1 to 64.
static const uint32_t sines[] = {
    0xD76AA478, 0xE8C7B756, 0x242070DB, 0xC1BDCEEE, 0xF57C0FAF, 0x4787C62A, 0xA8304613, 0xFD469501,
    0x698098D8, 0x8B44F7AF, 0xFFFF5BB1, 0x895CD7BE, 0x6B901122, 0xFD987193, 0xA679438E, 0x49B40821,
    0xF61E2562, 0xC040B340, 0x265E5A51, 0xE9B6C7AA, 0xD62F105D, 0x02441453, 0xD8A1E681, 0xE7D3FBC8,
    0x21E1CDE6, 0xC33707D6, 0xF4D50D87, 0x455A14ED, 0xA9E3E905, 0xFCEFA3F8, 0x676F02D9, 0x8D2A4C8A,
    0xFFFA3942, 0x8771F681, 0x6D9D6122, 0xFDE5380C, 0xA4BEEA44, 0x4BDECFA9, 0xF6BB4B60, 0xBEBFBC70,
    0x289B7EC6, 0xEAA127FA, 0xD4EF3085, 0x04881D05, 0xD9D4D039, 0xE6DB99E5, 0x1FA27CF8, 0xC4AC5665,
    0xF4292244, 0x432AFF97, 0xAB9423A7, 0xFC93A039, 0x655B59C3, 0x8F0CCC92, 0xFFEFF47D, 0x85845DD1,
    0x6FA87E4F, 0xFE2CE6E0, 0xA3014314, 0x4E0811A1, 0xF7537E82, 0xBD3AF235, 0x2AD7D2BB, 0xEB86D391};

static uint32_t right32(uint32_t word, unsigned count) {
    return word >> count | word << (32 - count);
}

static uint64_t right64(uint64_t word, unsigned count) {
    return word >> count | word << (64 - count);
}

static uint32_t big_endian(const uint8_t *bytes) {
    return (uint32_t)bytes[0] << 24 | (uint32_t)bytes[1] << 16 | (uint32_t)bytes[2] << 8 | bytes[3];
}

static void start_md5_or_sha1(uint64_t *words) {
    static const uint32_t first[] = {0x67452301, 0xEFCDAB89, 0x98BADCFE, 0x10325476, 0xC3D2E1F0};
    for (int i = 0; i < 5; i++)
        words[i] = first[i];
}

#define START(name, word)                       \
    static void start_##name(uint64_t *words) { \
        for (int i = 0; i < 8; i++)             \
            words[i] = word;                    \
    }
START(sha224, (uint32_t)square_roots[8 + i])
START(sha256, square_roots[i] >> 32)
START(sha384, square_roots[8 + i])
START(sha512, square_roots[i])

static void compress_md5(uint64_t *words, const uint8_t *block) {
    static const uint8_t shifts[] = {7, 12, 17, 22, 5, 9, 14, 20, 4, 11, 16, 23, 6, 10, 15, 21};
    static const uint8_t strides[] = {1, 5, 3, 7}, firsts[] = {0, 1, 5, 0};
    uint32_t a = (uint32_t)words[0], b = (uint32_t)words[1], c = (uint32_t)words[2],
             d = (uint32_t)words[3];
    for (unsigned i = 0; i < 64; i++) {
        unsigned round = i / 16;
        uint32_t sum = round == 0   ? (b & c) | (~b & d)
                       : round == 1 ? (d & b) | (~d & c)
                       : round == 2 ? b ^ c ^ d
                                    : c ^ (b | ~d);
        sum += a + sines[i] +
               __builtin_bswap32(big_endian(block + (strides[round] * i + firsts[round]) % 16 * 4));
        a = d, d = c, c = b;
        b += right32(sum, 32U - shifts[round * 4 + i % 4]);
    }
    words[0] += a, words[1] += b, words[2] += c, words[3] += d;
}

static void compress_sha1(uint64_t *words, const uint8_t *block) {
    uint32_t w[16], a = (uint32_t)words[0], b = (uint32_t)words[1], c = (uint32_t)words[2],
                    d = (uint32_t)words[3], e = (uint32_t)words[4];
    for (unsigned i = 0; i < 80; i++) {
        w[i % 16] =
            i < 16 ? big_endian(block + 4 * i)
                   : right32(w[(i - 3) % 16] ^ w[(i - 8) % 16] ^ w[(i - 14) % 16] ^ w[i % 16], 31);
        uint32_t sum = i < 20   ? ((b & c) | (~b & d)) + 0x5A827999
                       : i < 40 ? (b ^ c ^ d) + 0x6ED9EBA1
                       : i < 60 ? ((b & c) | (b & d) | (c & d)) + 0x8F1BBCDC
                                : (b ^ c ^ d) + 0xCA62C1D6;
        sum += right32(a, 27) + e + w[i % 16];
        e = d, d = c, c = right32(b, 2), b = a, a = sum;
    }
    words[0] += a, words[1] += b, words[2] += c, words[3] += d, words[4] += e;
}

// The two sizes of SHA-2 differ in their words, their rounds, and the twelve distances `r`.
// clang-format off
#define SHA2(name, Word, right, rounds, load, ...) \
    static void compress_##name(uint64_t *words, const uint8_t *block) { \
        static const uint8_t r[] = {__VA_ARGS__}; \
        Word w[16], v[8]; \
        for (unsigned i = 0; i < 8; i++) \
            v[i] = (Word)words[i]; \
        for (unsigned i = 0; i < rounds; i++, block += i < 16 ? sizeof(Word) : 0) { \
            if (i < 16) { \
                w[i] = load; \
            } else { \
                Word x = w[(i - 15) % 16], y = w[(i - 2) % 16]; \
                w[i % 16] += (right(x, r[0]) ^ right(x, r[1]) ^ x >> r[2]) + w[(i - 7) % 16] + \
                             (right(y, r[3]) ^ right(y, r[4]) ^ y >> r[5]); \
            } \
            Word a = v[0], e = v[4]; \
            Word sum = v[7] + (right(e, r[6]) ^ right(e, r[7]) ^ right(e, r[8])) + w[i % 16] + \
                       ((e & v[5]) ^ (~e & v[6])) + (Word)(cube_roots[i] >> (64 - 8 * sizeof a)); \
            Word most = (a & v[1]) ^ (a & v[2]) ^ (v[1] & v[2]); \
            v[7] = v[6], v[6] = v[5], v[5] = e, v[4] = v[3] + sum; \
            v[3] = v[2], v[2] = v[1], v[1] = a; \
            v[0] = sum + most + (right(a, r[9]) ^ right(a, r[10]) ^ right(a, r[11])); \
        } \
        for (unsigned i = 0; i < 8; i++) \
            words[i] += v[i]; \
    }

SHA2(sha256, uint32_t, right32, 64, big_endian(block), 7, 18, 3, 17, 19, 10, 6, 11, 25, 2, 13, 22)
SHA2(sha512, uint64_t, right64, 80, (uint64_t)big_endian(block) << 32 | big_endian(block + 4),
     1, 8, 7, 19, 61, 6, 14, 18, 41, 28, 34, 39)

const Algorithm kiln_digests[] = {
    {"md5", start_md5_or_sha1, compress_md5, 16, 64, true},
    {"sha1", start_md5_or_sha1, compress_sha1, 20, 64, false},
    {"sha224", start_sha224, compress_sha256, 28, 64, false},
    {"sha256", start_sha256, compress_sha256, 32, 64, false},
    {"sha384", start_sha384, compress_sha512, 48, 128, false},
    {"sha512", start_sha512, compress_sha512, 64, 128, false},
    {0},
};
// clang-format on
