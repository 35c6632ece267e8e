// Tokens. A token is a kind and a span of the source; making its value is the parser's job.
#ifndef KILN_LEXER_H
#define KILN_LEXER_H

#include "compiler/compiler.h"

// clang-format off
// The arithmetic and the comparisons are each in the order of KilnOperator.
#define PUNCTUATION(X) \
    X(PLUS, "+") X(MINUS, "-") X(STAR, "*") X(SLASH, "/") X(DOUBLE_SLASH, "//") X(PERCENT, "%") \
    X(AMPERSAND, "&") X(BAR, "|") X(CARET, "^") X(SHIFT_LEFT, "<<") X(SHIFT_RIGHT, ">>") \
    X(DOUBLE_STAR, "**") X(AT, "@") \
    X(LESS, "<") X(LESS_EQUAL, "<=") X(EQUAL, "==") X(NOT_EQUAL, "!=") X(GREATER, ">") \
    X(GREATER_EQUAL, ">=") \
    X(OPEN_PAREN, "(") X(OPEN_BRACKET, "[") X(OPEN_BRACE, "{") \
    X(CLOSE_PAREN, ")") X(CLOSE_BRACKET, "]") X(CLOSE_BRACE, "}") \
    X(TILDE, "~") X(COMMA, ",") X(COLON, ":") X(SEMICOLON, ";") X(DOT, ".") X(ELLIPSIS, "...") \
    X(ASSIGN, "=") X(WALRUS, ":=") X(ARROW, "->")

#define KEYWORDS(X) \
    X(FALSE, "False") X(NONE, "None") X(TRUE, "True") X(AND, "and") X(AS, "as") \
    X(ASSERT, "assert") X(ASYNC, "async") X(AWAIT, "await") X(BREAK, "break") X(CLASS, "class") \
    X(CONTINUE, "continue") X(DEF, "def") X(DEL, "del") X(ELIF, "elif") X(ELSE, "else") \
    X(EXCEPT, "except") X(FINALLY, "finally") X(FOR, "for") X(FROM, "from") X(GLOBAL, "global") \
    X(IF, "if") X(IMPORT, "import") X(IN, "in") X(IS, "is") X(LAMBDA, "lambda") \
    X(NONLOCAL, "nonlocal") X(NOT, "not") X(OR, "or") X(PASS, "pass") X(RAISE, "raise") \
    X(RETURN, "return") X(TRY, "try") X(WHILE, "while") X(WITH, "with") X(YIELD, "yield")

#define TOKEN_ENUM(name, spelling) TOKEN_##name,
typedef enum TokenKind {
    PUNCTUATION(TOKEN_ENUM)
    KEYWORDS(TOKEN_ENUM)
    TOKEN_AUGMENTED, // such as `+=`
    TOKEN_NAME, TOKEN_INT,
    TOKEN_FLOAT,  // which may end in a j
    TOKEN_STRING, // with its prefix and quotes
    TOKEN_NEWLINE, TOKEN_INDENT, TOKEN_DEDENT, TOKEN_END,
    TOKEN_STRAY, // a character that Python has no use for
} TokenKind;
#undef TOKEN_ENUM
// clang-format on

typedef struct Token {
    uint8_t kind;
    uint8_t op; // the KilnOperator of TOKEN_AUGMENTED
    uint32_t start, end;
} Token;

typedef struct LexerStacks LexerStacks;

// A copy may read ahead to the end of the logical line, provided that it closes no bracket that was
// open when it was made.
typedef struct Lexer {
    Compiler *compiler;
    LexerStacks *stacks;
    Token token;           // the next one that the parser has not taken
    uint32_t previous_end; // of the one before
    uint32_t position, end;
    uint8_t depth; // of brackets
    bool at_line_start;
    bool in_field; // of an f-string, where lines mean nothing
} Lexer;

// These three leave the first token, or the next, in `token`.
void kn_lexer_open(Lexer *lexer, Compiler *compiler);
void kn_lexer_enter_field(Lexer *lexer, uint32_t start, uint32_t end);
void kn_lexer_advance(Lexer *lexer);

// For when the parser is stuck: reads to the end of the logical line, and raises if it has a
// likelier cause, such as a bracket or a string that is left open.
void kn_lexer_check_line(Lexer *lexer);

static inline bool kn_is_digit(int c) {
    return c >= '0' && c <= '9';
}

// Of ASCII, what a name can hold.
static inline bool kn_is_word_byte(int c) {
    return kn_is_digit(c) || c == '_' || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z');
}

// The value of a digit in any base up to 16, or else 16.
static inline unsigned kn_digit_value(int c) {
    if (kn_is_digit(c))
        return (unsigned)(c - '0');
    return (c | 0x20) >= 'a' && (c | 0x20) <= 'f' ? (unsigned)((c | 0x20) - 'a' + 10) : 16;
}

#endif
