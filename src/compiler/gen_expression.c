// Generates expressions, for their value or for their truth.
#include "compiler/gen.h"

// The position of a node's value among the constants, if it has one that fits a byte, or else -1.
static int near_constant(Emitter *emitter, const Node *node) {
    KilnValue value = kn_node_value(node);
    unsigned position = value ? kn_constant(emitter, value) : MAX_OPERAND + 1;
    return position <= MAX_OPERAND ? (int)position : -1;
}

unsigned kn_gen_push(Emitter *emitter, const Node *node) {
    unsigned reg = kn_push(emitter);
    kn_gen_into(emitter, node, reg);
    return reg;
}

unsigned kn_gen_operand(Emitter *emitter, const Node *node) {
    int reg = kn_gen_checked_register(emitter, node);
    if (reg != NO_REGISTER && !(node->variable->home->flags & VARIABLE_WALRUS))
        return (unsigned)reg;
    return kn_gen_push(emitter, node);
}

void kn_gen_arithmetic(Emitter *emitter, Opcode opcode, unsigned to, unsigned left,
                       const Node *right) {
    int constant = near_constant(emitter, right);
    Opcode with_constant = opcode == OP_GET_ITEM ? OP_GET_ITEM_K : opcode + ARITHMETIC_COUNT;
    if (constant >= 0)
        kn_emit(emitter, with_constant, to, left, (unsigned)constant);
    else
        kn_emit(emitter, opcode, to, left, kn_gen_operand(emitter, right));
}

void kn_gen_attribute(Emitter *emitter, Opcode opcode, unsigned a, unsigned object,
                      const Str *name) {
    unsigned constant = kn_constant(emitter, name);
    if (constant <= MAX_OPERAND) {
        if (opcode == OP_SET_ATTR && object == 0 && emitter->scope->name == SYM(__init__))
            kn_emit_fact(emitter, FACT_ATTRIBUTE, constant);
        kn_emit(emitter, opcode, a, object, constant);
    } else {
        kn_emit(emitter, opcode - OP_GET_ATTR + OP_GET_ATTR_FAR, a, object, 0);
        kn_emit_extra(emitter, constant);
    }
}

// ---- Conditions ---------------------------------------------------------------------------------

static unsigned gen_comparand(Emitter *emitter, const Node *comparand) {
    bool is_search = comparand->op == TEST_IN || comparand->op == TEST_NOT_IN;
    if (is_search && !comparand->next && comparand->first->kind == NODE_LIST)
        return kn_gen_push_iterable(emitter, comparand->first);
    return kn_gen_operand(emitter, comparand->first);
}

// One link of a comparison. Returns the register of its right side, if another link follows.
static unsigned branch_on_link(Emitter *emitter, unsigned left, const Node *link, bool when,
                               Label *to) {
    bool is_identity = link->op == TEST_IS || link->op == TEST_IS_NOT;
    bool is_search = link->op == TEST_IN || link->op == TEST_NOT_IN;
    int constant = link->next || is_search ? -1 : near_constant(emitter, link->first);
    unsigned right = constant >= 0 ? (unsigned)constant : gen_comparand(emitter, link);
    Opcode opcode = OP_IF_IN;
    if (is_identity)
        opcode = constant >= 0 ? OP_IF_IS_K : OP_IF_IS;
    else if (!is_search)
        opcode = (constant >= 0 ? OP_IF_LESS_K : OP_IF_LESS) + (link->op - KILN_LESS);
    bool negated = link->op == TEST_IS_NOT || link->op == TEST_NOT_IN;
    kn_emit_branch(emitter, opcode, left, right, when != negated, to);
    return right;
}

static KN_NOINLINE void branch_on_comparison(Emitter *emitter, const Node *test, bool when,
                                             Label *to) {
    Label after = {0};
    unsigned left = kn_gen_operand(emitter, test->first);
    const Node *link = test->second;
    for (; link->next; link = link->next)
        left = branch_on_link(emitter, left, link, false, when ? &after : to);
    branch_on_link(emitter, left, link, when, to);
    kn_place(emitter, &after);
}

