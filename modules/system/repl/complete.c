// Completing a dotted name, from what dir() gives.
#include "session.h"

#include <string.h>

enum { SCREEN_WIDTH = 80, COLUMN_WIDTH = 16 };

typedef struct Search {
    KilnText text;   // at last, the part of a name that is to be completed
    KilnValue names; // a sorted list of those that might do it
} Search;

static KilnValue names_in(KilnVm *vm, KilnValue object) {
    return repl_call_builtin(vm, "dir", 1, &object);
}

static void find_names(KilnVm *vm, void *data) {
    Search *search = data;
    const char *end = search->text.data + search->text.size, *word = end;
    while (word > search->text.data && repl_is_in_name(word[-1]))
        word--;
    const char *path = word;
    while (path > search->text.data && (path[-1] == '.' || repl_is_in_name(path[-1])))
        path--;
    search->text = (KilnText){word, (size_t)(end - word)};
    if (path < word) {
        KilnValue args[] = {kiln_text(vm, path, (size_t)(word - 1 - path)), repl_globals(vm)};
        search->names = names_in(vm, repl_call_builtin(vm, "eval", 2, args));
    } else {
        KilnValue all = kiln_operate(vm, KILN_ADD, names_in(vm, kiln_import(vm, "builtins")),
                                     names_in(vm, kiln_import(vm, "__main__")));
        kiln_call_method(vm, all, "sort", 0, NULL);
        search->names = all;
    }
}

// The next name that matches, or NULL. One that starts with `_` is offered only for a `_`.
static const char *next_match(KilnVm *vm, const Search *search, size_t *position) {
    KilnValues names = kiln_items(vm, search->names);
    while (*position < names.count) {
        size_t i = (*position)++;
        const char *name = kiln_to_string(vm, names.items[i]);
        bool repeats = i && kiln_equal(vm, names.items[i], names.items[i - 1]);
        if (!repeats && strncmp(name, search->text.data, search->text.size) == 0 &&
            (search->text.size || name[0] != '_'))
            return name;
    }
    return NULL;
}

static void list_matches(KilnVm *vm, const Search *search) {
    size_t column = SCREEN_WIDTH, position = 0;
    for (const char *name; (name = next_match(vm, search, &position)); column += strlen(name)) {
        size_t gap = COLUMN_WIDTH - column % COLUMN_WIDTH;
        if (column + gap + strlen(name) >= SCREEN_WIDTH) {
            repl_say("\n");
            column = gap = 0;
        }
        for (; gap; gap--, column++)
            repl_say(" ");
        repl_say(name);
    }
    repl_say("\n");
}

const char *repl_complete(KilnVm *vm, KilnText text) {
    Search search = {text, NULL};
    if (kiln_protect(vm, find_names, &search) != KILN_OK) {
        if (!kiln_is_instance(kiln_error(vm), &kiln_exception))
            kiln_raise_value(vm, kiln_error(vm));
        kiln_clear_error(vm);
        return "";
    }
    size_t position = 0, typed = search.text.size;
    const char *first = next_match(vm, &search, &position);
    if (!first)
        return "";
    size_t shared = strlen(first);
    bool several = false;
    for (const char *name; (name = next_match(vm, &search, &position)); several = true)
        while (strncmp(name, first, shared) != 0 || (first[shared] & 0xC0) == 0x80)
            shared--;
    if (shared > typed || !several)
        return kiln_to_string(vm, kiln_text(vm, first + typed, shared - typed));
    list_matches(vm, &search);
    return NULL;
}
