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

// Nothing else reads the console while a callback runs, and a Ctrl-C may be behind other bytes. As
// on a terminal, it takes those with it.
static void read_ahead(KilnVm *vm) {
    Repl *repl = kiln_state(vm, &kiln_module_repl);
    for (int byte; (byte = kiln_port_read()) >= 0;) {
        if (byte == CONTROL('C')) {
            repl->ahead = NULL;
            kiln_raise_value(vm, kiln_value(&kiln_keyboard_interrupt));
        }
        if (!repl->ahead) {
            repl->ahead = kiln_list(vm, 0, NULL);
            repl->ahead_read = 0;
        }
        kiln_append(vm, repl->ahead, kiln_int(vm, byte));
    }
}

static int next_byte(Repl *repl) {
    KilnVm *vm = repl->vm;
    if (repl->ahead && repl->ahead_read < kiln_length(vm, repl->ahead))
        return (int)kiln_to_int(vm, kiln_items(vm, repl->ahead).items[repl->ahead_read++]);
    repl->ahead = NULL;
    return kiln_port_read();
}

static void stop_supervising(void *vm) {
    kiln_supervise_tasks(vm, NULL);
}

static void wait_for_input(Repl *repl) {
    KilnVm *vm = repl->vm;
    KilnCleanup cleanup;
    repl_write("", 0);
    ensure_task(repl);
    kiln_hold_tasks(vm, false);
    kiln_supervise_tasks(vm, read_ahead);
    kiln_defer(vm, &cleanup, stop_supervising, vm);
    kiln_wait_until(vm, KILN_NEVER);
    kiln_finish(vm, &cleanup);
}

int repl_read_byte(Repl *repl) {
    int byte;
    while ((byte = next_byte(repl)) == KILN_NO_INPUT)
        wait_for_input(repl);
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
