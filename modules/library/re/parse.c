// Compiles a pattern in one pass, straight to code.
#include "parser.h"

#include <string.h>

enum { LARGEST_PROGRAM = 1 << 28, NO_CHARACTER = -1 };

// The fewest and the most characters that something matches.
typedef struct Width {
    uint32_t least, most;
} Width;

static const Width still_open = {1, 0};

typedef struct Parser {
    Reader reader;
    KilnWriter code;
    KilnWriter widths; // a Width for each group
    KilnValue names;
    unsigned flags;
    int32_t lowest_register;
    uint32_t first_group_behind; // the first that the enclosing look-behind could define, or UNSET
    uint32_t highest_tested;     // a condition may test a group that comes later
    const char *highest_tested_at;
} Parser;

static Width parse_alternatives(Parser *parser);

static _Noreturn void reject(const Parser *parser, const char *where, const char *message) {
    re_reject(&parser->reader, where, message, NULL);
}

static uint32_t saturated(uint64_t number) {
    return number < UNBOUNDED ? (uint32_t)number : UNBOUNDED;
}

static Width either(Width a, Width b) {
    return (Width){a.least < b.least ? a.least : b.least, a.most > b.most ? a.most : b.most};
}

// ---- Writing code -------------------------------------------------------------------------------

static Instruction *code_at(const Parser *parser, size_t offset) {
    return (void *)(parser->code.data + offset);
}

// Puts a zeroed instruction of `size` bytes at an offset. The result lasts until more is written.
static void *insert(Parser *parser, size_t offset, Opcode op, unsigned mode, size_t size) {
    KilnWriter *code = &parser->code;
    kiln_write_reserve(code, size);
    memmove(code->data + offset + size, code->data + offset, code->size - offset);
    code->size += size;
    Instruction *instruction = memset(code->data + offset, 0, size);
    *instruction = (Instruction){(uint8_t)op, (uint8_t)mode, 0};
    return instruction;
}

static size_t emit(Parser *parser, Opcode op, unsigned mode, int32_t operand) {
    size_t offset = parser->code.size;
    kiln_write(&parser->code, &(Instruction){(uint8_t)op, (uint8_t)mode, operand},
               sizeof(Instruction));
    return offset;
}

static void aim(const Parser *parser, size_t jump, size_t target) {
    code_at(parser, jump)->operand = (int32_t)target - (int32_t)jump;
}

static void aim_here(const Parser *parser, size_t jump) {
    aim(parser, jump, parser->code.size);
}

static int32_t take_two_registers(Parser *parser) {
    return parser->lowest_register -= 2;
}

static void emit_character_set(Parser *parser, uint32_t character) {
    SetBuilder builder = re_set_open(&parser->code, parser->flags, parser->reader.is_str);
    re_set_add(&builder, character, character);
    re_set_close(&builder, 0, false);
}

// Adds a character to the OP_LITERAL at `literal`, which ends the code.
static void extend_literal(Parser *parser, size_t literal, uint32_t character) {
    KilnWriter *code = &parser->code;
    size_t text = literal + sizeof(Instruction);
    code->size = text + (size_t)code_at(parser, literal)->operand;
    if (parser->reader.is_str)
        kiln_write_code_point(code, character);
    else
        kiln_write(code, &(uint8_t){(uint8_t)character}, 1);
    code_at(parser, literal)->operand = (int32_t)(code->size - text);
    kiln_write(code, "\0\0", re_padded(code->size) - code->size);
}

// Makes the code from `start` on give up its choices once it has matched.
static void make_atomic(Parser *parser, size_t start, bool returns) {
    int32_t registers = take_two_registers(parser);
    ((Instruction *)insert(parser, start, OP_MARK, 0, sizeof(Instruction)))->operand = registers;
    emit(parser, OP_CUT, returns, registers);
}

// ---- Repeats ------------------------------------------------------------------------------------

static uint32_t read_count(Reader *reader, uint32_t fallback) {
    if (!re_is_digit(re_peek(reader)))
        return fallback;
    uint32_t count = 0;
    while (re_is_digit(re_peek(reader)))
        count = saturated(count * 10ULL + (unsigned)(*reader->at++ - '0'));
    if (count == UNBOUNDED)
        kiln_raise(reader->vm, &kiln_overflow_error, "the repetition number is too large");
    return count;
}

