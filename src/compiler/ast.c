// Making nodes, asking about them, and folding the constant ones.
#include "compiler/ast.h"

#include "container/sequence.h"
#include "number/number.h"

#define NODE_SHAPE(kind, slots, has_datum) {slots, has_datum},
static const struct {
    uint8_t slots;
    bool has_datum;
} shapes[] = {NODE_KINDS(NODE_SHAPE)};

Node *kn_node_new(Compiler *compiler, NodeKind kind, uint32_t offset, Node *first, Node *second) {
    size_t slots = shapes[kind].slots;
    Node *node = kn_pool_allocate(compiler, offsetof(Node, first) + slots * sizeof(Node *));
    node->kind = (uint8_t)kind;
    node->offset = offset;
    if (slots > 0)
        node->first = first;
    if (slots > 1)
        node->second = second;
    return node;
}

Node *kn_node_constant(Compiler *compiler, uint32_t offset, KilnValue value) {
    Node *node = kn_node_new(compiler, NODE_CONSTANT, offset, NULL, NULL);
    node->value = value;
    return node;
}

void kn_nodes_append(NodeList *list, Node *node) {
    *(list->last ? &list->last->next : &list->first) = node;
    list->last = node;
}

size_t kn_nodes_count(const Node *list) {
    size_t count = 0;
    for (; list; list = list->next)
        count++;
    return count;
}

Node *kn_node_children(const Node *node, unsigned slot) {
    if (slot >= shapes[node->kind].slots)
        return NULL;
    switch (slot) {
    case 0: return shapes[node->kind].has_datum ? NULL : node->first;
    case 1: return node->second;
    case 2: return node->third;
    default: return node->fourth;
    }
}

// `()` stays a TUPLE, because it can be a target.
KilnValue kn_node_value(const Node *node) {
    if (node->kind == NODE_TUPLE && !node->first)
        return kiln_value(&kn_empty_tuple);
    return node->kind == NODE_CONSTANT ? node->value : NULL;
}

static const Tuple *collect(Compiler *compiler, const Node *list) {
    Tuple *tuple = kn_tuple_new(compiler->vm, kn_nodes_count(list));
    for (size_t i = 0; list; list = list->next)
        tuple->items[i++] = list->kind == NODE_TUPLE ? kn_node_value(list) : list->value;
    return tuple;
}

const Tuple *kn_nodes_values(Compiler *compiler, const Node *list) {
    for (const Node *node = list; node; node = node->next)
        if (!kn_node_value(node))
            return NULL;
    return collect(compiler, list);
}

const Tuple *kn_nodes_names(Compiler *compiler, const Node *list) {
    return collect(compiler, list);
}

const Str *kn_node_docstring(const Node *statement) {
    KilnValue value = statement->kind == NODE_EXPRESSION ? kn_node_value(statement->first) : NULL;
    return value && kn_is(value, &kiln_str_type) ? kn_as_str(value) : NULL;
}

static const char *describe_constant(KilnValue value) {
    return value == KILN_NONE                  ? "None"
           : value == KILN_TRUE                ? "True"
           : value == KILN_FALSE               ? "False"
           : value == kiln_value(&kn_ellipsis) ? "ellipsis"
                                               : "literal";
}

const char *kn_node_describe(const Node *node) {
    switch (node->kind) {
    case NODE_CONSTANT: return describe_constant(node->value);
    case NODE_NAME: return "name";
    case NODE_ATTRIBUTE: return "attribute";
    case NODE_SUBSCRIPT: return "subscript";
    case NODE_CALL: return kn_node_is_imaginary(node) ? "literal" : "function call";
    case NODE_STARRED: return "starred";
    case NODE_COMPARE: return "comparison";
    case NODE_CONDITIONAL: return "conditional expression";
    case NODE_WALRUS: return "named expression";
    case NODE_TUPLE: return "tuple";
    case NODE_LIST: return "list";
    case NODE_SET: return "set display";
    case NODE_DICT: return "dict literal";
    case NODE_FSTRING: return "f-string expression";
    case NODE_YIELD:
    case NODE_YIELD_FROM: return "yield expression";
    case NODE_AWAIT: return "await expression";
    case NODE_FUNCTION: return "lambda";
    case NODE_COMPREHENSION:
        return node->op == NODE_LIST   ? "list comprehension"
               : node->op == NODE_SET  ? "set comprehension"
               : node->op == NODE_DICT ? "dict comprehension"
                                       : "generator expression";
    default: return "expression";
    }
}

// ---- Folding ------------------------------------------------------------------------------------

enum { MAX_FOLDED_BITS = 128 };

// Whether arithmetic on a node can take no time or memory to speak of.
static bool is_modest_number(const Node *node) {
    if (node->kind != NODE_CONSTANT)
        return false;
    if (kn_is_small(node->value) || kn_is_float(node->value))
        return true;
    if (!kn_is_int(node->value))
        return false;
    int32_t digits = kn_as_big_int(node->value)->signed_count;
    return digits >= -MAX_FOLDED_BITS / 32 && digits <= MAX_FOLDED_BITS / 32;
}

// Whether an operation on modest numbers is sure to succeed, and to have a modest cost.
static bool is_safe(KilnVm *vm, KilnOperator op, KilnValue left, KilnValue right) {
    bool both_ints = kn_is_int(left) && kn_is_int(right);
    int64_t base, count;
    switch (op) {
    case KILN_ADD:
    case KILN_SUBTRACT:
    case KILN_MULTIPLY: return true;
    case KILN_DIVIDE:
    case KILN_FLOOR_DIVIDE:
    case KILN_MODULO: return kn_truth(vm, right);
    case KILN_AND:
    case KILN_OR:
    case KILN_XOR: return both_ints;
    case KILN_SHIFT_LEFT:
    case KILN_SHIFT_RIGHT:
    case KILN_POWER:
        return both_ints && kn_int_fits(right, &count) && count >= 0 && count <= MAX_FOLDED_BITS &&
               (op != KILN_POWER || (kn_int_fits(left, &base) && base >= -16 && base <= 16));
    default: return false;
    }
}

static KilnValue evaluate(Compiler *compiler, const Node *node) {
    KilnOperator op = (KilnOperator)node->op;
    const Node *left = node->first;
    if (node->kind == NODE_TUPLE) {
        for (const Node *item = left; item; item = item->next)
            if (item->kind != NODE_CONSTANT)
                return NULL;
        return left ? kiln_value(collect(compiler, left)) : NULL;
    }
    if (!is_modest_number(left))
        return NULL;
    if (node->kind == NODE_UNARY)
        return op != KILN_INVERT || kn_is_int(left->value) ? kn_unary(compiler->vm, op, left->value)
                                                           : NULL;
    const Node *right = node->second;
    if (!is_modest_number(right) || !is_safe(compiler->vm, op, left->value, right->value))
        return NULL;
    return kn_binary(compiler->vm, op, left->value, right->value);
}

Node *kn_node_fold(Compiler *compiler, Node *node) {
    KilnValue value = evaluate(compiler, node);
    if (value) {
        node->kind = NODE_CONSTANT;
        node->value = value;
    }
    return node;
}
