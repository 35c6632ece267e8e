// Unicode properties and case mapping, in tables that are small enough for a board.
//
// They cover Latin-1, Latin Extended-A, combining accents, Greek, Cyrillic, punctuation, currency
// signs, most symbols and emoji, kana, the ideographs of the basic plane, Hangul syllables and
// full-width forms.
#include "object/unicode.h"

#include "object/exception.h"

// ---- Properties ---------------------------------------------------------------------------------

enum {
    UNPRINTED = 0, // a control, a separator, a surrogate, or one that is private or unassigned
    FORMAT = IS_CASE_IGNORABLE,
    SYMBOL = IS_PRINTABLE,
    ACCENT = SYMBOL | IS_CASE_IGNORABLE,
    CONNECTOR = SYMBOL | IS_NAME_PART,
    MARK = CONNECTOR | IS_CASE_IGNORABLE,
    FRACTION = SYMBOL | IS_NUMERIC,
    RAISED = FRACTION | IS_DIGIT,
    DECIMAL = RAISED | IS_DECIMAL | IS_NAME_PART,
    NAME = CONNECTOR | IS_NAME_START,
    NUMERAL = NAME | IS_NUMERIC,
    LETTER = NAME | IS_ALPHA,
    MODIFIER = LETTER | IS_CASE_IGNORABLE,
    SMALL = LETTER | IS_LOWER,
    CAPITAL = LETTER | IS_UPPER,
    PAIRS = SMALL | CAPITAL, // each capital is followed by its small letter
    UNCOVERED = NAME | IS_UNCOVERED,
};

enum { PROPERTY_BITS = 11, PROPERTY_MASK = (1 << PROPERTY_BITS) - 1 };

#define FROM(first, properties) ((uint32_t)(first) << PROPERTY_BITS | (properties))

