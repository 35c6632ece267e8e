// Waiting for input, and reading a terminal's keys from it.
#include "session.h"

KILN_SYMBOLS(live);

static void do_nothing(KilnVm *vm, void *data) {
}

// The task is there between commands too, so that waiting needs no memory. A command may end it.
static void ensure_task(Repl *repl) {
    KilnVm *vm = repl->vm;
    size_t mark = kiln_arena_save(vm);
    if (!repl->task || kiln_find_attr(vm, repl->task, KILN_SYM(live)) == KILN_FALSE)
        repl->task = kiln_start_task(
            vm, &(KilnTask){.name = "console", .event = &repl->input, .run = do_nothing});
    kiln_arena_restore(vm, mark);
}

void repl_listen(Repl *repl, bool listen) {
    kiln_port_listen(listen ? &repl->input : NULL);
    if (listen)
        ensure_task(repl);
}

int repl_read_byte(Repl *repl) {
    int byte;
    while ((byte = kiln_port_read()) == KILN_NO_INPUT) {
        repl_write("", 0);
        ensure_task(repl);
        kiln_hold_tasks(repl->vm, false);
        kiln_wait_until(repl->vm, KILN_NEVER);
    }
    if (byte == KILN_END_OF_INPUT)
        kiln_raise_value(repl->vm, kiln_value(&kiln_terminated));
    return byte;
}

// What follows an ESC: `[` or `O`, any parameters, and a final byte.
static int read_sequence(Repl *repl) {
    int byte = repl_read_byte(repl);
    if (byte != '[' && byte != 'O')
        return byte < ' ' ? byte : KEY_UNKNOWN;
    int number = 0;
    while ((byte = repl_read_byte(repl)) >= '0' && byte < '@')
        number = number ? -1 : byte;
    switch (byte == '~' ? number : byte) {
    case 'A': return CONTROL('P');
    case 'B': return CONTROL('N');
    case 'C': return CONTROL('F');
    case 'D': return KEY_LEFT;
    case '1':
    case '7':
    case 'H': return KEY_HOME;
    case '4':
    case '8':
    case 'F': return KEY_END;
    case '3': return KEY_DELETE;
    default: return byte < ' ' ? byte : KEY_UNKNOWN;
    }
}

int repl_read_key(Repl *repl) {
    int key = repl_read_byte(repl);
    if (key == '\n' && repl->after_return)
        key = repl_read_byte(repl);
    if (key == '\x1b')
        key = read_sequence(repl);
    repl->after_return = key == '\r';
    return key == '\r' ? '\n' : key;
}
