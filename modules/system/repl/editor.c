// Editing a line on a VT100 terminal. A code point is taken to fill one column.
#include "session.h"

#include <string.h>

enum { HISTORY_SIZE = sizeof(void *) > 4 ? 100 : 8 };

// ---- Changing the line and the screen alike -----------------------------------------------------

static bool continues(char byte) {
    return (byte & 0xC0) == 0x80;
}

static size_t before(const ReplLine *line, size_t at) {
    while (at > line->start && continues(line->text->data[--at])) {
    }
    return at;
}

static size_t after(const ReplLine *line, size_t at) {
    while (at < line->text->size && ++at < line->text->size && continues(line->text->data[at])) {
    }
    return at;
}

static void move_to(ReplLine *line, size_t at) {
    for (; line->cursor > at; line->cursor = before(line, line->cursor))
        repl_say("\b");
    if (at > line->cursor)
        repl_write(line->text->data + line->cursor, at - line->cursor);
    line->cursor = at;
}

// Leaves the cursor after what it put in.
static void replace(ReplLine *line, size_t from, size_t to, const char *data, size_t size) {
    KilnWriter *text = line->text;
    kiln_write_reserve(text, size);
    move_to(line, from);
    memmove(text->data + from + size, text->data + to, text->size - to);
    memcpy(text->data + from, data, size);
    text->size += size - (to - from);
    move_to(line, text->size);
    if (to > from)
        repl_say("\x1b[K");
    move_to(line, from + size);
}

static void insert(ReplLine *line, const char *data, size_t size) {
    replace(line, line->cursor, line->cursor, data, size);
}

static void erase(ReplLine *line, size_t from, size_t to) {
    replace(line, from, to, "", 0);
}

static bool is_indenting(const ReplLine *line) {
    size_t at = line->start;
    while (at < line->cursor && line->text->data[at] == ' ')
        at++;
    return at == line->cursor;
}

// A whole character goes in at once, so that the terminal never sees half of one.
static void type(ReplLine *line, int key) {
    char bytes[4] = {(char)key};
    size_t size = 1;
    for (int lead = key; (lead & 0xC0) == 0xC0 && size < sizeof bytes; lead <<= 1) {
        bytes[size] = (char)repl_read_byte(line->repl);
        if (!continues(bytes[size++]))
            return;
    }
    insert(line, bytes, size);
}

// ---- Keys ---------------------------------------------------------------------------------------

static void backspace(ReplLine *line) {
    size_t column = line->cursor - line->start;
    if (column && is_indenting(line))
        erase(line, line->cursor - 1 - (column - 1) % REPL_INDENT, line->cursor);
    else
        erase(line, before(line, line->cursor), line->cursor);
}

static void erase_word(ReplLine *line) {
    size_t at = line->cursor;
    while (at > line->start && !repl_is_in_name(line->text->data[at - 1]))
        at--;
    while (at > line->start && repl_is_in_name(line->text->data[at - 1]))
        at--;
    erase(line, at, line->cursor);
}

static void tab(ReplLine *line) {
    size_t cursor = line->cursor, column = cursor - line->start;
    if (repl_is_in_string(line)) {
        insert(line, "\t", 1);
        return;
    }
    if (is_indenting(line)) {
        insert(line, "    ", REPL_INDENT - column % REPL_INDENT);
        return;
    }
    const char *rest =
        repl_complete(line->repl->vm, (KilnText){line->text->data + line->start, column});
    if (rest) {
        insert(line, rest, strlen(rest));
        return;
    }
    repl_say(line->prompt);
    line->cursor = line->start;
    move_to(line, line->text->size);
    move_to(line, cursor);
}

// ---- History ------------------------------------------------------------------------------------

// Shows the line that is `age` back, if there is one. That of 0 is empty.
static bool recall(ReplLine *line, size_t age) {
    KilnVm *vm = line->repl->vm;
    KilnValue history = line->repl->history;
    if (!history || age > kiln_length(vm, history))
        return false;
    KilnBuffer old = {"", 0, false};
    if (age)
        old = kiln_to_buffer(vm, kiln_items(vm, history).items[age - 1], false);
    replace(line, line->start, line->text->size, old.data, old.size);
    return true;
}

static void remember(KilnVm *vm, void *data) {
    const ReplLine *line = data;
    Repl *repl = line->repl;
    KilnValue items[HISTORY_SIZE] = {
        kiln_bytes(vm, line->text->data + line->start, line->text->size - line->start)};
    KilnValues old = repl->history ? kiln_items(vm, repl->history) : (KilnValues){0};
    size_t count = 1;
    for (size_t i = 0; i < old.count && count < HISTORY_SIZE; i++)
        if (!kiln_equal(vm, old.items[i], items[0]))
            items[count++] = old.items[i];
    repl->history = kiln_tuple(vm, count, items);
}

// ---- A line -------------------------------------------------------------------------------------

static void press(ReplLine *line, int key) {
    size_t cursor = line->cursor, end = line->text->size;
    switch (key) {
    case CONTROL('A'):
    case KEY_HOME: move_to(line, line->start); break;
    case CONTROL('E'):
    case KEY_END: move_to(line, end); break;
    case CONTROL('B'):
    case KEY_LEFT: move_to(line, before(line, cursor)); break;
    case CONTROL('F'): move_to(line, after(line, cursor)); break;
    case CONTROL('D'):
    case KEY_DELETE: erase(line, cursor, after(line, cursor)); break;
    case CONTROL('K'): erase(line, cursor, end); break;
    case CONTROL('U'): erase(line, line->start, cursor); break;
    case CONTROL('W'): erase_word(line); break;
    case '\b':
    case '\x7f': backspace(line); break;
    case '\t': tab(line); break;
    default:
        if (key >= ' ' && key < KEY_HOME)
            type(line, key);
    }
}

static bool is_command(const ReplLine *line, int key) {
    bool needs_empty_text =
        key == CONTROL('A') || key == CONTROL('B') || key == CONTROL('D') || key == CONTROL('E');
    return key == '\n' || key == CONTROL('C') || (needs_empty_text && !line->text->size);
}

int repl_edit(ReplLine *line, size_t indent) {
    KilnVm *vm = line->repl->vm;
    line->start = line->cursor = line->text->size;
    repl_say(line->prompt);
    while (indent--)
        insert(line, " ", 1);
    int key = repl_read_key(line->repl);
    // Text that is pasted brings its own indentation.
    if (line->start && (key == ' ' || key == '\t')) {
        line->indents_itself = true;
        erase(line, line->start, line->cursor);
    }
    size_t mark = kiln_arena_save(vm);
    for (size_t age = 0; !is_command(line, key); key = repl_read_key(line->repl)) {
        if (key == CONTROL('P'))
            age += recall(line, age + 1);
        else if (key == CONTROL('N'))
            age -= age && recall(line, age - 1);
        else
            press(line, key);
        kiln_arena_restore(vm, mark);
    }
    move_to(line, line->text->size);
    repl_say("\n");
    // A line runs even if there is no memory to remember it in.
    if (key == '\n' && !is_indenting(line) && kiln_protect(vm, remember, line) != KILN_OK)
        kiln_clear_error(vm);
    kiln_arena_restore(vm, mark);
    return key;
}