// Each range runs up to the next.
// clang-format off
static const uint32_t ranges[] = {
    FROM(0x80, UNPRINTED), FROM(0xA1, SYMBOL), FROM(0xA8, ACCENT), FROM(0xA9, SYMBOL),
    FROM(0xAA, SMALL), FROM(0xAB, SYMBOL), FROM(0xAD, FORMAT), FROM(0xAE, SYMBOL),
    FROM(0xAF, ACCENT), FROM(0xB0, SYMBOL), FROM(0xB2, RAISED), FROM(0xB4, ACCENT),
    FROM(0xB5, SMALL), FROM(0xB6, SYMBOL), FROM(0xB7, MARK), FROM(0xB8, ACCENT), FROM(0xB9, RAISED),
    FROM(0xBA, SMALL), FROM(0xBB, SYMBOL), FROM(0xBC, FRACTION), FROM(0xBF, SYMBOL),
    FROM(0xC0, CAPITAL), FROM(0xD7, SYMBOL), FROM(0xD8, CAPITAL), FROM(0xDF, SMALL),
    FROM(0xF7, SYMBOL), FROM(0xF8, SMALL), FROM(0x100, PAIRS), FROM(0x130, CAPITAL),
    FROM(0x131, SMALL), FROM(0x132, PAIRS), FROM(0x138, SMALL), FROM(0x139, PAIRS),
    FROM(0x149, SMALL), FROM(0x14A, PAIRS), FROM(0x178, CAPITAL), FROM(0x179, PAIRS),
    FROM(0x17F, SMALL), FROM(0x180, UNCOVERED), FROM(0x300, MARK), FROM(0x345, MARK | IS_LOWER),
    FROM(0x346, MARK), FROM(0x370, PAIRS), FROM(0x374, MODIFIER), FROM(0x375, ACCENT),
    FROM(0x376, PAIRS), FROM(0x378, UNPRINTED), FROM(0x37A, ACCENT | IS_ALPHA | IS_LOWER),
    FROM(0x37B, SMALL), FROM(0x37E, SYMBOL), FROM(0x37F, CAPITAL), FROM(0x380, UNPRINTED),
    FROM(0x384, ACCENT), FROM(0x386, CAPITAL), FROM(0x387, MARK), FROM(0x388, CAPITAL),
    FROM(0x38B, UNPRINTED), FROM(0x38C, CAPITAL), FROM(0x38D, UNPRINTED), FROM(0x38E, CAPITAL),
    FROM(0x390, SMALL), FROM(0x391, CAPITAL), FROM(0x3A2, UNPRINTED), FROM(0x3A3, CAPITAL),
    FROM(0x3AC, SMALL), FROM(0x3CF, CAPITAL), FROM(0x3D0, SMALL), FROM(0x3D2, CAPITAL),
    FROM(0x3D5, SMALL), FROM(0x3D8, PAIRS), FROM(0x3F0, SMALL), FROM(0x3F4, CAPITAL),
    FROM(0x3F5, SMALL), FROM(0x3F6, SYMBOL), FROM(0x3F7, PAIRS), FROM(0x3F9, CAPITAL),
    FROM(0x3FA, PAIRS), FROM(0x3FC, SMALL), FROM(0x3FD, CAPITAL), FROM(0x430, SMALL),
    FROM(0x460, PAIRS), FROM(0x482, SYMBOL), FROM(0x483, MARK), FROM(0x488, ACCENT),
    FROM(0x48A, PAIRS), FROM(0x4C0, CAPITAL), FROM(0x4C1, PAIRS), FROM(0x4CF, SMALL),
    FROM(0x4D0, PAIRS), FROM(0x530, UNCOVERED), FROM(0x600, FORMAT), FROM(0x606, UNCOVERED),
    FROM(0x61C, FORMAT), FROM(0x61D, UNCOVERED), FROM(0x6DD, FORMAT), FROM(0x6DE, UNCOVERED),
    FROM(0x70F, FORMAT), FROM(0x710, UNCOVERED), FROM(0x890, FORMAT), FROM(0x892, UNCOVERED),
    FROM(0x8E2, FORMAT), FROM(0x8E3, UNCOVERED), FROM(0x1680, UNPRINTED), FROM(0x1681, UNCOVERED),
    FROM(0x180E, FORMAT), FROM(0x180F, UNCOVERED), FROM(0x2000, UNPRINTED), FROM(0x200B, FORMAT),
    FROM(0x2010, SYMBOL), FROM(0x2018, ACCENT), FROM(0x201A, SYMBOL), FROM(0x2024, ACCENT),
    FROM(0x2025, SYMBOL), FROM(0x2027, ACCENT), FROM(0x2028, UNPRINTED), FROM(0x202A, FORMAT),
    FROM(0x202F, UNPRINTED), FROM(0x2030, SYMBOL), FROM(0x203F, CONNECTOR), FROM(0x2041, SYMBOL),
    FROM(0x2054, CONNECTOR), FROM(0x2055, SYMBOL), FROM(0x205F, UNPRINTED), FROM(0x2060, FORMAT),
    FROM(0x2065, UNPRINTED), FROM(0x2066, FORMAT), FROM(0x2070, UNCOVERED), FROM(0x20A0, SYMBOL),
    FROM(0x20C1, UNPRINTED), FROM(0x20D0, UNCOVERED), FROM(0x2103, SYMBOL), FROM(0x2104, UNCOVERED),
    FROM(0x2122, SYMBOL), FROM(0x2123, UNCOVERED), FROM(0x2190, SYMBOL), FROM(0x2427, UNCOVERED),
    FROM(0x2500, SYMBOL), FROM(0x2776, UNCOVERED), FROM(0x2794, SYMBOL), FROM(0x2B74, UNCOVERED),
    FROM(0x3000, UNPRINTED), FROM(0x3001, SYMBOL), FROM(0x3005, MODIFIER), FROM(0x3006, LETTER),
    FROM(0x3007, NUMERAL), FROM(0x3008, SYMBOL), FROM(0x3021, NUMERAL), FROM(0x302A, MARK),
    FROM(0x302E, CONNECTOR), FROM(0x3030, SYMBOL), FROM(0x3031, MODIFIER), FROM(0x3036, SYMBOL),
    FROM(0x3038, NUMERAL), FROM(0x303B, MODIFIER), FROM(0x303C, LETTER), FROM(0x303D, SYMBOL),
    FROM(0x3040, UNPRINTED), FROM(0x3041, LETTER), FROM(0x3097, UNPRINTED), FROM(0x3099, MARK),
    FROM(0x309B, ACCENT), FROM(0x309D, MODIFIER), FROM(0x309F, LETTER), FROM(0x30A0, SYMBOL),
    FROM(0x30A1, LETTER), FROM(0x30FB, SYMBOL), FROM(0x30FC, MODIFIER), FROM(0x30FF, LETTER),
    FROM(0x3100, UNCOVERED), FROM(0x3400, LETTER), FROM(0x4DC0, SYMBOL), FROM(0x4E00, LETTER),
    FROM(0xA000, UNCOVERED), FROM(0xAC00, LETTER), FROM(0xD7A4, UNCOVERED), FROM(0xD800, UNPRINTED),
    FROM(0xF900, UNCOVERED), FROM(0xFE00, MARK), FROM(0xFE10, UNCOVERED), FROM(0xFEFF, FORMAT),
    FROM(0xFF00, UNPRINTED), FROM(0xFF01, SYMBOL), FROM(0xFF07, ACCENT), FROM(0xFF08, SYMBOL),
    FROM(0xFF0E, ACCENT), FROM(0xFF0F, SYMBOL), FROM(0xFF10, DECIMAL), FROM(0xFF1A, ACCENT),
    FROM(0xFF1B, SYMBOL), FROM(0xFF21, CAPITAL), FROM(0xFF3B, SYMBOL), FROM(0xFF3E, ACCENT),
    FROM(0xFF3F, CONNECTOR), FROM(0xFF40, ACCENT), FROM(0xFF41, SMALL), FROM(0xFF5B, SYMBOL),
    FROM(0xFF66, LETTER), FROM(0xFF70, MODIFIER), FROM(0xFF71, LETTER),
    FROM(0xFF9E, MARK | IS_ALPHA), FROM(0xFFA0, UNCOVERED), FROM(0xFFE0, SYMBOL),
    FROM(0xFFE3, ACCENT), FROM(0xFFE4, SYMBOL), FROM(0xFFE7, UNCOVERED), FROM(0xFFF0, UNPRINTED),
    FROM(0xFFF9, FORMAT), FROM(0xFFFC, SYMBOL), FROM(0xFFFE, UNPRINTED), FROM(0x10000, UNCOVERED),
    FROM(0x110BD, FORMAT), FROM(0x110BE, UNCOVERED), FROM(0x110CD, FORMAT),
    FROM(0x110CE, UNCOVERED), FROM(0x13430, FORMAT), FROM(0x13439, UNCOVERED),
    FROM(0x1BCA0, FORMAT), FROM(0x1BCA4, UNCOVERED), FROM(0x1D173, FORMAT),
    FROM(0x1D17B, UNCOVERED), FROM(0x1F1E6, SYMBOL), FROM(0x1F200, UNCOVERED),
    FROM(0x1F300, SYMBOL), FROM(0x1F3FB, ACCENT), FROM(0x1F400, SYMBOL), FROM(0x1F6D8, UNCOVERED),
    FROM(0x1F7E0, SYMBOL), FROM(0x1F7EC, UNCOVERED), FROM(0x1F900, SYMBOL),
    FROM(0x1FA54, UNCOVERED), FROM(0xE0001, FORMAT), FROM(0xE0002, UNCOVERED),
    FROM(0xE0020, FORMAT), FROM(0xE0080, UNCOVERED), FROM(0xF0000, UNPRINTED),
};
// clang-format on

