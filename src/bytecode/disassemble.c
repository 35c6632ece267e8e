// Listings of bytecode, driven by the operand letters of opcodes.h.
#include "bytecode/code.h"

#include "object/exception.h"

#define OPCODE_ENTRY(name, operands) {#name, operands},
static const struct {
    const char *name;
    char operands[6];
} opcodes[] = {OPCODES(OPCODE_ENTRY)};

#define INTRINSIC_NAME(name) #name,
static const char *const intrinsic_names[] = {INTRINSICS(INTRINSIC_NAME)};

static void write_constant(KilnWriter *out, KilnValue constant) {
    if (kn_is(constant, &kn_code_type))
        kiln_write_format(out, " <code %S>", kiln_value(kn_as_code(constant)->name));
    else
        kiln_write_format(out, " %R", constant);
}

// `end` is the position after the instruction, from which its jump counts.
static void write_operand(KilnWriter *out, const Code *code, char letter, int32_t operand,
                          size_t end) {
    switch (letter) {
    case '-': break;
    case 'r':
    case 'u': kiln_write_format(out, " %c%d", letter, (int)operand); break;
    case 'k':
    case 'K': write_constant(out, code->constants->items[operand]); break;
    case 'G': kiln_write_format(out, " %S", code->unit->globals->keys[operand]); break;
    case 'j':
    case 'J':
    case 'L': kiln_write_format(out, " -> %04d", (int)end + (int)operand); break;
    default: kiln_write_format(out, " %d", (int)operand);
    }
}

static int32_t read_operand(const uint32_t *instruction, char letter, size_t index) {
    switch (letter) {
    case 'K':
    case 'G':
    case 'N': return (int32_t)ARG_D(*instruction);
    case 'J': return ARG_J(*instruction);
    case 'L': return ARG_L(*instruction);
    default: return (int32_t)(index < 3 ? *instruction >> 8 * (index + 1) & 0xFF : instruction[1]);
    }
}

static void write_instruction(KilnWriter *out, const Code *code, size_t position) {
    const uint32_t *instruction = code->instructions + position;
    Opcode opcode = OPCODE(*instruction);
    const char *letters = opcodes[opcode].operands;
    kiln_write_format(out, "  %04zu  line %u  %s", position, (unsigned)kn_code_line(code, position),
                      opcodes[opcode].name);
    for (size_t i = 0; letters[i]; i++) {
        if (opcode == OP_INTRINSIC && i == 2)
            kiln_write_format(out, " %s", intrinsic_names[ARG_C(*instruction)]);
        else if (letters[i] != '+')
            write_operand(out, code, letters[i], read_operand(instruction, letters[i], i),
                          position + kn_instruction_size(opcode));
    }
    kn_write_byte(out, '\n');
}

static void write_handler(KilnWriter *out, const Handler *handler) {
    unsigned target = handler->target_and_reg >> 8, reg = handler->target_and_reg & 0xFF;
    kiln_write_format(out, "  %04u to %04u ", (unsigned)handler->start, (unsigned)handler->end);
    if (target == HANDLER_ACTIVE)
        kiln_write_format(out, "handles r%u\n", reg);
    else
        kiln_write_format(out, "catches r%u -> %04u\n", reg, target);
}

void kn_disassemble(KilnWriter *out, const Code *code) {
    kn_check_stack(out->vm);
    kiln_write_format(out, "%S: %d registers, names %R\n", kiln_value(code->qualified_name),
                      code->register_count, kiln_value(code->names));
    for (size_t position = 0; position < code->instruction_count;
         position += kn_instruction_size(OPCODE(code->instructions[position])))
        write_instruction(out, code, position);
    for (size_t i = 0; i < code->handler_count; i++)
        write_handler(out, kn_code_handlers(code) + i);
    for (size_t i = 0; i < code->constants->count; i++) {
        if (kn_is(code->constants->items[i], &kn_code_type)) {
            kn_write_byte(out, '\n');
            kn_disassemble(out, kn_as_code(code->constants->items[i]));
        }
    }
}
