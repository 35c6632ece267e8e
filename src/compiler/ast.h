// The syntax tree. A node has up to four slots, and only those that its kind uses are allocated.
// Each holds a list of nodes, linked by `next`, except that some kinds keep a datum in the first.
// Private names have been mangled, and constant expressions folded, by the time a node is made.
#ifndef KILN_AST_H
#define KILN_AST_H

#include "compiler/compiler.h"

// X(kind, slots, whether the first is a datum). The comment names the slots; [these] may be NULL.
// clang-format off
#define NODE_KINDS(X) \
    X(CONSTANT, 1, true)       /* value */ \
    X(NAME, 1, true)           /* name, which scope.c replaces with its variable */ \
    X(ATTRIBUTE, 2, true)      /* name, object; `number` is how far along the name is */ \
    X(SUBSCRIPT, 2, false)     /* object, key */ \
    X(SLICE, 3, false)         /* [start], [stop], [step] */ \
    X(CALL, 3, false)          /* callee, [arguments], [KEYWORDs]; imaginary `op` */ \
    X(KEYWORD, 2, true)        /* name or NULL for `**`, value */ \
    X(STARRED, 1, false)       /* operand */ \
    X(UNARY, 1, false)         /* operand; `op` is a KilnOperator */ \
    X(BINARY, 2, false)        /* left, right; likewise */ \
    X(NOT, 1, false)           /* operand */ \
    X(AND, 1, false)           /* operands */ \
    X(OR, 1, false)            /* operands */ \
    X(COMPARE, 2, false)       /* left, COMPARANDs */ \
    X(COMPARAND, 1, false)     /* right; `op` is a KilnOperator or a Test */ \
    X(CONDITIONAL, 3, false)   /* test, value if true, value if false */ \
    X(WALRUS, 2, false)        /* NAME, value */ \
    X(TUPLE, 1, false)         /* [items] */ \
    X(LIST, 1, false)          /* [items] */ \
    X(SET, 1, false)           /* items */ \
    X(DICT, 1, false)          /* [PAIRs] */ \
    X(PAIR, 2, false)          /* key or NULL for `**`, value */ \
    X(COMPREHENSION, 3, true)  /* scope, element, CLAUSEs; `op` is LIST, SET, DICT or YIELD */ \
    X(CLAUSE, 3, false)        /* target, iterable, [conditions]; `op` is whether it is async */ \
    X(FSTRING, 1, false)       /* [CONSTANTs and FIELDs] */ \
    X(FIELD, 2, false)         /* value, [specification]; `op` is the conversion's letter or 0 */ \
    X(YIELD, 1, false)         /* [value] */ \
    X(YIELD_FROM, 1, false)    /* iterable */ \
    X(AWAIT, 1, false)         /* operand */ \
    X(LIBRARY, 1, true)        /* name of a module that some syntax needs, which it imports */ \
    /* In the next two, scope.c replaces the name with the scope. */ \
    X(FUNCTION, 4, true)       /* name, [PARAMETERs], body, [names and annotations]; async `op` */ \
    X(CLASS, 4, true)          /* name, [bases], [KEYWORDs], body */ \
    X(PARAMETER, 2, false)     /* NAME, [default]; `op` is a ParameterKind */ \
    \
    X(EXPRESSION, 1, false)    /* value */ \
    X(ASSIGN, 2, false)        /* targets, value */ \
    X(AUGMENTED, 2, false)     /* target, value; `op` is a KilnOperator */ \
    X(ANNOTATED, 3, false)     /* target, [value], annotation */ \
    X(DEFINITION, 3, false)    /* NAME, FUNCTION or CLASS, [decorators] */ \
    X(DELETE, 1, false)        /* target */ \
    X(PASS, 0, false) \
    X(BREAK, 0, false) \
    X(CONTINUE, 0, false) \
    X(RETURN, 1, false)        /* [value] */ \
    X(RAISE, 2, false)         /* [exception], [cause] */ \
    X(ASSERT, 2, false)        /* test, [message] */ \
    X(GLOBAL, 1, false)        /* NAMEs */ \
    X(NONLOCAL, 1, false)      /* NAMEs */ \
    X(IMPORT, 1, false)        /* ALIASes */ \
    X(IMPORT_FROM, 2, true)    /* name, ALIASes; `number` is the level */ \
    X(ALIAS, 2, true)          /* name, NAME or NULL for `*`; `op` is whether it has `as` */ \
    X(IF, 1, false)            /* BRANCHes */ \
    X(BRANCH, 2, false)        /* test or NULL for `else`, body */ \
    X(WHILE, 3, false)         /* test, body, [else] */ \
    X(FOR, 4, false)           /* target, iterable, body, [else]; async `op` */ \
    X(TRY, 4, false)           /* body, EXCEPTs, [else], [what sorts for `except*`] */ \
    X(EXCEPT, 3, false)        /* [type], [NAME], body; `op` is whether it has a star */ \
    X(FINALLY, 2, false)       /* body, final body */ \
    X(WITH, 3, false)          /* manager, [target], body; async `op` */ \
    X(MATCH, 2, false)         /* subject, CASEs */ \
    X(CASE, 3, false)          /* pattern, [guard], body */ \
    \
    /* A pattern is one of these, or else an expression that the subject must equal. */ \
    X(CAPTURE, 2, false)       /* [pattern], [NAME]; `op` is whether it has `*` or `**` */ \
    X(ALTERNATIVES, 1, false)  /* patterns */ \
    X(SEQUENCE, 1, false)      /* [patterns] */ \
    X(MAPPING, 3, false)       /* [keys], [their patterns], [CAPTURE] */ \
    X(INSTANCE, 3, false)      /* class, [patterns], [KEYWORDs of patterns] */