static const uint16_t numeric_ideographs[] =
    u"㐅㒃㠪㭍一七万三九二五亖亿什仟仨伍佰億兆兩八六十千卄卅卌叁参參叄四壱壹幺廾廿弌弍弎弐拾捌柒漆"
    u"玖百肆萬貮貳贰阡陆陌陸零";

static uint32_t range_of(uint32_t code_point) {
    size_t low = 0;
    size_t high = KN_COUNT(ranges);
    while (high - low > 1) {
        size_t middle = (low + high) / 2;
        if (ranges[middle] >> PROPERTY_BITS <= code_point)
            low = middle;
        else
            high = middle;
    }
    return ranges[low];
}

static bool is_paired(uint32_t range) {
    return (range & PROPERTY_MASK) == PAIRS;
}

static bool is_second_of_pair(uint32_t range, uint32_t code_point) {
    return ((code_point - (range >> PROPERTY_BITS)) & 1) != 0;
}

unsigned kn_ascii_properties(uint32_t character) {
    if ((character | 0x20) - 'a' < 26)
        return character & 0x20 ? SMALL : CAPITAL;
    if (character - '0' < 10)
        return DECIMAL;
    if (character < ' ' || character == 0x7F)
        return UNPRINTED;
    if (character == '_')
        return NAME;
    bool ignorable = character == '\'' || character == '.' || character == ':' ||
                     character == '^' || character == '`';
    return ignorable ? ACCENT : SYMBOL;
}

unsigned kn_properties(uint32_t code_point) {
    if (code_point < 0x80)
        return kn_ascii_properties(code_point);
    uint32_t range = range_of(code_point);
    if (is_paired(range))
        return is_second_of_pair(range, code_point) ? SMALL : CAPITAL;
    unsigned properties = range & PROPERTY_MASK;
    for (size_t i = 0; properties == LETTER && numeric_ideographs[i]; i++) {
        if (numeric_ideographs[i] == code_point)
            properties |= IS_NUMERIC;
    }
    return properties;
}