static KN_NOINLINE void branch_on_logic(Emitter *emitter, const Node *test, bool when, Label *to) {
    Label after = {0};
    bool decisive = test->kind == NODE_OR;
    const Node *operand = test->first;
    for (; operand->next; operand = operand->next)
        kn_gen_branch(emitter, operand, decisive, decisive == when ? to : &after);
    kn_gen_branch(emitter, operand, when, to);
    kn_place(emitter, &after);
}

static KN_NOINLINE void branch_on_conditional(Emitter *emitter, const Node *test, bool when,
                                              Label *to) {
    Label otherwise = {0}, after = {0};
    kn_gen_branch(emitter, test->first, false, &otherwise);
    kn_gen_branch(emitter, test->second, when, to);
    kn_jump(emitter, &after);
    kn_place(emitter, &otherwise);
    kn_gen_branch(emitter, test->third, when, to);
    kn_place(emitter, &after);
}

void kn_gen_branch(Emitter *emitter, const Node *test, bool when, Label *to) {
    kn_check_stack(emitter->compiler->vm);
    unsigned top = emitter->top;
    uint32_t offset = emitter->offset;
    emitter->offset = test->offset;
    switch (test->kind) {
    case NODE_CONSTANT:
        if (kn_truth(emitter->compiler->vm, test->value) == when)
            kn_jump(emitter, to);
        break;
    case NODE_NOT: kn_gen_branch(emitter, test->first, !when, to); break;
    case NODE_AND:
    case NODE_OR: branch_on_logic(emitter, test, when, to); break;
    case NODE_COMPARE: branch_on_comparison(emitter, test, when, to); break;
    case NODE_CONDITIONAL: branch_on_conditional(emitter, test, when, to); break;
    default:
        kn_emit_branch(emitter, when ? OP_IF_TRUE : OP_IF_FALSE, kn_gen_operand(emitter, test), 0,
                       0, to);
    }
    emitter->offset = offset;
    emitter->top = top;
}

// ---- Values that branch -------------------------------------------------------------------------

static KN_NOINLINE void gen_comparison(Emitter *emitter, const Node *node, unsigned to) {
    Label after = {0};
    unsigned result = node->second->next ? kn_push(emitter) : to;
    unsigned left = kn_gen_operand(emitter, node->first);
    for (const Node *link = node->second; link; link = link->next) {
        unsigned right = gen_comparand(emitter, link);
        kn_emit(emitter, OP_COMPARE, result, left, right);
        kn_emit_extra(emitter, link->op);
        if (link->next)
            kn_emit_branch(emitter, OP_IF_FALSE, result, 0, 0, &after);
        left = right;
    }
    kn_place(emitter, &after);
    kn_emit_move(emitter, to, result);
}

static KN_NOINLINE void gen_logic(Emitter *emitter, const Node *node, unsigned to) {
    Label after = {0};
    unsigned result = kn_push(emitter);
    for (const Node *operand = node->first; operand; operand = operand->next) {
        kn_gen_into(emitter, operand, result);
        if (operand->next)
            kn_emit_branch(emitter, node->kind == NODE_OR ? OP_IF_TRUE : OP_IF_FALSE, result, 0, 0,
                           &after);
    }
    kn_place(emitter, &after);
    kn_emit_move(emitter, to, result);
}

static KN_NOINLINE void gen_conditional(Emitter *emitter, const Node *node, unsigned to) {
    Label otherwise = {0}, after = {0};
    kn_gen_branch(emitter, node->first, false, &otherwise);
    kn_gen_into(emitter, node->second, to);
    kn_jump(emitter, &after);
    kn_place(emitter, &otherwise);
    kn_gen_into(emitter, node->third, to);
    kn_place(emitter, &after);
}

// ---- Suspending ---------------------------------------------------------------------------------

void kn_gen_delegate(Emitter *emitter, Intrinsic prepare, const Str *method) {
    unsigned iterator = emitter->top - 1;
    Label yield = {0}, send = {0};
    if (method)
        kn_push_constant(emitter, method);
    kn_emit_intrinsic(emitter, prepare, iterator);
    unsigned value = kn_push_constant(emitter, KILN_NONE);
    kn_jump(emitter, &send);
    emitter->flow = send.flow;
    kn_place(emitter, &yield);
    kn_emit(emitter, OP_YIELD_FROM, iterator, 0, 0);
    kn_place(emitter, &send);
    kn_emit_branch(emitter, OP_SEND, iterator, 0, 0, &yield);
    kn_emit_move(emitter, iterator, value);
    emitter->top = value;
}

