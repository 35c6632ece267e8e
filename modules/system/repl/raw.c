// The raw mode, in which tools such as mpremote and Thonny send code. They match these bytes
// exactly.
#include "session.h"

// A tool may have two windows under way, and a port buffers 256 bytes.
enum { WINDOW = 128 };

typedef struct Script {
    KilnWriter text;
    char byte;
    bool is_too_long; // the rest is still read, so that the tool stays in step
} Script;

static void append(KilnVm *vm, void *data) {
    Script *script = data;
    kiln_write(&script->text, &script->byte, 1);
}

static void add(Script *script, int byte) {
    KilnVm *vm = script->text.vm;
    script->byte = (char)byte;
    if (!script->is_too_long && kiln_protect(vm, append, script) != KILN_OK) {
        kiln_clear_error(vm);
        script->is_too_long = true;
    }
}

static void refuse(KilnVm *vm, void *data) {
    kiln_raise_value(vm, kiln_value(&kiln_memory_error));
}

// Once the tool has `accepted` it may send Ctrl-C, so the console is handed over before that.
static void run(Repl *repl, const Script *script, const char *accepted) {
    KilnVm *vm = repl->vm;
    repl_listen(repl, false);
    repl_say(accepted);
    repl_write("", 0);
    if (script->is_too_long)
        kiln_protect(vm, refuse, NULL);
    else
        kiln_run_source(vm, script->text.data, script->text.size, "<stdin>");
    kiln_port_listen(&repl->input);
    repl_say("\x04");
    repl_settle(repl);
    repl_say("\x04");
}

static void paste(Repl *repl, Script *script) {
    static const char offer[] = {'R', 1, (char)WINDOW, 0, 1};
    repl_write(offer, sizeof offer);
    int byte;
    for (size_t count = 1; (byte = repl_read_byte(repl)) != CONTROL('D'); count++) {
        if (byte == CONTROL('C')) {
            repl_say("\x04\x04"
                     "KeyboardInterrupt\n\x04");
            return;
        }
        add(script, byte);
        if (count % WINDOW == 0)
            repl_say("\x01");
    }
    run(repl, script, "\x04");
}

void repl_raw_step(Repl *repl) {
    repl_say(repl->has_greeted ? ">" : "raw REPL; CTRL-B to exit\n>");
    repl->has_greeted = true;
    Script script = {.is_too_long = false};
    kiln_writer_open(repl->vm, &script.text);
    int byte;
    while ((byte = repl_read_byte(repl)) > CONTROL('D') || byte == CONTROL('C') || !byte) {
        if (byte == CONTROL('C'))
            script.text.size = script.is_too_long = false;
        else
            add(&script, byte);
    }
    bool asks_to_paste = script.text.size == 2 && script.text.data[0] == CONTROL('E');
    if (byte == CONTROL('A') && asks_to_paste && script.text.data[1] == 'A') {
        script.text.size = 0;
        paste(repl, &script);
    } else if (byte == CONTROL('A') && asks_to_paste) {
        repl_write("R", 2);
    } else if (byte != CONTROL('D')) {
        repl_say("\n");
        repl_set_mode(repl, byte == CONTROL('A') ? REPL_RAW : REPL_FRIENDLY);
    } else if (script.text.size) {
        run(repl, &script, "OK");
    } else {
        repl_say("OK\n");
        repl_set_mode(repl, REPL_RESETTING);
    }
}
