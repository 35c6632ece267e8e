// Listing what code does with names, from which the build tells what it needs linked.
//
// Each code object is read once, from top to bottom, with a note of what each register was last
// given: a constant, the Use that fetched it, or NULL for anything else. So the Use of `decode` in
// `data.decode("utf-16")` learns its owner and its arguments. A constant is forgotten wherever two
// paths meet, so one that is reported is certain.
#include "freezer.h"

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
    Instruction at;
    size_t sure_from; // no instruction before this one is certain to run
    bool *is_target;  // for each instruction, whether something jumps to it
    Dict *members;    // the names that a class body has bound so far
    KilnValue held[REGISTER_COUNT];
} Reader;

static bool *find_targets(KilnVm *vm, const Code *code) {
    bool *is_target = kiln_memory(vm, code->instruction_count + 1);
    memset(is_target, 0, code->instruction_count + 1);
    for (Instruction instruction = {0}; kn_next_instruction(code, &instruction);)
        is_target[instruction.target] = true;
    for (size_t i = 0; i < code->handler_count; i++) {
        uint32_t target = kn_code_handlers(code)[i].target_and_reg >> 8;
        is_target[target == HANDLER_ACTIVE ? 0 : target] = true;
    }
    return is_target;
}

static bool is_sure(const Reader *reader) {
    if (reader->at.position < reader->sure_from)
        return false;
    const Handler *handlers = kn_code_handlers(reader->code);
    for (size_t i = 0; i < reader->code->handler_count; i++)
        if (handlers[i].start <= reader->at.position && reader->at.position < handlers[i].end)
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
    use->line = kn_code_line(reader->code, reader->at.position);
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

enum { A, B, C };

static size_t number(const Reader *reader, size_t operand) {
    return (size_t)reader->at.operands[operand].number;
}

// What is known of an operand, which may be a register or a constant.
static KilnValue known_value(const Reader *reader, size_t index) {
    const Operand *operand = &reader->at.operands[index];
    return operand->letter == 'r' ? reader->held[operand->number] : operand->constant;
}

static void read_call(Reader *reader, bool is_method) {
    KilnValue *held = reader->held;
    size_t first = number(reader, A);
    Use *callee = as_use(held[first]);
    if (callee) {
        give_arguments(reader, callee, number(reader, B), held + first + 1 + is_method);
        callee->keywords = reader->at.constant;
    }
    for (size_t i = first; i < reader->code->register_count; i++)
        held[i] = NULL;
    held[number(reader, C)] = NULL;
}

// `a ** b` is listed as a call of `pow`.
static void read_power(Reader *reader, KilnValue base, KilnValue exponent) {
    KilnValue name = kiln_value(kn_intern_string(reader->job->vm, "pow"));
    Use *use = as_use(note(reader, "operator", name, NULL));
    give_arguments(reader, use, 2, (KilnValue[]){base, exponent});
}

// Returns what the instruction leaves in its register A.
static KilnValue read_instruction(Reader *reader) {
    KilnVm *vm = reader->job->vm;
    const Report *report = reader->job->report;
    KilnValue a = known_value(reader, A), b = known_value(reader, B), c = known_value(reader, C);
    KilnValue name = reader->at.constant;
    switch (reader->at.opcode) {
    case OP_LOAD: return b;
    case OP_MOVE: return as_use(b) ? note(reader, "copy", as_use(b)->name, b) : b;
    case OP_GET_GLOBAL:
        kiln_append(vm, report->reads, name);
        return note(reader, "read", name, NULL);
    case OP_SET_GLOBAL:
        kiln_append(vm, report->binds, name);
        note(reader, "bind", name, a);
        break;
    case OP_GET_NAME:
        kiln_append(vm, report->reads, name);
        if (kn_table_get(vm, &reader->members->table, name))
            break;
        return note(reader, "read", name, NULL);
    case OP_SET_NAME:
        note(reader, "member", name, a);
        kn_table_set(vm, &reader->members->table, name, KILN_TRUE);
        break;
    case OP_GET_ATTR:
    case OP_GET_ATTR_FAR:
    case OP_GET_METHOD:
    case OP_GET_METHOD_FAR: return note(reader, "attribute", name, b);
    case OP_SET_ATTR:
    case OP_SET_ATTR_FAR: note(reader, "store", name, b); break;
    case OP_SET_ITEM:
        if (as_use(b) && c && kn_is_a(c, &kiln_str_type))
            note(reader, "item", c, b);
        break;
    case OP_POWER:
    case OP_POWER_K:
    case OP_IN_PLACE_POWER:
    case OP_IN_PLACE_POWER_K: read_power(reader, b, c); break;
    case OP_CALL:
    case OP_CALL_KEYWORDS: read_call(reader, false); break;
    case OP_CALL_METHOD:
    case OP_CALL_METHOD_KEYWORDS: read_call(reader, true); break;
    case OP_CALL_SPREAD: reader->held[number(reader, C)] = NULL; break;
    case OP_FOR_RANGE: return a;
    case OP_FOR_NEXT: reader->held[number(reader, B)] = NULL; break;
    case OP_UNPACK:
    case OP_UNPACK_STAR: memset(reader->held, 0, sizeof reader->held); break;
    case OP_INTRINSIC:
        return number(reader, C) == INTRINSIC_IMPORT ? note(reader, "import", a, NULL) : NULL;
    default: break;
    }
    return NULL;
}

// Whether this is the test of `if __name__ == "__main__":`, in the module where that is true.
static bool is_main_guard(const Reader *reader) {
    if (reader->at.opcode != OP_IF_EQUAL_K || number(reader, C) ||
        reader->job->module_name != SYM(__main__))
        return false;
    const Use *left = as_use(known_value(reader, A));
    return left && left->name == kiln_value(SYM(__name__)) &&
           known_value(reader, B) == kiln_value(SYM(__main__));
}

void freezer_list_uses(Job *job, const Code *code) {
    size_t mark = kn_arena_mark(job->vm);
    Reader reader = {.job = job,
                     .code = code,
                     .sure_from = code == job->top_level ? 0 : SIZE_MAX,
                     .is_target = find_targets(job->vm, code),
                     .members = kn_dict_new(job->vm)};
    while (kn_next_instruction(code, &reader.at)) {
        for (size_t i = 0; reader.is_target[reader.at.position] && i < code->register_count; i++)
            reader.held[i] = kiln_value(as_use(reader.held[i]));
        size_t target = reader.at.opcode == OP_RETURN_K ? SIZE_MAX : reader.at.target;
        if (target > reader.sure_from && !is_main_guard(&reader))
            reader.sure_from = target;
        KilnValue result = read_instruction(&reader);
        if (reader.at.operands[A].letter == 'r')
            reader.held[number(&reader, A)] = result;
    }
    kn_arena_reset(job->vm, mark);
}