void kn_gen_yield(Emitter *emitter, const Node *value, unsigned to) {
    unsigned top = emitter->top;
    unsigned reg = value ? kn_gen_operand(emitter, value) : kn_push_constant(emitter, KILN_NONE);
    kn_emit(emitter, OP_YIELD, to, reg, 0);
    emitter->top = top;
}

// ---- Any value ----------------------------------------------------------------------------------

static unsigned gen_slice_part(Emitter *emitter, const Node *part) {
    return part ? kn_gen_push(emitter, part) : kn_push_constant(emitter, KILN_NONE);
}

// Returns the register that has the value: `to` where one instruction can put it there.
static unsigned gen_value(Emitter *emitter, const Node *node, unsigned to) {
    unsigned reg;
    switch (node->kind) {
    case NODE_CONSTANT: kn_emit_with(emitter, OP_LOAD, to, node->value); break;
    case NODE_NAME: kn_gen_load(emitter, node, to); break;
    case NODE_ATTRIBUTE:
        emitter->offset += node->number;
        kn_gen_attribute(emitter, OP_GET_ATTR, to, kn_gen_operand(emitter, node->second),
                         node->name);
        break;
    case NODE_SUBSCRIPT:
    case NODE_BINARY:
        kn_gen_arithmetic(emitter, node->kind == NODE_BINARY ? OP_ADD + node->op : OP_GET_ITEM, to,
                          kn_gen_operand(emitter, node->first), node->second);
        break;
    case NODE_SLICE:
        reg = gen_slice_part(emitter, node->first);
        gen_slice_part(emitter, node->second);
        gen_slice_part(emitter, node->third);
        kn_emit(emitter, OP_SLICE, to, reg, 0);
        break;
    case NODE_UNARY:
    case NODE_NOT:
        kn_emit(emitter, node->kind == NODE_NOT ? OP_NOT : OP_UNARY, to,
                kn_gen_operand(emitter, node->first), node->op);
        break;
    case NODE_CALL: kn_gen_call(emitter, node, to); break;
    case NODE_AND:
    case NODE_OR: gen_logic(emitter, node, to); break;
    case NODE_COMPARE: gen_comparison(emitter, node, to); break;
    case NODE_CONDITIONAL: gen_conditional(emitter, node, to); break;
    case NODE_TUPLE:
    case NODE_LIST:
    case NODE_SET:
    case NODE_DICT: kn_gen_display(emitter, node, to); break;
    case NODE_FSTRING: kn_gen_fstring(emitter, node, to); break;
    case NODE_YIELD: kn_gen_yield(emitter, node->first, to); break;
    case NODE_LIBRARY: return kn_gen_import(emitter, node->name, 0, KILN_NONE);
    case NODE_COMPREHENSION: return kn_gen_comprehension(emitter, node);
    case NODE_FUNCTION:
    case NODE_CLASS: return kn_gen_definition(emitter, node);
    case NODE_WALRUS:
        reg = kn_gen_push(emitter, node->second);
        kn_gen_store(emitter, node->first, reg);
        return reg;
    case NODE_YIELD_FROM:
    case NODE_AWAIT:
        reg = kn_gen_push(emitter, node->first);
        kn_gen_delegate(
            emitter, node->kind == NODE_AWAIT ? INTRINSIC_AWAITABLE : INTRINSIC_YIELD_FROM_ITERATOR,
            NULL);
        return reg;
    default: kn_reject_here(emitter, "can't use starred expression here");
    }
    return to;
}

void kn_gen_into(Emitter *emitter, const Node *node, unsigned to) {
    kn_check_stack(emitter->compiler->vm);
    unsigned top = emitter->top;
    uint32_t offset = emitter->offset;
    emitter->offset = node->offset;
    // The top temporary is free until it gets the result, so the first operand can be put there.
    if (to + 1 == top && to >= emitter->scope->variable_count)
        emitter->top = to;
    kn_emit_move(emitter, to, gen_value(emitter, node, to));
    emitter->offset = offset;
    emitter->top = top;
}
