// Replacement templates, such as r"\2, \g<first>".
#include "parser.h"

static uint32_t read_bracketed_group(Reader *reader, const Pattern *pattern, const char **where) {
    KilnVm *vm = reader->vm;
    if (!re_accept(reader, '<'))
        re_reject(reader, reader->at, "missing <", NULL);
    *where = reader->at;
    KilnValue name = re_read_name(reader, '>', "group");
    if (!re_is_identifier(vm, name))
        return re_group_number(reader, name, *where);
    KilnValue group = kiln_dict_get(vm, pattern->names, name);
    if (!group)
        kiln_raise(vm, &kiln_index_error, "unknown group name %R", name);
    return (uint32_t)kiln_to_int(vm, group);
}

// Writes what an escape that is no group stands for. An unknown one stands for itself.
static void write_escape(Reader *reader, KilnWriter *out) {
    const char *backslash = reader->at - 1;
    int character =
        re_is_digit(re_peek(reader)) ? (int)re_read_octal(reader) : re_read_control(reader);
    if (character < 0 && re_is_letter(re_peek(reader))) {
        reader->at++;
        re_reject_since(reader, backslash, "bad escape %S");
    }
    if (character >= 0x80 && reader->is_str)
        kiln_write_code_point(out, (uint32_t)character);
    else
        kiln_write(out, &(char){(char)(character < 0 ? '\\' : character)}, 1);
}

static void flush(KilnWriter *text, KilnValue parts) {
    if (text->size)
        kiln_append(text->vm, parts, kiln_writer_bytes(text));
    text->size = 0;
}

KilnValue re_parse_template(KilnVm *vm, const Pattern *pattern, KilnValue source) {
    Subject subject = re_subject_for(vm, pattern, source);
    Reader reader = re_reader(vm, &subject);
    KilnValue parts = kiln_list(vm, 0, NULL);
    KilnWriter text;
    kiln_writer_open(vm, &text);
    while (reader.at < reader.end) {
        if (!re_accept(&reader, '\\')) {
            kiln_write(&text, reader.at++, 1);
            continue;
        }
        const char *where = reader.at;
        uint32_t group = re_accept(&reader, 'g') ? read_bracketed_group(&reader, pattern, &where)
                                                 : re_read_reference(&reader);
        if (reader.at == where) {
            write_escape(&reader, &text);
            continue;
        }
        if (group >= pattern->program.groups)
            re_reject(&reader, where, "invalid group reference %S", kiln_int(vm, group));
        flush(&text, parts);
        kiln_append(vm, parts, kiln_int(vm, group));
    }
    flush(&text, parts);
    return parts;
}

void re_expand(KilnWriter *out, KilnValue template, const Subject *subject, const uint32_t *edges) {
    KilnValues parts = kiln_items(out->vm, template);
    for (size_t i = 0; i < parts.count; i++) {
        if (kiln_type_of(parts.items[i]) == &kiln_bytes_type) {
            KilnBuffer text = kiln_to_buffer(out->vm, parts.items[i], false);
            kiln_write(out, text.data, text.size);
            continue;
        }
        const uint32_t *group = &edges[2 * kiln_to_int(out->vm, parts.items[i])];
        size_t end = group[1] < subject->size ? group[1] : subject->size;
        if (group[1] != UNSET && group[0] < end)
            kiln_write(out, subject->data + group[0], end - group[0]);
    }
}
