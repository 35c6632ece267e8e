// Between the characters of a str that is not ASCII and its bytes.
//
// A walk starts from the nearer end, or from the cursor, where the last one stopped. That serves a
// loop. Once long walks have added up to a str's length, it gets milestones, which serve any order.
// Both belong to the text and not to the str, so they outlast a `+=` that extends it in place. Both
// are forgotten at each collection.
#include "text/text.h"

enum {
    // A walk this near an end leaves the cursor alone, so that a look at the ends, or at a short
    // str, does not lose the place of a loop over a long one.
    CURSOR_MARGIN = 16,
    MILE = 64,
    LEAST_MILES = 16,
};

typedef struct Milestones {
    KilnObject base;
    struct Milestones *next;
    const char *text;
    uint32_t count, capacity;
    uint32_t offsets[]; // of each MILE'th character, as far as they have been needed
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

// Those that have room for this mile. Or NULL, and then the caller walks the `distance`, as it does
// sooner than search further than that.
static KN_NOINLINE Milestones *milestones_of(KilnVm *vm, const Str *str, size_t mile,
                                             size_t distance) {
    size_t searched = 0;
    for (Milestones *known = vm->milestones; known; known = known->next) {
        if (known->text == str->text && mile < known->capacity)
            return known;
        if (++searched == distance)
            return NULL;
    }
    vm->walked += distance;
    if (vm->walked < str->length)
        return NULL;
    vm->walked = 0;
    uint32_t capacity = (str->length / MILE + 1) * (kn_has_flag(str, STR_APPENDED) ? 2 : 1);
    Milestones *fresh = kn_take_scratch(vm, sizeof *fresh + capacity * sizeof(uint32_t));
    if (!fresh)
        return NULL;
    fresh->next = vm->milestones;
    fresh->text = str->text;
    fresh->count = 1;
    fresh->capacity = capacity;
    fresh->offsets[0] = 0;
    return vm->milestones = fresh;
}

static const char *reach_mile(Milestones *known, size_t mile) {
    for (; known->count <= mile; known->count++) {
        const char *last = known->text + known->offsets[known->count - 1];
        known->offsets[known->count] = (uint32_t)(kn_text_walk(last, MILE) - known->text);
    }
    return known->text + known->offsets[mile];
}

static bool has_cursor(const KilnVm *vm, const Str *str) {
    return vm->cursor_str && vm->cursor_str->text == str->text;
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
    if (has_cursor(vm, str) && cursor_distance < distance) {
        from = str->text + vm->cursor_offset;
        steps = from_cursor;
        distance = cursor_distance;
    }
    Milestones *milestones = distance > MILE && str->length >= LEAST_MILES * MILE
                                 ? milestones_of(vm, str, index / MILE, distance)
                                 : NULL;
    const char *place =
        milestones ? kn_text_walk(reach_mile(milestones, index / MILE), (intptr_t)(index % MILE))
                   : kn_text_walk(from, steps);
    vm->cursor_str = str;
    vm->cursor_index = (uint32_t)index;
    vm->cursor_offset = (uint32_t)(place - str->text);
    return place;
}

size_t kiln_str_offset(KilnVm *vm, KilnValue str, size_t index) {
    return (size_t)(kn_str_locate(vm, kn_as_str(str), index) - kn_as_str(str)->text);
}

// The last mile that starts no later than `offset`.
static size_t mile_before(Milestones *known, size_t last_mile, size_t offset) {
    reach_mile(known, last_mile);
    size_t low = 0;
    for (size_t high = last_mile; low < high;) {
        size_t middle = high - (high - low) / 2;
        if (known->offsets[middle] <= offset)
            low = middle;
        else
            high = middle - 1;
    }
    return low;
}

static size_t apart(size_t one, size_t other) {
    return one > other ? one - other : other - one;
}

size_t kiln_str_index(KilnVm *vm, KilnValue value, size_t offset) {
    const Str *str = kn_as_str(value);
    if (str->size == str->length || offset == str->size)
        return offset - (str->size - str->length);
    bool from_end = offset > str->size / 2;
    size_t index = from_end ? str->length : 0, from = from_end ? str->size : 0;
    if (has_cursor(vm, str) && apart(vm->cursor_offset, offset) < apart(from, offset)) {
        index = vm->cursor_index;
        from = vm->cursor_offset;
    }
    size_t distance = apart(from, offset), last_mile = str->length / MILE;
    Milestones *milestones = distance > MILE && last_mile >= LEAST_MILES
                                 ? milestones_of(vm, str, last_mile, distance)
                                 : NULL;
    if (milestones) {
        size_t mile = mile_before(milestones, last_mile, offset);
        index = mile * MILE;
        from = milestones->offsets[mile];
    }
    if (offset >= from)
        index += kn_utf8_length(str->text + from, offset - from);
    else
        index -= kn_utf8_length(str->text + offset, from - offset);
    vm->cursor_str = str;
    vm->cursor_index = (uint32_t)index;
    vm->cursor_offset = (uint32_t)offset;
    return index;
}
