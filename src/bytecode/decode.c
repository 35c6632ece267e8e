#include "bytecode/decode.h"

#include <string.h>

#define OPCODE_ENTRY(name, operands) {#name, operands},
static const struct {
    const char *name;
    char letters[6];
} opcodes[] = {OPCODES(OPCODE_ENTRY)};

static int32_t read_number(const uint32_t *words, char letter, size_t index) {
    switch (letter) {
    case 'K':
    case 'G':
    case 'N': return (int32_t)ARG_D(*words);
    case 'J': return ARG_J(*words);
    case 'L': return ARG_L(*words);
    default: return (int32_t)(index < 3 ? *words >> 8 * (index + 1) & 0xFF : words[1]);
    }
}

bool kn_next_instruction(const Code *code, Instruction *instruction) {
    size_t position = instruction->end;
    if (position == code->instruction_count)
        return false;
    const uint32_t *words = code->instructions + position;
    Opcode opcode = OPCODE(*words);
    *instruction = (Instruction){.opcode = opcode,
                                 .name = opcodes[opcode].name,
                                 .position = position,
                                 .end = position + kn_instruction_size(opcode)};
    size_t count = 0;
    for (const char *letter = opcodes[opcode].letters; *letter; letter++) {
        if (*letter == '+')
            continue;
        Operand operand = {*letter, read_number(words, *letter, count), NULL};
        if (strchr("jJL", *letter)) {
            operand.number += (int32_t)instruction->end;
            instruction->target = (size_t)operand.number;
        } else if (strchr("kKG", *letter)) {
            const KilnValue *values =
                *letter == 'G' ? code->unit->globals->keys : code->constants->items;
            instruction->constant = operand.constant = values[operand.number];
        }
        instruction->operands[count++] = operand;
    }
    return true;
}
