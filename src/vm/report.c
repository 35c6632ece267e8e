// Output: the standard streams, and exceptions as a person reads them.
#include "object/exception.h"
#include "object/sequence.h"
#include "object/str.h"
#include "vm/vm.h"

#include <kiln/port.h>

KILN_SYMBOLS(__notes__, flush, write);

// A line of a traceback is shown this many times in a row, and then counted.
enum { MOST_REPEATS = 3 };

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

// ---- One exception ------------------------------------------------------------------------------

// Replaces a value with its str().
static void make_text(KilnVm *vm, void *data) {
    KilnValue *value = data;
    *value = kiln_value(kn_to_str(vm, *value, KILN_PRINT_STR));
}

// Where a SyntaxError says that it is, or NULL.
static const KilnValue *syntax_details(KilnValue exception) {
    if (!kiln_is_instance(exception, &kiln_syntax_error))
        return NULL;
    const KilnValue *details = ((const DetailedException *)exception)->details;
    return details[SYNTAX_MESSAGE] && details[SYNTAX_FILE] && kn_is_small(details[SYNTAX_LINE])
               ? details
               : NULL;
}

static void write_summary(KilnWriter *out, KilnValue exception, KilnValue message) {
    static const char main_prefix[] = "__main__.";
    size_t start = out->size, skip = sizeof main_prefix - 1;
    kn_write_type_name(out, kn_type_of(exception));
    if (out->size - start > skip && memcmp(out->data + start, main_prefix, skip) == 0) {
        out->size -= skip;
        memmove(out->data + start, out->data + start + skip, out->size - start);
    }
    if (!kn_try(out->vm, make_text, &message, &kiln_exception, NULL))
        kn_write_string(out, ": <exception str() failed>");
    else if (((const Str *)message)->size)
        kiln_write_format(out, ": %S", message);
}

void kn_write_exception(KilnWriter *out, KilnValue exception) {
    write_summary(out, exception, exception);
}

static void write_syntax_place(KilnWriter *out, const KilnValue *details) {
    KilnValue line = details[SYNTAX_LINE], offset = details[SYNTAX_OFFSET];
    KilnValue text = kn_hold(out->vm, details[SYNTAX_TEXT]);
    kiln_write_format(out, "  File \"%S\", line %S\n", details[SYNTAX_FILE], line);
    if (!text || !kn_is_str(text))
        return;
    const char *start = ((const Str *)text)->text, *end = start + ((const Str *)text)->size;
    intptr_t column = kn_is_small(offset) ? kn_small_value(offset) - 1 : -1;
    bool has_caret = column >= 0;
    for (; start < end && (*start == ' ' || *start == '\t' || *start == '\f'); start++)
        column--;
    while (end > start && (end[-1] == '\n' || end[-1] == '\r'))
        end--;
    kiln_write_format(out, has_caret ? "    %.*s\n    " : "    %.*s\n", (int)(end - start), start);
    for (; column > 0 && start < end; column--)
        kn_write_byte(out, kn_utf8_next(&start) == '\t' ? '\t' : ' ');
    kn_write_string(out, has_caret ? "^\n" : "");
}

static void write_traceback(KilnWriter *out, const Traceback *entry) {
    if (entry)
        kn_write_string(out, "Traceback (most recent call last):\n");
    while (entry) {
        const Traceback *first = entry;
        size_t count = 0;
        for (; entry && entry->code == first->code && entry->line == first->line;
             entry = entry->next)
            if (count++ < MOST_REPEATS)
                kiln_write_format(out, "  File \"%S\", line %zu, in %S\n",
                                  entry->code->unit->file_name, (size_t)entry->line,
                                  entry->code->name);
        if (count > MOST_REPEATS)
            kiln_write_format(out, "  [Previous line repeated %zu more time%s]\n",
                              count - MOST_REPEATS, count == MOST_REPEATS + 1 ? "" : "s");
    }
}

static void write_one(KilnWriter *out, KilnValue exception) {
    write_traceback(out, (const Traceback *)kn_hold(
                             out->vm, kiln_value(((const Exception *)exception)->traceback)));
    const KilnValue *details = syntax_details(exception);
    KilnValue message = kn_hold(out->vm, details ? details[SYNTAX_MESSAGE] : exception);
    if (details)
        write_syntax_place(out, details);
    write_summary(out, exception, message);
    kn_write_byte(out, '\n');
    KilnValue notes = kn_find_attr(out->vm, exception, SYM(__notes__));
    const Tuple *lines =
        notes && kn_is_list(notes) ? kn_tuple_from(out->vm, notes) : &kn_empty_tuple;
    for (size_t i = 0; i < lines->count; i++)
        kiln_write_format(out, "%S\n", lines->items[i]);
}

// ---- A chain of them ----------------------------------------------------------------------------

// Follows causes and contexts, which may form a cycle, and gives up on a chain that nobody would
// read.
static const List *chain_of(KilnVm *vm, KilnValue link) {
    List *chain = kn_list_of(vm, 0, NULL);
    while (link && chain->count < 100) {
        for (size_t i = 0; i < chain->count; i++)
            if (chain->array->items[i] == link)
                return chain;
        kn_list_append(vm, chain, link);
        const Exception *exception = (const Exception *)link;
        link = exception->cause || kn_has_flag(link, EXCEPTION_SUPPRESS_CONTEXT)
                   ? exception->cause
                   : exception->context;
    }
    return chain;
}

static void write_report(KilnVm *vm, void *preface) {
    const List *chain = chain_of(vm, kn_hold(vm, vm->roots.error));
    KilnWriter out;
    kiln_writer_open(vm, &out);
    if (preface)
        kn_write_str(&out, preface);
    for (size_t i = chain->count; i-- > 0;) {
        write_one(&out, chain->array->items[i]);
        if (i > 0)
            kn_write_string(
                &out,
                ((const Exception *)chain->array->items[i - 1])->cause
                    ? "\nThe above exception was the direct cause of the following exception:\n\n"
                    : "\nDuring handling of the above exception, another exception occurred:\n\n");
    }
    kn_write_stream(vm, KILN_STDERR, out.data, out.size);
}

void kn_report_error(KilnVm *vm, const Str *preface) {
    size_t mark = kn_arena_mark(vm);
    // A name in ROM is still there if the report fails, as it may for want of memory.
    const char *name = kn_native_of(vm->roots.error)->name;
    kn_write_console(&vm->config, KILN_STDOUT, "", 0);
    if (kiln_protect(vm, write_report, (void *)preface) != KILN_OK) {
        kn_write_console(&vm->config, KILN_STDERR, name, strlen(name));
        kn_write_console(&vm->config, KILN_STDERR, "\n", 1);
    }
    vm->roots.error = NULL;
    kn_arena_reset(vm, mark);
}
