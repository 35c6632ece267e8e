// The module `io` on a board without an operating system: no files, and input() from the console.
#include "streams.h"

#include <kiln/console.h>
#include <kiln/task.h>

enum { CTRL_C = 3, CTRL_D = 4, DELETE = 127 };

static void stop_listening(void *data) {
    kiln_port_listen(NULL);
}

// It looks a hundred times a second, so that it also works inside a task.
static int next_byte(KilnVm *vm) {
    int byte;
    while ((byte = kiln_port_read()) == KILN_NO_INPUT)
        kiln_sleep_until(vm, kiln_now(vm) + 10 * KILN_MS);
    return byte;
}

static void read_line(KilnVm *vm, KilnWriter *line, bool *after_return) {
    for (;;) {
        int byte = next_byte(vm);
        bool is_second_half = byte == '\n' && *after_return;
        *after_return = byte == '\r';
        if (byte == CTRL_C)
            kiln_raise_value(vm, kiln_value(&kiln_keyboard_interrupt));
        if (byte == KILN_END_OF_INPUT || (byte == CTRL_D && !line->size))
            kiln_raise(vm, &kiln_eof_error, "EOF when reading a line");
        if ((byte == '\r' || byte == '\n') && !is_second_half)
            return;
        if ((byte == '\b' || byte == DELETE) && line->size) {
            while (--line->size && is_continuation(line->data[line->size])) {
            }
            kiln_output(vm, KILN_STDOUT, "\b \b", 3);
        } else if ((byte >= ' ' && byte != DELETE) || byte == '\t') {
            write_byte(line, byte);
            kiln_output(vm, KILN_STDOUT, line->data + line->size - 1, 1);
        }
    }
}

static KilnValue io_input(KilnVm *vm, void *after_return, const KilnArg *args) {
    KilnWriter line;
    kiln_writer_open(vm, &line);
    if (args[0].value)
        kiln_write_format(&line, "%S", args[0].value);
    kiln_output(vm, KILN_STDOUT, line.data, line.size);
    line.size = 0;

    KilnEvent arrival = {0};
    KilnCleanup cleanup;
    kiln_port_listen(&arrival);
    kiln_defer(vm, &cleanup, stop_listening, NULL);
    read_line(vm, &line, after_return);
    kiln_finish(vm, &cleanup);
    kiln_output(vm, KILN_STDOUT, "\n", 1);
    return kiln_writer_str(&line);
}

KILN_MODULE(io, .state_size = sizeof(bool), .members = KILN_MEMBERS(PORTABLE_MEMBERS),
            .builtins = KILN_MEMBERS(KILN_FUNCTION("input", io_input, KILN_OPTIONAL("prompt"))));
