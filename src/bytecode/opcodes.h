// The instruction set: the one list that feeds the enum, the interpreter and the disassembler.
//
// Kiln is a register machine. An instruction is a 32-bit word, and is never patched:
//
//     31      24 23      16 15       8 7        0
//    |    C     |    B     |    A     |  opcode  |
//    |     D, or signed J  |    A     |  opcode  |
//    |            signed L            |  opcode  |
//
// Some are followed by a word X. A jump (J, L or X) counts words from the end of its instruction.
// R[n] is a register, K[n] a constant, U[n] an upvalue's cell, and G[n] the global that the unit
// has at position n. An instruction reads all of its operands before it writes its result, and
// writes nothing if it raises, so a result may go straight to a variable. (UNPACK is the
// exception.)
//
// Registers. The parameters come first: positional, keyword-only, *args, **kwargs. A module's or a
// class body's code has one, its namespace. Then come the other variables, and then temporaries,
// which are used as a stack. No register is cleared on entry, so a variable that may be read before
// it is bound needs a CLEAR at the top and a CHECK before the read. One that may be unbound during
// a call needs the CLEAR too, or it would keep garbage alive.
//
// Calls. The callee is in R[A] and its arguments follow it. They become the first registers of a
// Python callee, so a call destroys R[A] and every register above it.
#ifndef KILN_OPCODES_H
#define KILN_OPCODES_H

#include <stdbool.h>
#include <stdint.h>