// Whether a `{` starts a count, and is not just a character.
static bool is_at_count(Reader reader) {
    if (!re_accept(&reader, '{') || re_peek(&reader) == '}')
        return false;
    for (int commas = 0; re_is_digit(re_peek(&reader)) || (re_peek(&reader) == ',' && !commas++);)
        reader.at++;
    return re_peek(&reader) == '}';
}

static bool read_quantifier(Parser *parser, Width *count) {
    Reader *reader = &parser->reader;
    int symbol = re_peek(reader);
    if (symbol != '*' && symbol != '+' && symbol != '?' && !is_at_count(*reader))
        return false;
    const char *start = ++reader->at;
    *count = (Width){symbol == '+', symbol == '?' ? 1 : UNBOUNDED};
    if (symbol == '{') {
        count->least = read_count(reader, 0);
        count->most = re_accept(reader, ',') ? read_count(reader, UNBOUNDED) : count->least;
        reader->at++;
        if (count->most < count->least)
            reject(parser, start, "min repeat greater than max repeat");
    }
    return true;
}

static void emit_counted_loop(Parser *parser, size_t start, Width count, bool lazy) {
    int32_t registers = take_two_registers(parser);
    size_t loop = start + sizeof(Instruction), split = loop + sizeof(Loop);
    ((Instruction *)insert(parser, start, OP_TURN, 0, sizeof(Instruction)))->operand = registers;
    insert(parser, start, OP_SPLIT, lazy, sizeof(Split));
    *(Loop *)insert(parser, start, OP_LOOP, 0, sizeof(Loop)) =
        (Loop){{{OP_LOOP, 0, 0}, (uint32_t)registers}, count.least, count.most};
    ((Instruction *)insert(parser, start, OP_ENTER, 0, sizeof(Instruction)))->operand = registers;
    aim(parser, emit(parser, OP_JUMP, 0, 0), loop);
    aim_here(parser, loop);
    aim_here(parser, split);
}

// Repeats the code from `start` on, which matches `width`.
static void emit_repeat(Parser *parser, size_t start, Width width, Width count, Greed greed) {
    size_t size = parser->code.size - start;
    const Instruction *body = code_at(parser, start);
    if (size && body->op == OP_SET && size == re_set_size((const Set *)body)) {
        Run *run = insert(parser, start, OP_RUN, greed, sizeof *run);
        run->least = count.least;
        run->most = count.most;
        aim_here(parser, start);
        return;
    }
    bool endless = count.most == UNBOUNDED && width.least;
    if (count.least > 1 || !(endless || count.most == 1)) {
        emit_counted_loop(parser, start, count, greed == LAZY);
    } else {
        if (endless) {
            insert(parser, start + size, OP_SPLIT, greed != LAZY, sizeof(Split));
            aim(parser, start + size, start);
        }
        if (!count.least) {
            insert(parser, start, OP_SPLIT, greed == LAZY, sizeof(Split));
            aim_here(parser, start);
        }
    }
    if (greed == POSSESSIVE)
        make_atomic(parser, start, false);
}

// ---- Groups -------------------------------------------------------------------------------------

static uint32_t group_count(const Parser *parser) {
    return (uint32_t)(parser->widths.size / sizeof(Width));
}

static Width *width_of_group(const Parser *parser, uint32_t group) {
    return (Width *)(void *)parser->widths.data + group;
}

static bool is_closed(const Parser *parser, uint32_t group) {
    return group < group_count(parser) &&
           width_of_group(parser, group)->least <= width_of_group(parser, group)->most;
}

static void check_look_behind(const Parser *parser, uint32_t group) {
    if (parser->first_group_behind == UNSET)
        return;
    if (!is_closed(parser, group))
        reject(parser, parser->reader.at, "cannot refer to an open group");
    if (group >= parser->first_group_behind)
        reject(parser, parser->reader.at,
               "cannot refer to group defined in the same lookbehind subpattern");
}

static Width emit_reference(Parser *parser, uint32_t group, const char *where) {
    if (!is_closed(parser, group))
        reject(parser, where, "cannot refer to an open group");
    check_look_behind(parser, group);
    emit(parser, OP_REFERENCE, re_folding(parser->flags), (int32_t)group);
    return *width_of_group(parser, group);
}

