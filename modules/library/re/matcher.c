// The backtracking machine that program.h describes.
#include "program.h"

#include <string.h>

enum { STEPS_BETWEEN_SAFE_POINTS = 256 };

// Entries of the stack that are not choices. `position` has the old value of the register `extra`.
enum Undo { UNDO_REGISTER = -1, UNDO_LAST_GROUP = -2 };

typedef const uint8_t *Place;

void re_matcher_open(KilnVm *vm, Matcher *m, const Program *program, const void *text, size_t size,
                     bool wide) {
    m->vm = vm;
    m->program = program;
    m->text = text;
    m->end = m->text + size;
    m->wide = wide;
    m->fuel = STEPS_BETWEEN_SAFE_POINTS;
    m->stack = m->first_stack;
    m->stack_end = m->stack + sizeof m->first_stack / sizeof *m->stack;
    kiln_writer_open(vm, &m->spill);
    size_t needed = program->registers * sizeof *m->registers;
    m->registers =
        needed > sizeof m->first_registers ? kiln_memory(vm, needed) : m->first_registers;
    m->registers += program->registers - 2 * program->groups;
}

// ---- The stack ----------------------------------------------------------------------------------

// Doubles a stack that is full, and returns its top.
static Choice *grow_stack(Matcher *m) {
    size_t count = (size_t)(m->stack_end - m->stack), size = count * sizeof(Choice);
    if (count > INT32_MAX / 2)
        kiln_raise(m->vm, &kiln_memory_error, "the match has too many choices to remember");
    if (m->stack == m->first_stack)
        kiln_write(&m->spill, m->stack, size);
    m->spill.size = size;
    kiln_write_reserve(&m->spill, size);
    m->stack = (void *)m->spill.data;
    m->stack_end = m->stack + 2 * count;
    return m->stack + count;
}

static inline Choice *push(Matcher *m, Choice *top, int32_t what, uint32_t position,
                           uint32_t extra) {
    if (top == m->stack_end)
        top = grow_stack(m);
    *top = (Choice){what, position, extra};
    return top + 1;
}

static inline Choice *assign(Matcher *m, Choice *top, int32_t index, uint32_t value) {
    top = push(m, top, UNDO_REGISTER, m->registers[index], (uint32_t)index);
    m->registers[index] = value;
    return top;
}

// Drops the choices above a height, and keeps what is needed to undo their work.
static Choice *cut(const Matcher *m, const Choice *top, uint32_t height) {
    Choice *kept = m->stack + height;
    for (const Choice *entry = kept; entry < top; entry++)
        if (entry->what < 0)
            *kept++ = *entry;
    return kept;
}

static inline void spend(Matcher *m, size_t steps) {
    if (steps < m->fuel) {
        m->fuel -= (uint32_t)steps;
    } else {
        m->fuel = STEPS_BETWEEN_SAFE_POINTS;
        kiln_safe_point(m->vm);
    }
}

// ---- Characters ---------------------------------------------------------------------------------

static inline uint32_t offset_of(const Matcher *m, Place at) {
    return (uint32_t)(at - m->text);
}

static inline Place next_place(const Matcher *m, Place at) {
    return at + (*at < 0x80 || !m->wide ? 1 : *at < 0xE0 ? 2 : *at < 0xF0 ? 3 : 4);
}

static inline Place previous_place(const Matcher *m, Place at) {
    do
        at--;
    while (m->wide && (*at & 0xC0) == 0x80);
    return at;
}

static inline uint32_t character_at(const Matcher *m, Place at) {
    const char *text = (const char *)at;
    return *at < 0x80 || !m->wide ? *at : kiln_read_code_point(&text);
}

static inline bool admits(const Matcher *m, const Guard *guard, Place at) {
    return re_has_bit(guard->bits, at == m->end ? GUARD_END : *at < 0x80 ? *at : GUARD_HIGH);
}

static inline bool is_in(const Matcher *m, const Set *set, Place at) {
    return at < m->end &&
           (re_has_bit(set->bits, *at) ||
            (*at >= 0x80 && set->head.mode && re_set_has(m->vm, set, character_at(m, at))));
}

// Steps over as many characters of a set as there are, up to `most`.
static inline Place skip_set(const Matcher *m, const Set *set, Place at, uint32_t most) {
    if (m->wide && most != UNBOUNDED) {
        for (; most && is_in(m, set, at); most--)
            at = next_place(m, at);
        return at;
    }
    for (Place end = most < (size_t)(m->end - at) ? at + most : m->end;; at = next_place(m, at)) {
        while (at < end && re_has_bit(set->bits, *at))
            at++;
        if (!m->wide || !is_in(m, set, at))
            return at;
    }
}

// Steps over exactly `count` characters of a set, or returns NULL.
static inline Place take_set(const Matcher *m, const Set *set, Place at, uint32_t count) {
    for (; count; count--, at = next_place(m, at))
        if (!is_in(m, set, at))
            return NULL;
    return at;
}

static inline Place take_bytes(const Matcher *m, Place at, Place bytes, size_t size) {
    if (size > (size_t)(m->end - at))
        return NULL;
    for (size_t i = 0; i < size; i++)
        if (at[i] != bytes[i])
            return NULL;
    return at + size;
}