// In the order of KilnOperator.
#define ARITHMETIC_OPCODES(X, prefix, suffix, operands) \
    X(prefix##ADD##suffix, operands)                    \
    X(prefix##SUBTRACT##suffix, operands)               \
    X(prefix##MULTIPLY##suffix, operands)               \
    X(prefix##DIVIDE##suffix, operands)                 \
    X(prefix##FLOOR_DIVIDE##suffix, operands)           \
    X(prefix##MODULO##suffix, operands)                 \
    X(prefix##AND##suffix, operands)                    \
    X(prefix##OR##suffix, operands)                     \
    X(prefix##XOR##suffix, operands)                    \
    X(prefix##SHIFT_LEFT##suffix, operands)             \
    X(prefix##SHIFT_RIGHT##suffix, operands)            \
    X(prefix##POWER##suffix, operands)                  \
    X(prefix##MATRIX_MULTIPLY##suffix, operands)

#define COMPARISON_OPCODES(X, suffix, operands) \
    X(IF_LESS##suffix, operands)                \
    X(IF_LESS_EQUAL##suffix, operands)          \
    X(IF_EQUAL##suffix, operands)               \
    X(IF_NOT_EQUAL##suffix, operands)           \
    X(IF_GREATER##suffix, operands)             \
    X(IF_GREATER_EQUAL##suffix, operands)

// X(name, operands). The operands are a letter for each of A, B and C: `r` a register, `k` a
// constant, `u` an upvalue, `n` a number and `-` nothing. `K`, `G`, `N` and `J` fill D or J, and
// `L` all three. After a `+` comes the word X: `j` a jump or `k` a constant.
// clang-format off
#define OPCODES(X) \
    X(MOVE, "rr")            /* R[A] = R[B] */ \
    X(LOAD, "rK")            /* R[A] = K[D] */ \
    X(CLEAR, "rn")           /* unbinds B registers from R[A]: they become NULL */ \
    X(ACCELERATE, "-N")      /* goes on in the code's Translation, from its entry D, if it may */ \
    X(CHECK, "r")            /* UnboundLocalError if the variable R[A] is unbound */ \
    \
    X(GET_GLOBAL, "rG")      /* R[A] = G[D], or the built-in of that name */ \
    X(SET_GLOBAL, "rG")      /* G[D] = R[A]; deletes it if R[A] is NULL */ \
    X(GET_NAME, "rK")        /* R[A] = R[0][K[D]], or the global or built-in of that name */ \
    X(FIND_NAME, "rK")       /* R[A] = R[0][K[D]]; if it is there, skips the next word */ \
    X(SET_NAME, "rK")        /* R[0][K[D]] = R[A]; deletes it if R[A] is NULL */ \
    X(MAKE_CELL, "r")        /* R[A] = a new cell that holds R[A], which may be NULL */ \
    X(GET_CELL, "rr")        /* R[A] = the contents of R[B], or UnboundLocalError */ \
    X(SET_CELL, "rr")        /* the contents of R[B] = R[A], which may be NULL */ \
    X(GET_UPVALUE, "ru")     /* R[A] = the contents of U[B], or NameError */ \
    X(SET_UPVALUE, "ru")     /* the contents of U[B] = R[A], which may be NULL */ \
    \
    X(GET_ATTR, "rrk")       /* R[A] = R[B].K[C] */ \
    X(SET_ATTR, "rrk")       /* R[B].K[C] = R[A] */ \
    X(GET_METHOD, "rrk")     /* R[A], R[A+1] = R[B].K[C] as function and self, or value and NULL */ \
    X(GET_ATTR_FAR, "rr-+k") /* the same three, for a name past K[255] */ \
    X(SET_ATTR_FAR, "rr-+k") /* this one deletes if R[A] is NULL */ \
    X(GET_METHOD_FAR, "rr-+k") \
    X(GET_ITEM, "rrr")       /* R[A] = R[B][R[C]] */ \
    X(GET_ITEM_K, "rrk")     /* R[A] = R[B][K[C]] */ \
    X(SET_ITEM, "rrr")       /* R[B][R[C]] = R[A] */ \
    X(DELETE_ITEM, "-rr")    /* del R[B][R[C]] */ \
    \
    ARITHMETIC_OPCODES(X, , , "rrr")            /* R[A] = R[B] op R[C] */ \
    ARITHMETIC_OPCODES(X, , _K, "rrk")          /* R[A] = R[B] op K[C] */ \
    ARITHMETIC_OPCODES(X, IN_PLACE_, , "rrr")   /* the same, for op= */ \
    ARITHMETIC_OPCODES(X, IN_PLACE_, _K, "rrk") \
    X(UNARY, "rrn")          /* R[A] = the KilnOperator C, of R[B] */ \
    X(NOT, "rr")             /* R[A] = not R[B] */ \
    X(COMPARE, "rrr+n")      /* R[A] = R[B] op R[C], where X is a KilnOperator or a Test */ \
    \
    X(JUMP, "L")             /* forwards */ \
    X(LOOP, "L")             /* backwards. Every jump that can go backwards is a safe point */ \
    X(IF_TRUE, "rJ")         /* jumps, either way, if R[A] is true */ \
    X(IF_FALSE, "rJ") \
    COMPARISON_OPCODES(X, , "rrn+j")   /* jumps, either way, if the truth of R[A] op R[B] is C */ \
    COMPARISON_OPCODES(X, _K, "rkn+j") /* likewise, of R[A] op K[B] */ \
    X(IF_IS, "rrn+j") \
    X(IF_IS_K, "rkn+j") \
    X(IF_IN, "rrn+j")        /* likewise, of R[A] in R[B] */ \
    X(IF_MATCHES, "rrn+j")   /* likewise, of whether `except R[B]` catches R[A] */ \
    \
    /* A `for` loop keeps its state in R[A] to R[A+2], and is tested at its foot. */ \
    X(FOR_RANGE, "rn")       /* precedes CALL A B A and FOR_START A: skips both, having started */ \
                             /* the loop itself, if that call is of range() on small ints */ \
    X(FOR_START, "rJ")       /* starts a loop over R[A], and jumps to its FOR_NEXT */ \
    X(FOR_NEXT, "rr-+j")     /* if there is a next item, R[B] = it, and jumps back */ \
    X(UNPACK, "rrn")         /* C registers from R[A] = the items of R[B], which may be one of them */ \
    X(UNPACK_STAR, "rrn+n")  /* likewise, where target number X is starred */ \
    \
    X(CALL, "rnr")           /* R[C] = R[A](B arguments) */ \
    X(CALL_METHOD, "rnr")    /* likewise after GET_METHOD A; B does not count R[A+1] */ \
    X(CALL_KEYWORDS, "rnr+k") /* the last of the B are named by K[X], a tuple of symbols */ \
    X(CALL_METHOD_KEYWORDS, "rnr+k") \
    X(CALL_SPREAD, "r-r")    /* R[C] = R[A](*R[A+1], **R[A+2]): an iterable, and a dict or NULL */ \
    X(RETURN, "r")           /* returns R[A] */ \
    X(RETURN_K, "-K")        /* returns K[D] */ \
    X(FUNCTION, "rK")        /* R[A] = a function of the code K[D], with its upvalues captured */ \
    \
    X(YIELD, "rr")           /* yields R[B]; R[A] = what is sent */ \
    /* `yield from` and `await` are:  R[A+1] = None; JUMP +1; YIELD_FROM A; SEND A -3  */ \
    X(YIELD_FROM, "r")       /* yields R[A+1] for the iterator R[A]; R[A+1] = what is sent */ \
    X(SEND, "r--+j")         /* sends R[A+1] to R[A]. R[A+1] = what it yields, with a jump back, */ \
                             /* or what it returns */ \
    X(RAISE, "rrn")          /* with C operands: `raise`, `raise R[A]`, `raise R[A] from R[B]` */ \
    X(RERAISE, "r")          /* goes on unwinding with R[A], adding nothing to its traceback */ \
    X(DISMISS, "rn")         /* a handler has swallowed R[A], and B is whether it takes anything. */ \
                             /* This may raise it again: see vm/terminate.c */ \
    \
    X(TUPLE, "rrn")          /* R[A] = a tuple of C registers from R[B] */ \
    X(LIST, "rrn")           /* likewise a list */ \
    X(DICT, "rrn")           /* likewise a dict, of C pairs of key and value */ \
    X(COPY_DICT, "rK")       /* R[A] = a copy of the constant Dict K[D], sharing its parts */ \
    X(SLICE, "rr")           /* R[A] = slice(R[B], R[B+1], R[B+2]) */ \
    X(APPEND, "rr")          /* appends R[B] to the list R[A] */ \
    X(FORMAT, "rrn")         /* R[A] = the str of C registers from R[B], each as format() has it */ \
    X(INTRINSIC, "rnn")      /* R[A] = the Intrinsic C, of B registers from R[A] */

// What is too rare to earn an opcode. X(name): its operands -> its result.
#define INTRINSICS(X) \
    X(EXTEND)           /* list, iterable -> the list */ \
    X(TO_TUPLE)         /* list -> tuple */ \
    X(NEW_SET)          /* items... -> set */ \
    X(SET_ADD)          /* set, items... -> the set */ \
    X(SET_UPDATE)       /* set, iterable -> the set */ \
    X(DICT_UPDATE)      /* dict, mapping -> the dict */ \
    X(MERGE_KEYWORDS)   /* dict, mapping -> the dict; a repeated key is a TypeError */ \
    X(FORMAT_VALUE)     /* value, conversion as an int ('r', 's', 'a' or 0), [spec] -> str */ \
    X(SET_DEFAULTS)     /* function, defaults as Code.defaults has them... -> the function */ \
    X(SET_ANNOTATIONS)  /* function, tuple as Code.annotations has it -> the function */ \
    X(ANNOTATIONS)      /* namespace -> its `__annotations__`, which is made if it has none */ \
    X(BUILD_CLASS)      /* the body's function, tuple of bases, [dict of keywords] -> class */ \
    X(IMPORT)           /* name, level, tuple of names or None -> what __import__ returns */ \
    X(IMPORT_FROM)      /* module, name -> value */ \
    X(IMPORT_STAR)      /* module, namespace -> None */ \
    X(SPECIAL_METHOD)   /* manager, the symbol __enter__, __exit__, __aenter__ or __aexit__ */ \
                        /* -> bound method, or TypeError */ \
    X(TYPE_OF)          /* value -> its type */ \
    X(ASSERTION_ERROR)  /* [message] -> AssertionError */ \
    X(DISPLAY)          /* value -> None; prints it as a prompt does */ \
    X(YIELD_FROM_ITERATOR) /* iterable -> what SEND drives */ \
    X(AWAITABLE)        /* value, [the name of the method that gave it] -> what SEND drives */ \
    X(ASYNC_ITERATOR)   /* value -> its __aiter__() */ \
    X(ASYNC_NEXT)       /* asynchronous iterator -> what SEND drives for its __anext__() */ \
    X(ASYNC_END)        /* exception -> None if it is a StopAsyncIteration; else raises it */ \
    /* These come last. Each gives None if the subject does not match. */ \
    X(MATCH_SEQUENCE)   /* subject, least length, whether it may be longer -> True */ \
    X(MATCH_MAPPING)    /* subject, tuple of keys, whether the rest is wanted -> tuple of their */ \
                        /* values, and then a dict of the rest */ \
    X(MATCH_CLASS)      /* subject, class, count of positions, tuple of names -> tuple of values */
// clang-format on

#define OPCODE_ENUM(name, operands) OP_##name,
typedef enum Opcode { OPCODES(OPCODE_ENUM) OPCODE_COUNT } Opcode;
#undef OPCODE_ENUM

#define INTRINSIC_ENUM(name) INTRINSIC_##name,
typedef enum Intrinsic { INTRINSICS(INTRINSIC_ENUM) INTRINSIC_COUNT } Intrinsic;
#undef INTRINSIC_ENUM

// The comparisons that are not a KilnOperator.
typedef enum Test { TEST_IS = 32, TEST_IS_NOT, TEST_IN, TEST_NOT_IN } Test;

#define ARITHMETIC_COUNT (OP_ADD_K - OP_ADD)

#define OPCODE(word) ((Opcode)((word)&0xFF))
#define ARG_A(word) (((word) >> 8) & 0xFF)
#define ARG_B(word) (((word) >> 16) & 0xFF)
#define ARG_C(word) ((word) >> 24)
#define ARG_D(word) ((word) >> 16)
#define ARG_J(word) ((int32_t)(word) >> 16)
#define ARG_L(word) ((int32_t)(word) >> 8)

// Whether an instruction is an ACCELERATE, and then the entry of a translation that it leads to.
static inline bool kn_is_entry(const uint32_t *pc) {
    return OPCODE(*pc) == OP_ACCELERATE;
}

static inline unsigned kn_entry_at(const uint32_t *pc) {
    return ARG_D(*pc);
}

#endif