static KilnValue read_group_name(Parser *parser, char closer) {
    const char *start = parser->reader.at;
    KilnValue name = re_read_name(&parser->reader, closer, "group");
    if (!re_is_identifier(parser->reader.vm, name))
        re_reject(&parser->reader, start, "bad character in group name %R", name);
    return name;
}

static uint32_t group_named(const Parser *parser, KilnValue name, const char *where) {
    KilnValue group = kiln_dict_get(parser->reader.vm, parser->names, name);
    if (!group)
        re_reject(&parser->reader, where, "unknown group name %R", name);
    return (uint32_t)kiln_to_int(parser->reader.vm, group);
}

static void close_group(Parser *parser, const char *opening) {
    if (!re_accept(&parser->reader, ')'))
        reject(parser, opening, "missing ), unterminated subpattern");
}

static Width parse_body(Parser *parser, const char *opening) {
    Width width = parse_alternatives(parser);
    close_group(parser, opening);
    return width;
}

static Width parse_capture(Parser *parser, const char *opening) {
    uint32_t group = group_count(parser);
    kiln_write(&parser->widths, &still_open, sizeof still_open);
    emit(parser, OP_SAVE, false, (int32_t)(2 * group));
    Width width = parse_body(parser, opening);
    emit(parser, OP_SAVE, true, (int32_t)(2 * group + 1));
    return *width_of_group(parser, group) = width;
}

static Width parse_named_capture(Parser *parser, const char *opening) {
    KilnVm *vm = parser->reader.vm;
    const char *start = parser->reader.at;
    KilnValue name = read_group_name(parser, '>'), group = kiln_int(vm, group_count(parser));
    KilnValue earlier = kiln_dict_get(vm, parser->names, name);
    if (earlier) {
        KilnWriter out;
        kiln_writer_open(vm, &out);
        kiln_write_format(&out, "%R as group %S; was group %S", name, group, earlier);
        re_reject(&parser->reader, start, "redefinition of group name %S", kiln_writer_str(&out));
    }
    kiln_dict_set(vm, parser->names, name, group);
    return parse_capture(parser, opening);
}

static Width parse_look_around(Parser *parser, const char *opening, bool behind) {
    bool negated = parser->reader.at[-1] == '!';
    size_t start = parser->code.size;
    uint32_t outer = parser->first_group_behind;
    if (behind && outer == UNSET)
        parser->first_group_behind = group_count(parser);
    Width width = parse_body(parser, opening);
    parser->first_group_behind = outer;
    if (behind && (width.least != width.most || width.most == UNBOUNDED))
        reject(parser, NULL,
               width.least == UNBOUNDED ? "looks too much behind"
                                        : "look-behind requires fixed-width pattern");
    if (behind)
        ((Instruction *)insert(parser, start, OP_BACK, 0, sizeof(Instruction)))->operand =
            (int32_t)width.least;
    if (negated)
        insert(parser, start, OP_SPLIT, false, sizeof(Split));
    make_atomic(parser, start, true);
    if (negated) {
        emit(parser, OP_FAIL, 0, 0);
        aim_here(parser, start + sizeof(Instruction));
    }
    return (Width){0, 0};
}

static Width parse_sequence(Parser *parser);

static Width parse_condition(Parser *parser, const char *opening) {
    Reader *reader = &parser->reader;
    const char *where = reader->at;
    KilnValue name = re_read_name(reader, ')', "group");
    uint32_t group = re_is_identifier(reader->vm, name) ? group_named(parser, name, where)
                                                        : re_group_number(reader, name, where);
    if (!group)
        reject(parser, where, "bad group number");
    if (group > parser->highest_tested) {
        parser->highest_tested = group;
        parser->highest_tested_at = where;
    }
    check_look_behind(parser, group);
    size_t test = parser->code.size;
    ((Control *)insert(parser, test, OP_IF, 0, sizeof(Control)))->index = group;
    Width yes = parse_sequence(parser);
    size_t jump = emit(parser, OP_JUMP, 0, 0);
    aim_here(parser, test);
    Width no = re_accept(reader, '|') ? parse_sequence(parser) : (Width){0, 0};
    aim_here(parser, jump);
    if (re_peek(reader) == '|')
        reject(parser, reader->at, "conditional backref with more than two branches");
    close_group(parser, opening);
    return either(yes, no);
}

// ---- Flags --------------------------------------------------------------------------------------