static bool has_matched(const Matcher *m, size_t group) {
    const uint32_t *edges = &m->registers[2 * group];
    return edges[1] != UNSET && edges[0] <= edges[1];
}

static Place take_group(Matcher *m, Place at, size_t group, Folding folding) {
    if (!has_matched(m, group))
        return NULL;
    Place from = m->text + m->registers[2 * group], to = m->text + m->registers[2 * group + 1];
    spend(m, (size_t)(to - from));
    if (folding == FOLD_NOTHING)
        return take_bytes(m, at, from, (size_t)(to - from));
    for (; from < to; from = next_place(m, from), at = next_place(m, at)) {
        if (at == m->end || re_fold(m->vm, character_at(m, from), folding) !=
                                re_fold(m->vm, character_at(m, at), folding))
            return NULL;
    }
    return at;
}

static Place step_back(const Matcher *m, Place at, uint32_t count) {
    for (; count && at > m->text; count--)
        at = previous_place(m, at);
    return count ? NULL : at;
}

static bool is_at(const Matcher *m, const Instruction *anchor, Place at) {
    switch ((Anchor)anchor->mode) {
    case AT_START: return at == m->text;
    case AT_LINE_START: return at == m->text || at[-1] == '\n';
    case AT_END: return at == m->end;
    case AT_LAST_LINE_END: return at == m->end || (at + 1 == m->end && *at == '\n');
    case AT_LINE_END: return at == m->end || *at == '\n';
    default: break;
    }
    bool unicode = anchor->operand;
    bool before =
        at > m->text && re_is_word(m->vm, character_at(m, previous_place(m, at)), unicode);
    bool after = at < m->end && re_is_word(m->vm, character_at(m, at), unicode);
    return m->text != m->end && (before != after) == (anchor->mode == AT_BOUNDARY);
}

// ---- Runs ---------------------------------------------------------------------------------------

static inline const Set *set_of(const Run *run) {
    return (const Set *)(run + 1);
}

// Finds the first end of a run, from `choice->position` on, that what follows admits. A greedy run
// retreats as far as the offset `extra`; a lazy one may take `extra` more characters.
static inline Place settle(Matcher *m, const Run *run, Choice *choice) {
    Place at = m->text + choice->position;
    if (run->head.mode == LAZY) {
        for (; !admits(m, &run->after, at); at = next_place(m, at), choice->extra--)
            if (!choice->extra || !is_in(m, set_of(run), at))
                return NULL;
    } else {
        for (; !admits(m, &run->after, at); at = previous_place(m, at))
            if (at == m->text + choice->extra)
                return NULL;
    }
    return at;
}

// Moves a run's choice on to the end after `at`, or returns false if there is none.
static inline bool has_another_end(const Matcher *m, const Run *run, Choice *choice, Place at) {
    bool lazy = run->head.mode == LAZY;
    if (lazy ? !choice->extra || !is_in(m, set_of(run), at) : at == m->text + choice->extra)
        return false;
    choice->position = offset_of(m, lazy ? next_place(m, at) : previous_place(m, at));
    choice->extra -= lazy;
    return true;
}

// ---- The machine --------------------------------------------------------------------------------

