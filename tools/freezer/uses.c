// Listing what code does with names, from which the build tells what it needs linked.
//
// Each code object is read once, from top to bottom, with a note of what each register was last
// given: a constant, the Use that fetched it, or NULL for anything else. So the Use of `decode` in
// `data.decode("utf-16")` learns its owner and its arguments. A constant is forgotten wherever two
// paths meet, so one that is reported is certain.
#include "freezer.h"

#define OPERANDS(name, operands) operands,
static const char *const operand_formats[] = {OPCODES(OPERANDS)};

typedef struct Use {
    KilnObject base;
    KilnValue kind, name, owner, arguments, keywords;
    uint32_t line;
    bool is_sure;
} Use;

KILN_TYPE(freezer_use_type, "_kiln_freezer.Use", Use, .sealed = true,
          .members = KILN_MEMBERS(KILN_READONLY_FIELD("kind", Use, kind),
                                  KILN_READONLY_FIELD("name", Use, name),
                                  KILN_READONLY_FIELD("owner", Use, owner),
                                  KILN_READONLY_FIELD("arguments", Use, arguments),
                                  KILN_READONLY_FIELD("keywords", Use, keywords),
                                  KILN_READONLY_FIELD("line", Use, line),
                                  KILN_READONLY_FIELD("is_sure", Use, is_sure)));

enum { REGISTER_COUNT = 256 };

typedef struct Reader {
    Job *job;
    const Code *code;
    size_t at;
    size_t sure_from; // no instruction before this one is certain to run
    bool *is_target;  // for each instruction, whether something jumps to it
    Dict *members;    // the names that a class body has bound so far
    KilnValue held[REGISTER_COUNT];
} Reader;

// Returns 0 if the instruction does not jump.
static size_t target_of(const Code *code, size_t at) {
    uint32_t word = code->instructions[at];
    const char *format = operand_formats[OPCODE(word)];
    size_t end = at + kn_instruction_size(OPCODE(word));
    if (strchr(format, 'j'))
        return end + (size_t)(int32_t)code->instructions[at + 1];
    if (strchr(format, 'J'))
        return end + (size_t)ARG_J(word);
    return strchr(format, 'L') ? end + (size_t)ARG_L(word) : 0;
}

static bool *find_targets(KilnVm *vm, const Code *code) {
    bool *is_target = kiln_memory(vm, code->instruction_count + 1);
    memset(is_target, 0, code->instruction_count + 1);
    for (size_t at = 0; at < code->instruction_count; at = freezer_next_instruction(code, at))
        is_target[target_of(code, at)] = true;
    for (size_t i = 0; i < code->handler_count; i++) {
        uint32_t target = kn_code_handlers(code)[i].target_and_reg >> 8;
        is_target[target == HANDLER_ACTIVE ? 0 : target] = true;
    }
    return is_target;
}

static bool is_sure(const Reader *reader) {
    if (reader->at < reader->sure_from)
        return false;
    const Handler *handlers = kn_code_handlers(reader->code);
    for (size_t i = 0; i < reader->code->handler_count; i++)
        if (handlers[i].start <= reader->at && reader->at < handlers[i].end)
            return false;
    return true;
}

static Use *as_use(KilnValue value) {
    return value && kn_is(value, &freezer_use_type) ? (Use *)value : NULL;
}

static KilnValue note(Reader *reader, const char *kind, KilnValue name, KilnValue owner) {
    KilnVm *vm = reader->job->vm;
    Use *use = kiln_new(vm, &freezer_use_type);
    use->kind = kiln_value(kn_intern_string(vm, kind));
    use->name = name;
    use->owner = kiln_value(as_use(owner));
    use->line = kn_code_line(reader->code, reader->at);
    use->is_sure = is_sure(reader);
    kiln_append(vm, reader->job->report->uses, kiln_value(use));
    return kiln_value(use);
}

static void give_arguments(Reader *reader, Use *use, size_t count, const KilnValue *values) {
    KilnValue known[REGISTER_COUNT];
    for (size_t i = 0; i < count; i++)
        known[i] = values[i] ? values[i] : kiln_value(&kn_ellipsis);
    use->arguments = kiln_tuple(reader->job->vm, count, known);
}

static KilnValue constant(const Reader *reader, size_t index) {
    return reader->code->constants->items[index];
}

// The constant that an instruction names by its word X, if it has one, or else by its C.
static KilnValue last_constant(const Reader *reader) {
    const uint32_t *words = reader->code->instructions + reader->at;
    return constant(reader, kn_instruction_size(OPCODE(*words)) > 1 ? words[1] : ARG_C(*words));
}

static void read_call(Reader *reader, uint32_t word, bool is_method, bool has_keywords) {
    KilnValue *held = reader->held;
    Use *callee = as_use(held[ARG_A(word)]);
    if (callee) {
        give_arguments(reader, callee, ARG_B(word), held + ARG_A(word) + 1 + is_method);
        callee->keywords = has_keywords ? last_constant(reader) : NULL;
    }
    for (size_t i = ARG_A(word); i < reader->code->register_count; i++)
        held[i] = NULL;
    held[ARG_C(word)] = NULL;
}