static unsigned flag_of(int letter) {
    static const char letters[] = "iLmsux\0a";
    const char *found = letter > 0 ? memchr(letters, letter, sizeof letters - 1) : NULL;
    return found ? (unsigned)FLAG_IGNORECASE << (found - letters) : 0;
}

// Reads letters up to one of `closers`.
static unsigned read_flags(Parser *parser, const char *closers, const char *missing) {
    Reader *reader = &parser->reader;
    bool adding = closers[1];
    unsigned flags = 0;
    for (unsigned flag; (flag = flag_of(re_peek(reader))); flags |= flag) {
        reader->at++;
        if ((flag & FLAGS_OF_ALPHABET) && !adding)
            reject(parser, reader->at, "bad inline flags: cannot turn off flags 'a', 'u' and 'L'");
        if (flag == FLAG_LOCALE && reader->is_str)
            reject(parser, reader->at, "bad inline flags: cannot use 'L' flag with a str pattern");
        if (flag == FLAG_UNICODE && !reader->is_str)
            reject(parser, reader->at,
                   "bad inline flags: cannot use 'u' flag with a bytes pattern");
        if ((flag & FLAGS_OF_ALPHABET) && (flags & FLAGS_OF_ALPHABET & ~flag))
            reject(parser, reader->at, "bad inline flags: flags 'a', 'u' and 'L' are incompatible");
    }
    int next = re_peek(reader);
    if (next <= 0 || !strchr(closers, next) || !(flags || adding))
        reject(parser, reader->at,
               re_is_letter(next) ? "unknown flag"
               : flags            ? missing
                                  : "missing flag");
    return flags;
}

static Width parse_with_flags(Parser *parser, const char *opening) {
    Reader *reader = &parser->reader;
    unsigned outer = parser->flags, on = read_flags(parser, "-:)", "missing -, : or )");
    if (re_peek(reader) == ')')
        reject(parser, opening, "global flags not at the start of the expression");
    unsigned off = re_accept(reader, '-') ? read_flags(parser, ":", "missing :") : 0;
    if (on & off)
        reject(parser, reader->at, "bad inline flags: flag turned on and off");
    reader->at++;
    parser->flags = (outer & ~off & ~(on & FLAGS_OF_ALPHABET ? FLAGS_OF_ALPHABET : 0U)) | on;
    Width width = parse_body(parser, opening);
    parser->flags = outer;
    return width;
}

// ---- Atoms --------------------------------------------------------------------------------------

// Parses what follows a `(`.
static Width parse_group(Parser *parser) {
    Reader *reader = &parser->reader;
    const char *opening = reader->at - 1;
    if (!re_accept(reader, '?'))
        return parse_capture(parser, opening);
    if (flag_of(re_peek(reader)) || re_peek(reader) == '-' || re_peek(reader) == ':')
        return parse_with_flags(parser, opening);
    if (re_accept(reader, '('))
        return parse_condition(parser, opening);
    if (re_accept(reader, '>')) {
        size_t start = parser->code.size;
        Width width = parse_body(parser, opening);
        make_atomic(parser, start, false);
        return width;
    }
    if (re_accept(reader, 'P')) {
        const char *name = reader->at + 1;
        if (re_accept(reader, '<'))
            return parse_named_capture(parser, opening);
        if (re_accept(reader, '='))
            return emit_reference(parser, group_named(parser, read_group_name(parser, ')'), name),
                                  name);
    } else {
        bool behind = re_accept(reader, '<');
        if (re_accept(reader, '=') || re_accept(reader, '!'))
            return parse_look_around(parser, opening, behind);
    }
    if (reader->at == reader->end)
        reject(parser, reader->at, "unexpected end of pattern");
    re_take(reader);
    re_reject_since(reader, opening + 1, "unknown extension %S");
}

static bool parse_anchor(Parser *parser) {
    static const char letters[] = "AZbB";
    static const uint8_t anchors[] = {AT_START, AT_END, AT_BOUNDARY, AT_NO_BOUNDARY};
    Reader *reader = &parser->reader;
    bool lines = parser->flags & FLAG_MULTILINE;
    Anchor anchor;
    if (re_accept(reader, '^')) {
        anchor = lines ? AT_LINE_START : AT_START;
    } else if (re_accept(reader, '$')) {
        anchor = lines ? AT_LINE_END : AT_LAST_LINE_END;
    } else {
        bool escape = reader->end - reader->at > 1 && *reader->at == '\\';
        const char *letter = escape ? memchr(letters, reader->at[1], sizeof anchors) : NULL;
        if (!letter)
            return false;
        anchor = anchors[letter - letters];
        reader->at += 2;
    }
    emit(parser, OP_ANCHOR, anchor, (parser->flags & FLAG_UNICODE) != 0);
    return true;
}

