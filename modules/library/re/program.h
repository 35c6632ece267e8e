// A compiled regular expression: a program for a backtracking machine.
//
// The machine reads the subject's bytes in place, UTF-8 for a str, so a position is an offset. It
// has registers, for the edges of groups and the counts of loops, and a stack in the heap. The
// stack holds the choices that remain and the old values of registers, so going back to a choice
// also undoes all that was done since.
//
// Instructions are structs of differing sizes, end to end. Jumps are relative, which lets the
// parser put an instruction in front of code that it has already written.
#ifndef RE_PROGRAM_H
#define RE_PROGRAM_H

#include <kiln/unicode.h>

enum {
    FLAG_IGNORECASE = 2,
    FLAG_LOCALE = 4,
    FLAG_MULTILINE = 8,
    FLAG_DOTALL = 16,
    FLAG_UNICODE = 32,
    FLAG_VERBOSE = 64,
    FLAG_ASCII = 256,
    FLAGS_OF_ALPHABET = FLAG_LOCALE | FLAG_UNICODE | FLAG_ASCII,
};

#define UNSET UINT32_MAX
#define UNBOUNDED UINT32_MAX

// The comment names the struct, if it is more than an Instruction, and says what `operand` is.
typedef enum Opcode {
    OP_SUCCEED,
    OP_FAIL,
    OP_LITERAL,   // the number of bytes that follow, which are padded to a whole word
    OP_SET,       // Set: one character
    OP_RUN,       // Run: characters of the Set that follows it; the distance past that
    OP_ANCHOR,    // `mode` is an Anchor
    OP_JUMP,      // a distance
    OP_SPLIT,     // Split: goes on, or else jumps; with `mode` set it tries the jump first
    OP_SAVE,      // the register that takes the position; `mode` is set at the end of a group
    OP_REFERENCE, // a group; `mode` is a Folding
    OP_IF,        // Control: jumps unless the group `index` has matched
    OP_ENTER,     // a loop's two registers: its count, and where its last optional turn started
    OP_LOOP,      // Loop: jumps out, or goes on to a Split and an OP_TURN, or past those if it must
    OP_TURN,      // the loop's registers
    OP_MARK,      // two registers, for the height of the stack and the position
    OP_CUT,       // drops the choices made since that mark; with `mode` set it also returns there
    OP_BACK,      // the characters to step back over
} Opcode;

typedef enum Anchor {
    AT_START,
    AT_LINE_START,
    AT_END,
    AT_LAST_LINE_END,
    AT_LINE_END,
    AT_BOUNDARY,
    AT_NO_BOUNDARY, // for these two, `operand` says whether words are Unicode's
} Anchor;

typedef enum Greed { GREEDY, LAZY, POSSESSIVE } Greed;
typedef enum Folding { FOLD_NOTHING, FOLD_ASCII, FOLD_UNICODE } Folding;

typedef struct Instruction {
    uint8_t op, mode;
    int32_t operand;
} Instruction;

// What may come next if the code at some place is to match: a bit for each ASCII character, one for
// all other bytes, and one for the end. It spares the machine choices that could only fail.
typedef struct Guard {
    uint32_t bits[5];
} Guard;

enum { GUARD_HIGH = 128, GUARD_END };

typedef struct Range {
    uint32_t first, last;
} Range;

// Each class is followed by its complement.
enum { CLASS_DIGIT = 1, CLASS_SPACE = 4, CLASS_WORD = 16 };

// `bits` answers for every byte. In a str's Set the high ones are all alike, and stand for every
// character outside ASCII, unless `mode` is set: then they are clear, and the rest is consulted.
typedef struct Set {
    Instruction head; // `operand` counts the ranges
    uint32_t bits[8];
    uint8_t classes;
    bool unicode, folded, negated;
    Range ranges[]; // sorted and apart
} Set;

typedef struct Run {
    Instruction head; // `mode` is a Greed
    uint32_t least, most;
    Guard after;
} Run;

typedef struct Split {
    Instruction head;
    Guard onward, target;
} Split;

typedef struct Control {
    Instruction head;
    uint32_t index;
} Control;

typedef struct Loop {
    Control control; // `index` is the first of its registers
    uint32_t least, most;
} Loop;

typedef struct Program {
    const Instruction *code;
    uint32_t groups;    // with the whole match, which is group 0
    uint32_t registers; // those of groups count up from 0, and the others down from -1
    uint32_t least;     // the fewest characters in a match
    Guard first;
    int first_byte;     // the only one that a match can start with, or -1
    bool anchored;      // it matches at the start alone
    const Run *leading; // if an attempt fails, so would one from any later place in this run
} Program;

static inline const Instruction *re_ahead(const void *instruction, ptrdiff_t bytes) {
    return (const void *)((const char *)instruction + bytes);
}

static inline size_t re_padded(size_t size) {
    return (size + 3) & ~(size_t)3;
}

static inline size_t re_set_size(const Set *set) {
    return sizeof *set + (size_t)set->head.operand * sizeof(Range);
}

static inline bool re_has_bit(const uint32_t *bits, unsigned index) {
    return bits[index / 32] >> index % 32 & 1;
}

static inline void re_add_bit(uint32_t *bits, unsigned index) {
    bits[index / 32] |= 1U << index % 32;
}

bool re_is_word(KilnVm *vm, uint32_t character, bool unicode);
// What all the characters that differ from this one only in case are turned into.
uint32_t re_fold(KilnVm *vm, uint32_t character, Folding folding);
// Consults the classes and ranges of a set.
bool re_set_has(KilnVm *vm, const Set *set, uint32_t character);

// Fills in the guards of finished code, and what the program knows about where a match can start.
void re_place_guards(KilnVm *vm, Program *program, size_t size);

// ---- Matching -----------------------------------------------------------------------------------

typedef struct Choice {
    int32_t what; // the offset of the instruction that left a choice, or one of the Undo kinds
    uint32_t position, extra;
} Choice;

typedef enum Goal { GOAL_SEARCH, GOAL_MATCH, GOAL_FULL_MATCH } Goal;

// It lives on the C stack, and must not be copied.
typedef struct Matcher {
    KilnVm *vm;
    const Program *program;
    const uint8_t *text, *end;
    bool wide;           // a str that is not ASCII
    uint32_t *registers; // after a match, the start and end of each group, or UNSET
    uint32_t last_group; // the last to close, or 0
    uint32_t fuel;       // the steps until the next safe point
    Choice *stack, *stack_end;
    KilnWriter spill; // holds the stack once it outgrows `first_stack`
    Choice first_stack[24];
    uint32_t first_registers[20];
} Matcher;

void re_matcher_open(KilnVm *vm, Matcher *matcher, const Program *program, const void *text,
                     size_t size, bool wide);
// With `must_advance`, an empty match at `start` does not count.
bool re_matcher_run(Matcher *matcher, Goal goal, size_t start, bool must_advance);

#endif
