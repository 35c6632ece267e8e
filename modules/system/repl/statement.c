// The prompt that a person types at: gathering lines into a statement, and running it.
#include "session.h"

#include <kiln/port.h>

#include <string.h>

// ---- Whether a statement has ended --------------------------------------------------------------

// As much of Python's syntax as it takes to tell. What is wrong is left for the compiler to report.
typedef struct Scanner {
    int depth;     // of brackets
    char quote;    // of the string that is open
    bool is_long;  // that string has three quotes
    bool in_block; // only a blank line ends it
    bool joins;    // the line ended in a backslash
    char last;     // the last byte of the line's code
} Scanner;

static void scan(Scanner *scanner, const char *at, const char *end) {
    scanner->joins = false;
    for (; at < end && (scanner->quote || *at != '#'); at++) {
        char byte = *at;
        bool is_three = end - at > 2 && at[1] == byte && at[2] == byte;
        if (byte == '\\') {
            scanner->joins = ++at == end;
            if (scanner->joins)
                return;
        } else if (scanner->quote ? byte == scanner->quote && (is_three || !scanner->is_long)
                                  : byte == '"' || byte == '\'') {
            if (!scanner->quote)
                scanner->is_long = is_three;
            scanner->quote = (char)(scanner->quote ? '\0' : byte);
            at += scanner->is_long ? 2 : 0;
        } else if (!scanner->quote) {
            scanner->depth += (byte == '(' || byte == '[' || byte == '{') -
                              (byte == ')' || byte == ']' || byte == '}');
        }
        if (byte != ' ')
            scanner->last = byte;
    }
}

bool repl_is_in_string(const ReplLine *line) {
    Scanner scanner = *line->scanner;
    scan(&scanner, line->text->data + line->start, line->text->data + line->cursor);
    return scanner.quote;
}

static bool starts_block(const char *text, const char *end) {
    static const char *const keywords[] = {"if",   "for", "while", "try",
                                           "with", "def", "class", "async"};
    size_t size = 0;
    while (text + size < end && repl_is_in_name(text[size]))
        size++;
    for (size_t i = 0; i < sizeof keywords / sizeof *keywords; i++)
        if (strlen(keywords[i]) == size && memcmp(keywords[i], text, size) == 0)
            return true;
    return text < end && *text == '@';
}

// Returns the key that ended it, as repl_edit() does.
static int read_statement(Repl *repl, KilnWriter *text) {
    Scanner scanner = {0};
    ReplLine line = {.repl = repl, .text = text, .prompt = ">>> ", .scanner = &scanner};
    for (size_t indent = 0;; line.prompt = "... ") {
        int key = repl_edit(&line, line.indents_itself || scanner.quote ? 0 : indent);
        if (key != '\n')
            return key;
        const char *start = text->data + line.start, *end = text->data + text->size, *code = start;
        while (code < end && *code == ' ')
            code++;
        scan(&scanner, code, end);
        if (!scanner.is_long && !scanner.joins)
            scanner.quote = '\0';
        bool is_open = scanner.depth > 0 || scanner.quote || scanner.joins;
        bool opens_block = !is_open && scanner.last == ':';
        scanner.in_block |= opens_block || (!line.start && starts_block(code, end));
        indent = (size_t)(code - start) + (opens_block ? REPL_INDENT : 0);
        // In pasted text, a line of nothing but indentation is inside its block.
        bool is_blank = (line.indents_itself ? start : code) == end;
        kiln_write(text, "\n", 1);
        if (!is_open && (is_blank || !scanner.in_block))
            return key;
    }
}

// ---- Commands -----------------------------------------------------------------------------------

static void run(Repl *repl, const KilnWriter *text, const char *mode) {
    KilnVm *vm = repl->vm;
    KilnValue source[] = {kiln_bytes(vm, text->data, text->size), kiln_string(vm, "<stdin>"),
                          kiln_string(vm, mode)};
    KilnValue code[] = {repl_call_builtin(vm, "compile", 3, source), repl_globals(vm)};
    repl_listen(repl, false);
    repl_call_builtin(vm, "exec", 2, code);
}

static void paste(Repl *repl, KilnWriter *text) {
    repl_say("paste mode; Ctrl-C to cancel, Ctrl-D to finish\n=== ");
    int key;
    while ((key = repl_read_key(repl)) != CONTROL('C') && key != CONTROL('D')) {
        char byte = (char)key;
        if (key >= KEY_HOME)
            continue;
        kiln_write(text, &byte, 1);
        repl_write(&byte, 1);
        if (key == '\n')
            repl_say("=== ");
    }
    repl_say("\n");
    if (key == CONTROL('D'))
        run(repl, text, "exec");
}

void repl_friendly_step(Repl *repl) {
    if (!repl->has_greeted) {
        repl->has_greeted = true;
        repl_say("Kiln " KILN_VERSION " on ");
        repl_say(kiln_port_name);
        repl_say("\nType \"help()\" for more information.\n");
    }
    KilnWriter text;
    kiln_writer_open(repl->vm, &text);
    switch (read_statement(repl, &text)) {
    case CONTROL('A'): repl_set_mode(repl, REPL_RAW); break;
    case CONTROL('B'): repl_set_mode(repl, REPL_FRIENDLY); break;
    case CONTROL('C'): break;
    case CONTROL('D'):
        repl->status = 0;
        repl_set_mode(repl, repl->is_desktop ? REPL_ENDING : REPL_RESETTING);
        break;
    case CONTROL('E'): paste(repl, &text); break;
    default:
        if (text.size > 1)
            run(repl, &text, "single");
    }
}