// `a ** b` is listed as a call of `pow`.
static void read_power(Reader *reader, KilnValue base, KilnValue exponent) {
    KilnValue name = kiln_value(kn_intern_string(reader->job->vm, "pow"));
    Use *use = as_use(note(reader, "operator", name, NULL));
    give_arguments(reader, use, 2, (KilnValue[]){base, exponent});
}

// Returns what the instruction leaves in its register A.
static KilnValue read_instruction(Reader *reader, uint32_t word) {
    KilnVm *vm = reader->job->vm;
    const KilnValue *globals = reader->code->unit->globals->keys;
    KilnValue a = reader->held[ARG_A(word)], b = reader->held[ARG_B(word)];
    KilnValue c = reader->held[ARG_C(word)];
    switch (OPCODE(word)) {
    case OP_LOAD: return constant(reader, ARG_D(word));
    case OP_MOVE: return as_use(b) ? note(reader, "copy", as_use(b)->name, b) : b;
    case OP_GET_GLOBAL: return note(reader, "read", globals[ARG_D(word)], NULL);
    case OP_SET_GLOBAL: note(reader, "bind", globals[ARG_D(word)], a); break;
    case OP_GET_NAME:
        if (kn_table_get(vm, &reader->members->table, constant(reader, ARG_D(word))))
            break;
        return note(reader, "read", constant(reader, ARG_D(word)), NULL);
    case OP_SET_NAME:
        note(reader, "member", constant(reader, ARG_D(word)), a);
        kn_table_set(vm, &reader->members->table, constant(reader, ARG_D(word)), KILN_TRUE);
        break;
    case OP_GET_ATTR:
    case OP_GET_ATTR_FAR:
    case OP_GET_METHOD:
    case OP_GET_METHOD_FAR: return note(reader, "attribute", last_constant(reader), b);
    case OP_SET_ATTR:
    case OP_SET_ATTR_FAR: note(reader, "store", last_constant(reader), b); break;
    case OP_SET_ITEM:
        if (as_use(b) && c && kn_is_a(c, &kiln_str_type))
            note(reader, "item", c, b);
        break;
    case OP_POWER:
    case OP_IN_PLACE_POWER: read_power(reader, b, c); break;
    case OP_POWER_K:
    case OP_IN_PLACE_POWER_K: read_power(reader, b, last_constant(reader)); break;
    case OP_CALL: read_call(reader, word, false, false); break;
    case OP_CALL_METHOD: read_call(reader, word, true, false); break;
    case OP_CALL_KEYWORDS: read_call(reader, word, false, true); break;
    case OP_CALL_METHOD_KEYWORDS: read_call(reader, word, true, true); break;
    case OP_CALL_SPREAD: reader->held[ARG_C(word)] = NULL; break;
    case OP_FOR_RANGE: return a;
    case OP_FOR_NEXT: reader->held[ARG_B(word)] = NULL; break;
    case OP_UNPACK:
    case OP_UNPACK_STAR: memset(reader->held, 0, sizeof reader->held); break;
    case OP_INTRINSIC:
        return ARG_C(word) == INTRINSIC_IMPORT ? note(reader, "import", a, NULL) : NULL;
    default: break;
    }
    return NULL;
}

// Whether this is the test of `if __name__ == "__main__":`, in the module where that is true.
static bool is_main_guard(const Reader *reader, uint32_t word) {
    if (OPCODE(word) != OP_IF_EQUAL_K || ARG_C(word) || reader->job->module_name != SYM(__main__))
        return false;
    const Use *left = as_use(reader->held[ARG_A(word)]);
    return left && left->name == kiln_value(SYM(__name__)) &&
           constant(reader, ARG_B(word)) == kiln_value(SYM(__main__));
}

void freezer_list_uses(Job *job, const Code *code) {
    size_t mark = kn_arena_mark(job->vm);
    Reader reader = {.job = job,
                     .code = code,
                     .sure_from = code == job->top_level ? 0 : SIZE_MAX,
                     .is_target = find_targets(job->vm, code),
                     .members = kn_dict_new(job->vm)};
    for (; reader.at < code->instruction_count;
         reader.at = freezer_next_instruction(code, reader.at)) {
        uint32_t word = code->instructions[reader.at];
        for (size_t i = 0; reader.is_target[reader.at] && i < code->register_count; i++)
            reader.held[i] = kiln_value(as_use(reader.held[i]));
        size_t target = OPCODE(word) == OP_RETURN_K ? SIZE_MAX : target_of(code, reader.at);
        if (target > reader.sure_from && !is_main_guard(&reader, word))
            reader.sure_from = target;
        KilnValue result = read_instruction(&reader, word);
        if (operand_formats[OPCODE(word)][0] == 'r')
            reader.held[ARG_A(word)] = result;
    }
    kn_arena_reset(job->vm, mark);
}