// clang-format on

#define NODE_ENUM(kind, slots, has_datum) NODE_##kind,
typedef enum NodeKind { NODE_KINDS(NODE_ENUM) } NodeKind;
#undef NODE_ENUM

// In the order of their registers.
typedef enum ParameterKind {
    PARAMETER_POSITIONAL_ONLY,
    PARAMETER_POSITIONAL,
    PARAMETER_KEYWORD_ONLY,
    PARAMETER_REST,
    PARAMETER_REST_KEYWORDS,
} ParameterKind;

enum { NODE_MAX_NUMBER = 0x7FFF };

typedef struct Node Node;
typedef struct Scope Scope;
typedef struct Variable Variable;

struct Node {
    uint8_t kind, op;
    unsigned number : 15;
    unsigned parenthesized : 1;
    uint32_t offset; // where it starts
    Node *next;
    union {
        Node *first;
        KilnValue value;
        const Str *name;
        Variable *variable;
        Scope *scope;
    };
    Node *second, *third, *fourth;
};

// A list that is being built.
typedef struct NodeList {
    Node *first, *last;
} NodeList;

// `first` and `second` are ignored where the kind has no such slot.
Node *kn_node_new(Compiler *compiler, NodeKind kind, uint32_t offset, Node *first, Node *second);
Node *kn_node_constant(Compiler *compiler, uint32_t offset, KilnValue value);
void kn_nodes_append(NodeList *list, Node *node);
size_t kn_nodes_count(const Node *list);

// The list of children in one of the four slots, or NULL.
Node *kn_node_children(const Node *node, unsigned slot);

// The value of a constant, or NULL.
KilnValue kn_node_value(const Node *node);
// A tuple of the nodes' values, or NULL if one of them is not a constant.
const Tuple *kn_nodes_values(Compiler *compiler, const Node *list);
// A tuple of the names of KEYWORDs or ALIASes.
const Tuple *kn_nodes_names(Compiler *compiler, const Node *list);
// The str that a statement consists of, or NULL.
const Str *kn_node_docstring(const Node *statement);
// An imaginary literal is a call into the library.
static inline bool kn_node_is_imaginary(const Node *node) {
    return node->kind == NODE_CALL && node->op;
}

// What to call an expression in an error.
const char *kn_node_describe(const Node *node);

// Turns a UNARY, BINARY or TUPLE into a CONSTANT, if that is safe and small. Returns the node.
Node *kn_node_fold(Compiler *compiler, Node *node);

#endif