// Parses one thing that can be repeated. A plain character is left for the caller to write.
static Width parse_atom(Parser *parser, int32_t *character) {
    Reader *reader = &parser->reader;
    const char *start = reader->at;
    uint32_t first = re_take(reader), group;
    unsigned class = first == '\\' ? re_read_class(reader) : 0;
    if (first == '(')
        return parse_group(parser);
    if (first == '[') {
        re_parse_set(reader, &parser->code, parser->flags);
    } else if (first == '.' || class) {
        SetBuilder builder = re_set_open(&parser->code, parser->flags, reader->is_str);
        if (!class && !(parser->flags & FLAG_DOTALL))
            re_set_add(&builder, '\n', '\n');
        re_set_close(&builder, class, !class);
    } else if (first == '\\' && (group = re_read_reference(reader))) {
        if (group >= group_count(parser))
            re_reject(reader, start + 1, "invalid group reference %S", kiln_int(reader->vm, group));
        return emit_reference(parser, group, start);
    } else {
        *character = (int32_t)(first == '\\' ? re_read_escaped_character(reader) : first);
    }
    return (Width){1, 1};
}

// ---- Sequences ----------------------------------------------------------------------------------

static bool accept_text(Reader *reader, const char *text) {
    size_t size = strlen(text);
    bool found = (size_t)(reader->end - reader->at) >= size && !memcmp(reader->at, text, size);
    reader->at += found ? size : 0;
    return found;
}

static bool skip_past(Reader *reader, char closer) {
    while (reader->at < reader->end && *reader->at != closer)
        reader->at += *reader->at == '\\' && reader->end - reader->at > 1 ? 2 : 1;
    return re_accept(reader, closer);
}

// Skips comments, and in a verbose pattern whitespace.
static void skip_ignored(Parser *parser) {
    for (Reader *reader = &parser->reader;;) {
        const char *start = reader->at;
        int next = parser->flags & FLAG_VERBOSE ? re_peek(reader) : END_OF_TEXT;
        if (next == ' ' || (next >= '\t' && next <= '\r'))
            reader->at++;
        else if (next == '#')
            skip_past(reader, '\n');
        else if (!accept_text(reader, "(?#"))
            return;
        else if (!skip_past(reader, ')'))
            reject(parser, start, "missing ), unterminated comment");
    }
}

static bool needs_set(const Parser *parser, int32_t character) {
    return (parser->flags & FLAG_IGNORECASE) && (character >= 0x80 || re_is_letter(character));
}

// Parses an atom and its quantifier. *literal is the OP_LITERAL that ends the code, or SIZE_MAX.
static Width parse_piece(Parser *parser, size_t *literal) {
    Reader *reader = &parser->reader;
    size_t start = parser->code.size;
    int32_t character = NO_CHARACTER;
    Width width = parse_atom(parser, &character), count;
    skip_ignored(parser);
    bool repeated = read_quantifier(parser, &count);
    if (character != NO_CHARACTER && !repeated && !needs_set(parser, character)) {
        if (*literal == SIZE_MAX)
            *literal = emit(parser, OP_LITERAL, 0, 0);
        extend_literal(parser, *literal, (uint32_t)character);
        return width;
    }
    *literal = SIZE_MAX;
    if (character != NO_CHARACTER)
        emit_character_set(parser, (uint32_t)character);
    if (!repeated)
        return width;
    Greed greed = re_accept(reader, '?') ? LAZY : re_accept(reader, '+') ? POSSESSIVE : GREEDY;
    emit_repeat(parser, start, width, count, greed);
    skip_ignored(parser);
    const char *again = reader->at;
    if (read_quantifier(parser, &(Width){0}))
        reject(parser, again, "multiple repeat");
    return (Width){saturated((uint64_t)width.least * count.least),
                   saturated((uint64_t)width.most * count.most)};
}

