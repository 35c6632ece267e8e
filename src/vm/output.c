// The standard streams, and warnings.
#include "object/exception.h"
#include "object/str.h"
#include "object/writer.h"
#include "vm/import.h"

#include <kiln/port.h>

KILN_SYMBOLS(flush, warn, warnings, write);

int kn_write_console(const KilnConfig *config, KilnStream stream, const char *text, size_t size) {
    if (!config->write)
        return kiln_port_write(stream, text, size);
    if (size)
        config->write(config->context, stream, text, size);
    return 0;
}

void kiln_output(KilnVm *vm, KilnStream stream, const char *text, size_t size) {
    int error = kn_write_console(&vm->config, stream, text, size);
    if (error)
        kiln_raise_errno(vm, error, NULL);
}

void kiln_flush(KilnVm *vm) {
    if (vm->flusher)
        vm->flusher(vm);
    kiln_output(vm, KILN_STDOUT, "", 0);
}

void kiln_set_flusher(KilnVm *vm, void (*flusher)(KilnVm *vm)) {
    vm->flusher = flusher;
}

bool kiln_output_is_terminal(KilnVm *vm, KilnStream stream) {
    return !vm->config.write && kiln_port_is_terminal(stream);
}

void kn_write_file(KilnVm *vm, KilnValue file, const char *text, size_t size) {
    KilnValue str = kiln_value(kn_str_new(vm, text, size));
    kn_call_method(vm, file, size ? SYM(write) : SYM(flush), size != 0, &str);
}

void kn_write_stream(KilnVm *vm, KilnStream stream, const char *text, size_t size) {
    KilnValue file = kn_hold(vm, vm->roots.streams[stream]);
    if (!file)
        kiln_output(vm, stream, text, size);
    else if (file != KILN_NONE)
        kn_write_file(vm, file, text, size);
}

// ---- Warnings -----------------------------------------------------------------------------------

static void show_warning(KilnVm *vm, const KilnType *category, const Str *message) {
    const Function *running = vm->frame->function;
    const Str *text = kn_str_printf(
        vm, "%s:%u: %s: %S\n", running ? kn_str_string(vm, running->code->unit->file_name) : "sys",
        running ? (unsigned)kn_frame_line(vm->frame) : 1, kn_type_name(category), message);
    kn_write_stream(vm, KILN_STDERR, text->text, text->size);
}

void kiln_warn(KilnVm *vm, const KilnType *category, const char *format, ...) {
    size_t mark = kn_arena_mark(vm);
    va_list args;
    va_start(args, format);
    const Str *message = kn_str_formatted(vm, format, &args);
    va_end(args);
    KilnValue warn = kn_find_hook(vm, SYM(warnings), SYM(warn));
    if (warn)
        kn_call(vm, warn, 2, (KilnValue[]){kiln_value(message), kiln_value(category)});
    else if (category != &kiln_deprecation_warning)
        show_warning(vm, category, message);
    kn_arena_reset(vm, mark);
}
