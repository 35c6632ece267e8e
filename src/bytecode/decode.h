// Taking instructions apart, for the tools that read code: the disassembler and the freezer.
//
// It is driven by the operand letters of opcodes.h, so a new instruction needs nothing here. The
// runtime has no use for it, and firmware does not link it.
#ifndef KILN_DECODE_H
#define KILN_DECODE_H

#include "bytecode/code.h"

typedef struct Operand {
    char letter; // as opcodes.h has it, or 0 after the last
    // A register, a number, the position of a constant or a global, or where a jump leads.
    int32_t number;
    KilnValue constant; // that constant, or the name of that global; else NULL
} Operand;

typedef struct Instruction {
    Opcode opcode;
    const char *name;
    size_t position, end;
    Operand operands[5]; // A, B, C and X, as far as it has them
    KilnValue constant;  // that of the operand which has one, or NULL
    size_t target;       // where it may jump to, or 0
} Instruction;

// Steps to the next instruction, from one that is zeroed. Returns false after the last.
bool kn_next_instruction(const Code *code, Instruction *instruction);

#endif