static Width parse_sequence(Parser *parser) {
    Reader *reader = &parser->reader;
    Width total = {0, 0}, width;
    kiln_check_stack(reader->vm);
    for (size_t literal = SIZE_MAX;;) {
        if (parser->code.size > LARGEST_PROGRAM)
            kiln_raise(reader->vm, &kiln_overflow_error, "the regular expression is too large");
        skip_ignored(parser);
        const char *start = reader->at;
        if (start == reader->end || *start == '|' || *start == ')')
            return total;
        if (read_quantifier(parser, &width))
            reject(parser, start, "nothing to repeat");
        if (parse_anchor(parser)) {
            literal = SIZE_MAX;
            continue;
        }
        width = parse_piece(parser, &literal);
        total = (Width){saturated((uint64_t)total.least + width.least),
                        saturated((uint64_t)total.most + width.most)};
    }
}

static Width parse_alternatives(Parser *parser) {
    size_t start = parser->code.size;
    size_t jumps = 0; // those to the end, each with the offset of the one before as its operand
    Width width = parse_sequence(parser);
    while (re_accept(&parser->reader, '|')) {
        insert(parser, start, OP_SPLIT, false, sizeof(Split));
        jumps = emit(parser, OP_JUMP, 0, (int32_t)jumps);
        aim_here(parser, start);
        start = parser->code.size;
        width = either(width, parse_sequence(parser));
    }
    for (size_t earlier; jumps; jumps = earlier) {
        earlier = (size_t)code_at(parser, jumps)->operand;
        aim_here(parser, jumps);
    }
    return width;
}

// ---- The whole pattern --------------------------------------------------------------------------

static void parse_global_flags(Parser *parser) {
    for (Reader *reader = &parser->reader;;) {
        skip_ignored(parser);
        const char *start = reader->at;
        unsigned flags = accept_text(reader, "(?") && flag_of(re_peek(reader))
                             ? read_flags(parser, "-:)", "missing -, : or )")
                             : 0;
        if (!flags || !re_accept(reader, ')')) {
            reader->at = start;
            return;
        }
        parser->flags |= flags;
    }
}

static unsigned checked_flags(KilnVm *vm, unsigned flags, bool is_str) {
    if (flags & (is_str ? FLAG_LOCALE : FLAG_UNICODE))
        kiln_raise(vm, &kiln_value_error, "cannot use %s flag with a %s pattern",
                   is_str ? "LOCALE" : "UNICODE", is_str ? "str" : "bytes");
    if ((flags & FLAG_ASCII) && (flags & (FLAG_LOCALE | FLAG_UNICODE)))
        kiln_raise(vm, &kiln_value_error, "ASCII and %s flags are incompatible",
                   is_str ? "UNICODE" : "LOCALE");
    return is_str && !(flags & FLAG_ASCII) ? flags | FLAG_UNICODE : flags;
}

Pattern *re_compile(KilnVm *vm, KilnValue source, unsigned flags) {
    Subject text = re_subject(vm, source);
    Parser parser = {re_reader(vm, &text), .names = kiln_dict(vm), .flags = flags,
                     .first_group_behind = UNSET};
    kiln_writer_open(vm, &parser.code);
    kiln_writer_open(vm, &parser.widths);
    kiln_write(&parser.widths, &still_open, sizeof still_open);
    parse_global_flags(&parser);
    parser.flags = checked_flags(vm, parser.flags, text.is_str);
    Width width = parse_alternatives(&parser);
    if (parser.reader.at != parser.reader.end)
        reject(&parser, parser.reader.at, "unbalanced parenthesis");
    uint32_t groups = group_count(&parser);
    if (parser.highest_tested >= groups)
        re_reject(&parser.reader, parser.highest_tested_at, "invalid group reference %S",
                  kiln_int(vm, parser.highest_tested));
    emit(&parser, OP_SUCCEED, 0, 0);

    void *code = memcpy(kiln_memory(vm, parser.code.size), parser.code.data, parser.code.size);
    Pattern *pattern = kiln_new(vm, &re_pattern_type);
    pattern->source = source;
    pattern->names = parser.names;
    pattern->memory = kiln_memory_value(code);
    pattern->flags = parser.flags;
    pattern->is_str = text.is_str;
    pattern->program = (Program){code, groups, 2 * groups - (uint32_t)parser.lowest_register,
                                 .least = width.least};
    re_place_guards(vm, &pattern->program, parser.code.size);
    return pattern;
}
