// Working out what can come next at each choice of a finished program.
#include "program.h"

#include <string.h>

// Past this many instructions a choice goes unguarded, which keeps compiling linear.
enum { LOOK_AHEAD = 48 };

typedef struct Survey {
    const Instruction *code;
    int32_t *waiting; // the offsets that have been reached, in order
    size_t count;
    uint32_t *reached; // a bit for each word of the code
} Survey;

static size_t size_of(const Instruction *pc) {
    switch ((Opcode)pc->op) {
    case OP_LITERAL: return sizeof *pc + re_padded((size_t)pc->operand);
    case OP_SET: return re_set_size((const Set *)pc);
    case OP_RUN: return (size_t)pc->operand;
    case OP_SPLIT: return sizeof(Split);
    case OP_IF: return sizeof(Control);
    case OP_LOOP: return sizeof(Loop);
    default: return sizeof *pc;
    }
}

static const Instruction *after(const Instruction *pc) {
    return re_ahead(pc, (ptrdiff_t)size_of(pc));
}

static void reach(Survey *survey, const Instruction *pc) {
    int32_t offset = (int32_t)((const char *)pc - (const char *)survey->code);
    if (!re_has_bit(survey->reached, (unsigned)offset / 4)) {
        re_add_bit(survey->reached, (unsigned)offset / 4);
        survey->waiting[survey->count++] = offset;
    }
}

static void admit_set(Guard *guard, const Set *set) {
    for (size_t i = 0; i < 4; i++) {
        guard->bits[i] |= set->bits[i];
        if (set->bits[4 + i] || set->head.mode)
            re_add_bit(guard->bits, GUARD_HIGH);
    }
}

// Adds what an instruction can read first, and reaches where it can go without reading. Returns
// false if anything might follow. That holds for a cut, which must be reached even if failure is
// certain after it.
static bool visit(Survey *survey, const Instruction *pc, Guard *guard) {
    switch ((Opcode)pc->op) {
    case OP_SUCCEED:
    case OP_REFERENCE:
    case OP_CUT:
    case OP_BACK: return false;
    case OP_FAIL: return true;
    case OP_LITERAL: {
        uint8_t byte = *(const uint8_t *)(pc + 1);
        re_add_bit(guard->bits, byte < 0x80 ? byte : GUARD_HIGH);
        return true;
    }
    case OP_SET: admit_set(guard, (const Set *)pc); return true;
    case OP_RUN:
        admit_set(guard, (const Set *)((const Run *)pc + 1));
        if (((const Run *)pc)->least)
            return true;
        break;
    case OP_ANCHOR:
        if (pc->mode < AT_END || pc->mode > AT_LINE_END)
            break;
        re_add_bit(guard->bits, '\n');
        re_add_bit(guard->bits, GUARD_END);
        return true;
    case OP_JUMP: reach(survey, re_ahead(pc, pc->operand)); return true;
    case OP_SPLIT:
    case OP_IF:
    case OP_LOOP: reach(survey, re_ahead(pc, pc->operand)); break;
    default: break;
    }
    reach(survey, after(pc));
    return true;
}

static Guard guard_for(Survey *survey, const Instruction *start, size_t most) {
    Guard guard = {{0}};
    reach(survey, start);
    for (size_t i = 0; i < survey->count; i++) {
        if (i == most || !visit(survey, re_ahead(survey->code, survey->waiting[i]), &guard)) {
            memset(&guard, 0xFF, sizeof guard);
            break;
        }
    }
    while (survey->count)
        survey->reached[survey->waiting[--survey->count] / 4 / 32] = 0;
    return guard;
}

// A greedy run need never give back a character that nothing after it can start with.
static void guard_run(Survey *survey, Run *run) {
    run->after = guard_for(survey, after(&run->head), LOOK_AHEAD);
    Guard own = {{0}};
    admit_set(&own, (const Set *)(run + 1));
    uint32_t shared = 0;
    for (size_t i = 0; i < sizeof own.bits / sizeof *own.bits; i++)
        shared |= own.bits[i] & run->after.bits[i];
    if (run->least == run->most || (run->head.mode == GREEDY && !shared))
        run->head.mode = POSSESSIVE;
}

static void study_start(Program *program, bool uses_groups) {
    const Instruction *pc = program->code;
    while (pc->op == OP_SAVE)
        pc++;
    program->anchored = pc->op == OP_ANCHOR && pc->mode == AT_START;
    if (pc->op == OP_RUN && ((const Run *)pc)->most == UNBOUNDED && !uses_groups)
        program->leading = (const Run *)pc;
    while (pc->op == OP_SAVE || pc->op == OP_ANCHOR)
        pc++;
    program->first_byte = pc->op == OP_LITERAL ? *(const uint8_t *)(pc + 1) : -1;
}

void re_place_guards(KilnVm *vm, Program *program, size_t size) {
    Survey survey = {program->code, kiln_memory(vm, size / sizeof(Instruction) * sizeof(int32_t)),
                     0, kiln_memory(vm, size / 32 + sizeof(uint32_t))};
    bool uses_groups = false;
    for (const Instruction *pc = program->code; pc->op != OP_SUCCEED; pc = after(pc)) {
        uses_groups |= pc->op == OP_REFERENCE || pc->op == OP_IF;
        if (pc->op == OP_RUN) {
            guard_run(&survey, (Run *)pc);
        } else if (pc->op == OP_SPLIT) {
            ((Split *)pc)->onward = guard_for(&survey, after(pc), LOOK_AHEAD);
            ((Split *)pc)->target = guard_for(&survey, re_ahead(pc, pc->operand), LOOK_AHEAD);
        }
    }
    program->first = guard_for(&survey, program->code, SIZE_MAX);
    study_start(program, uses_groups);
}
