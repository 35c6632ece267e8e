// Between the characters of a str that is not ASCII and its bytes.
//
// A walk starts from the nearer end, or from the cursor, where the last one stopped. That serves a
// loop. Once long walks have added up to a str's length, it gets milestones, which serve any order.
// Both are forgotten at each collection.
#include "object/text.h"

enum {
    // A walk this near an end leaves the cursor alone, so that a look at the ends, or at a short
    // str, does not lose the place of a loop over a long one.
    CURSOR_MARGIN = 16,
    MILE = 64,
    LEAST_MILES = 16,
    MOST_WITH_MILESTONES = 64,
};

typedef struct Milestones {
    KilnObject base;
    struct Milestones *next;
    const Str *str;
    uint32_t offsets[]; // of each MILE'th character
} Milestones;

const char *kn_text_walk(const char *place, intptr_t steps) {
    for (; steps > 0; steps--) {
        uint8_t first = (uint8_t)*place;
        place += 1 + (first >= 0xC0) + (first >= 0xE0) + (first >= 0xF0);
    }
    while (steps < 0)
        steps += (*--place & 0xC0) != 0x80;
    return place;
}

// Or NULL, and then the caller walks the `distance`.
static KN_NOINLINE const Milestones *milestones_of(KilnVm *vm, const Str *str, size_t distance) {
    size_t count = 0;
    for (const Milestones *known = vm->milestones; known; known = known->next, count++)
        if (known->str == str)
            return known;
    vm->walked += distance;
    if (vm->walked < str->length || count == MOST_WITH_MILESTONES)
        return NULL;
    vm->walked = 0;
    size_t miles = str->length / MILE;
    Milestones *fresh = kn_take_scratch(vm, sizeof *fresh + (miles + 1) * sizeof(uint32_t));
    if (!fresh)
        return NULL;
    fresh->next = vm->milestones;
    fresh->str = str;
    fresh->offsets[0] = 0;
    for (size_t i = 0; i < miles; i++)
        fresh->offsets[i + 1] =
            (uint32_t)(kn_text_walk(str->text + fresh->offsets[i], MILE) - str->text);
    return vm->milestones = fresh;
}

const char *kn_str_locate(KilnVm *vm, const Str *str, size_t index) {
    if (str->size == str->length)
        return str->text + index;
    size_t after = str->length - index;
    size_t distance = index < after ? index : after;
    const char *from = index < after ? str->text : str->text + str->size;
    intptr_t steps = index < after ? (intptr_t)index : -(intptr_t)after;
    if (distance <= CURSOR_MARGIN)
        return kn_text_walk(from, steps);
    intptr_t from_cursor = (intptr_t)index - (intptr_t)vm->cursor_index;
    size_t cursor_distance = (size_t)(from_cursor < 0 ? -from_cursor : from_cursor);
    if (vm->cursor_str == str && cursor_distance < distance) {
        from = str->text + vm->cursor_offset;
        steps = from_cursor;
        distance = cursor_distance;
    }
    const Milestones *milestones = distance > MILE && str->length >= LEAST_MILES * MILE
                                       ? milestones_of(vm, str, distance)
                                       : NULL;
    const char *place = milestones ? kn_text_walk(str->text + milestones->offsets[index / MILE],
                                                  (intptr_t)(index % MILE))
                                   : kn_text_walk(from, steps);
    vm->cursor_str = str;
    vm->cursor_index = (uint32_t)index;
    vm->cursor_offset = (uint32_t)(place - str->text);
    return place;
}

size_t kiln_str_offset(KilnVm *vm, KilnValue str, size_t index) {
    return (size_t)(kn_str_locate(vm, (const Str *)str, index) - ((const Str *)str)->text);
}

size_t kiln_str_index(KilnVm *vm, KilnValue value, size_t offset) {
    const Str *str = (const Str *)value;
    if (str->size == str->length || offset == str->size)
        return offset - (str->size - str->length);
    if (vm->cursor_str != str || offset < vm->cursor_offset / 2)
        vm->cursor_index = vm->cursor_offset = 0;
    size_t from = vm->cursor_offset;
    if (offset >= from)
        vm->cursor_index += (uint32_t)kn_utf8_length(str->text + from, offset - from);
    else
        vm->cursor_index -= (uint32_t)kn_utf8_length(str->text + offset, from - offset);
    vm->cursor_str = str;
    vm->cursor_offset = (uint32_t)offset;
    return vm->cursor_index;
}