unsigned kn_known_properties(KilnVm *vm, uint32_t code_point) {
    unsigned properties = kn_properties(code_point);
    if (properties & IS_UNCOVERED) {
        kiln_raise(vm, &kiln_not_implemented_error, "no Unicode properties are known for U+%04x",
                   (unsigned)code_point);
    }
    return properties;
}

bool kn_is_whitespace(uint32_t code_point) {
    if (code_point < 0x1680) {
        return code_point - '\t' <= '\r' - '\t' || code_point - 0x1C <= ' ' - 0x1C ||
               code_point == 0x85 || code_point == 0xA0;
    }
    return code_point == 0x1680 || code_point - 0x2000 <= 0xA || code_point - 0x2028 <= 1 ||
           code_point == 0x202F || code_point == 0x205F || code_point == 0x3000;
}

bool kn_is_identifier_start(uint32_t code_point) {
    return (kn_properties(code_point) & IS_NAME_START) != 0;
}

bool kn_is_identifier_part(uint32_t code_point) {
    return (kn_properties(code_point) & IS_NAME_PART) != 0;
}

// ---- Case ---------------------------------------------------------------------------------------

// Runs of capitals, and where their small letters start.
static const struct {
    uint16_t capital, small, count;
} alphabets[] = {
    {0xC0, 0xE0, 31},   {0x178, 0xFF, 1},  {0x37F, 0x3F3, 1},    {0x386, 0x3AC, 1},
    {0x388, 0x3AD, 3},  {0x38C, 0x3CC, 1}, {0x38E, 0x3CD, 2},    {0x391, 0x3B1, 27},
    {0x3CF, 0x3D7, 1},  {0x3F9, 0x3F2, 1}, {0x3FD, 0x37B, 3},    {0x400, 0x450, 16},
    {0x410, 0x430, 32}, {0x4C0, 0x4CF, 1}, {0xFF21, 0xFF41, 26},
};

// The letters that are not one of a pair. Each is followed by its forms, in the order of Case.
static const char irregulars[] = "µµ Μ Μ μ\n"
                                 "ßß SS Ss ss\n"
                                 "İi\u0307 İ İ i\u0307\n"
                                 "ıı I I ı\n"
                                 "ŉŉ ʼN ʼN ʼn\n"
                                 "ſſ S S s\n"
                                 "\u0345\u0345 Ι Ι ι\n"
                                 "ΐΐ Ι\u0308\u0301 Ι\u0308\u0301 ι\u0308\u0301\n"
                                 "ΰΰ Υ\u0308\u0301 Υ\u0308\u0301 υ\u0308\u0301\n"
                                 "ςς Σ Σ σ\n"
                                 "ϐϐ Β Β β\n"
                                 "ϑϑ Θ Θ θ\n"
                                 "ϕϕ Φ Φ φ\n"
                                 "ϖϖ Π Π π\n"
                                 "ϰϰ Κ Κ κ\n"
                                 "ϱϱ Ρ Ρ ρ\n"
                                 "ϴθ ϴ ϴ θ\n"
                                 "ϵϵ Ε Ε ε\n";

enum { LAST_IRREGULAR = 0x3F5 };

static bool write_irregular(KilnWriter *out, uint32_t code_point, Case wanted) {
    for (const char *row = irregulars; *row; row = strchr(row, '\n') + 1) {
        if (kn_utf8_next(&row) != code_point)
            continue;
        for (unsigned column = 0; *row != '\n'; row++) {
            if (*row == ' ')
                column++;
            else if (column == wanted)
                kn_write_byte(out, *row);
        }
        return true;
    }
    return false;
}

static uint32_t regular_form(uint32_t code_point, bool capital) {
    uint32_t range = range_of(code_point);
    if (is_paired(range))
        return code_point - is_second_of_pair(range, code_point) + !capital;
    for (size_t i = 0; i < KN_COUNT(alphabets); i++) {
        uint32_t position = code_point - (capital ? alphabets[i].small : alphabets[i].capital);
        if (position < alphabets[i].count)
            return (capital ? alphabets[i].capital : alphabets[i].small) + position;
    }
    return code_point;
}

void kn_write_in_case(KilnWriter *out, uint32_t code_point, Case wanted) {
    if (code_point > LAST_IRREGULAR || !write_irregular(out, code_point, wanted))
        kn_write_code_point(out,
                            regular_form(code_point, wanted == CASE_UPPER || wanted == CASE_TITLE));
}