// Tries for a match at `start`. One that fails leaves the registers as they were. In the switch,
// `continue` goes on to the instruction at `pc`, and `break` goes back to the latest choice.
static bool attempt(Matcher *m, Place start, bool to_end, bool must_advance) {
    const Instruction *code = m->program->code, *pc = code;
    uint32_t *registers = m->registers;
    Choice *top = m->stack, choice;
    Place at = start;
    for (;;) {
        switch ((Opcode)pc->op) {
        case OP_SUCCEED:
            if ((to_end && at != m->end) || (must_advance && at == start))
                break;
            registers[0] = offset_of(m, start);
            registers[1] = offset_of(m, at);
            return true;
        case OP_FAIL: break;
        case OP_LITERAL:
            if (!(at = take_bytes(m, at, (Place)(pc + 1), (size_t)pc->operand)))
                break;
            pc = re_ahead(pc + 1, (ptrdiff_t)re_padded((size_t)pc->operand));
            continue;
        case OP_SET:
            if (!is_in(m, (const Set *)pc, at))
                break;
            at = next_place(m, at);
            pc = re_ahead(pc, (ptrdiff_t)re_set_size((const Set *)pc));
            continue;
        case OP_RUN: {
            const Run *run = (const Run *)pc;
            Place shortest = take_set(m, set_of(run), at, run->least);
            if (!shortest)
                break;
            uint32_t spare = run->most == UNBOUNDED ? UNBOUNDED : run->most - run->least;
            at = pc->mode == LAZY ? shortest : skip_set(m, set_of(run), shortest, spare);
            spend(m, (size_t)(at - shortest) + run->least);
            if (pc->mode != POSSESSIVE) {
                choice =
                    (Choice){(int32_t)((const char *)pc - (const char *)code), offset_of(m, at),
                             pc->mode == LAZY ? spare : offset_of(m, shortest)};
                goto end_run;
            }
            pc = re_ahead(pc, pc->operand);
            continue;
        }
        case OP_ANCHOR:
            if (!is_at(m, pc++, at))
                break;
            continue;
        case OP_JUMP: pc = re_ahead(pc, pc->operand); continue;
        case OP_SPLIT: {
            const Split *split = (const Split *)pc;
            bool onward = admits(m, &split->onward, at), target = admits(m, &split->target, at);
            if (!onward && !target)
                break;
            if (onward && target)
                top = push(m, top, (int32_t)((const char *)pc - (const char *)code),
                           offset_of(m, at), 0);
            pc = re_ahead(pc, target && (pc->mode || !onward) ? pc->operand : (int)sizeof *split);
            continue;
        }
        case OP_SAVE:
            top = assign(m, top, pc->operand, offset_of(m, at));
            if (pc->mode && m->last_group != (uint32_t)pc->operand / 2) {
                top = push(m, top, UNDO_LAST_GROUP, m->last_group, 0);
                m->last_group = (uint32_t)pc->operand / 2;
            }
            pc++;
            continue;
        case OP_REFERENCE:
            if (!(at = take_group(m, at, (size_t)pc->operand, pc->mode)))
                break;
            pc++;
            continue;
        case OP_IF:
            pc = re_ahead(pc, has_matched(m, ((const Control *)pc)->index) ? (int)sizeof(Control)
                                                                           : pc->operand);
            continue;
        case OP_ENTER:
            top = assign(m, assign(m, top, pc->operand, 0), pc->operand + 1, UNSET);
            pc++;
            continue;
        case OP_LOOP: {
            const Loop *loop = (const Loop *)pc;
            int32_t index = (int32_t)loop->control.index;
            spend(m, 1);
            if (registers[index] < loop->least) {
                top = assign(m, top, index, registers[index] + 1);
                pc = re_ahead(loop + 1, sizeof(Split) + sizeof(Instruction));
            } else {
                // A turn that matched nothing is the last.
                bool done =
                    registers[index] >= loop->most || registers[index + 1] == offset_of(m, at);
                pc = re_ahead(pc, done ? pc->operand : (int)sizeof *loop);
            }
            continue;
        }
        case OP_TURN:
            top = assign(m, top, pc->operand, registers[pc->operand] + 1);
            top = assign(m, top, pc->operand + 1, offset_of(m, at));
            pc++;
            continue;
        case OP_MARK:
            // These need no undoing: once the cut is passed, nothing returns to what precedes it.
            registers[pc->operand] = (uint32_t)(top - m->stack);
            registers[pc->operand + 1] = offset_of(m, at);
            pc++;
            continue;
        case OP_CUT:
            spend(m, 1);
            top = cut(m, top, registers[pc->operand]);
            at = pc->mode ? m->text + registers[pc->operand + 1] : at;
            pc++;
            continue;
        case OP_BACK:
            if (!(at = step_back(m, at, (uint32_t)pc++->operand)))
                break;
            continue;
        }
    backtrack:
        for (;;) {
            if (top == m->stack)
                return false;
            choice = *--top;
            if (choice.what >= 0)
                break;
            *(choice.what == UNDO_REGISTER ? &registers[(int32_t)choice.extra] : &m->last_group) =
                choice.position;
        }
        spend(m, 1);
        pc = re_ahead(code, choice.what);
        if (pc->op == OP_SPLIT) {
            at = m->text + choice.position;
            pc = re_ahead(pc, pc->mode ? (int)sizeof(Split) : pc->operand);
            continue;
        }
    end_run:
        if (!(at = settle(m, (const Run *)pc, &choice)))
            goto backtrack;
        if (has_another_end(m, (const Run *)pc, &choice, at))
            top = push(m, top, choice.what, choice.position, choice.extra);
        pc = re_ahead(pc, pc->operand);
    }
}

// The first place from `at` on where a match could start, or NULL.
static Place find_candidate(const Matcher *m, Place at) {
    const Program *program = m->program;
    if (program->first_byte >= 0)
        return memchr(at, program->first_byte, (size_t)(m->end - at));
    for (; !admits(m, &program->first, at); at++)
        if (at == m->end)
            return NULL;
    return at;
}

bool re_matcher_run(Matcher *m, Goal goal, size_t start, bool must_advance) {
    const Program *program = m->program;
    if (start > (size_t)(m->end - m->text))
        return false;
    memset(m->registers, 0xFF, 2 * sizeof *m->registers * program->groups);
    m->last_group = 0;
    Place first = m->text + start;
    if (goal != GOAL_SEARCH || program->anchored)
        return attempt(m, first, goal == GOAL_FULL_MATCH, must_advance);
    for (Place at = first; (at = find_candidate(m, at)); at = next_place(m, at)) {
        if ((size_t)(m->end - at) < program->least)
            break;
        if (attempt(m, at, false, must_advance && at == first))
            return true;
        spend(m, 16);
        if (program->leading)
            at = skip_set(m, set_of(program->leading), at, UNBOUNDED);
        if (at == m->end)
            break;
    }
    return false;
}
