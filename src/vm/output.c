// The standard streams, and warnings.
#include "object/exception.h"
#include "text/str.h"
#include "text/text_methods.h"
#include "text/writer.h"
#include "vm/import.h"

#include <kiln/console.h>
#include <kiln/port.h>

#include <string.h>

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

KILN_WEAK(kiln_port_write_bytes);
KILN_WEAK(kiln_port_descriptor);

void kiln_output_bytes(KilnVm *vm, KilnStream stream, const void *data, size_t size) {
    int error = !vm->config.write && &kiln_port_write_bytes
                    ? kiln_port_write_bytes(stream, data, size)
                    : kn_write_console(&vm->config, stream, data, size);
    if (error)
        kiln_raise_errno(vm, error, NULL);
}

int kiln_output_descriptor(KilnVm *vm, KilnStream stream) {
    return !vm->config.write && &kiln_port_descriptor ? kiln_port_descriptor(stream) : -1;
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

// Whoever reads a console that has been flushed may go on to look at the files.
static void write_text(KilnVm *vm, KilnStream stream, const char *text, size_t size) {
    if (!size && vm->flusher)
        vm->flusher(vm);
    // Text is UTF-8 already, but for lone surrogates, which start with this byte.
    if (memchr(text, 0xED, size)) {
        const Str *bytes =
            kn_as_str(kn_encode(vm, TEXT_BYTES, kn_str_new(vm, text, size), "utf-8",
                                stream == KILN_STDERR ? "backslashreplace" : "surrogateescape"));
        text = bytes->text;
        size = bytes->size;
    }
    kiln_output(vm, stream, text, size);
}

void kn_write_stream(KilnVm *vm, KilnStream stream, const char *text, size_t size) {
    KilnValue file = kn_hold(vm, vm->roots.streams[stream]);
    if (!file)
        write_text(vm, stream, text, size);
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
