// The objects of `re`, and what their files share.
#ifndef RE_OBJECTS_H
#define RE_OBJECTS_H

#include "program.h"

// A str or a bytes-like object, borrowed until the native function returns.
typedef struct Subject {
    KilnValue value;
    const char *data;
    size_t size;
    bool is_str, wide;
} Subject;

typedef struct Pattern {
    KilnObject base;
    KilnValue source, names, memory;
    Program program;
    unsigned flags;
    bool is_str;
} Pattern;

// The part of a subject that is searched. These are indexes, where all else is in offsets.
typedef struct Window {
    size_t pos, endpos;
} Window;

typedef struct Match {
    KilnObject base;
    KilnValue pattern, string, memory;
    Window window;
    uint32_t *edges; // as in Matcher.registers; they are in `memory` if `first_edges` is too small
    uint32_t last_group;
    uint32_t first_edges[9];
} Match;

extern const KilnType re_pattern_type, re_match_type;

Pattern *re_compile(KilnVm *vm, KilnValue source, unsigned flags);

Subject re_subject(KilnVm *vm, KilnValue value);
// Likewise, but it must be of the pattern's kind.
Subject re_subject_for(KilnVm *vm, const Pattern *pattern, KilnValue value);
// The text between two edges, as a str or a bytes, or `fallback` if the group did not match.
KilnValue re_slice(KilnVm *vm, const Subject *subject, const uint32_t *edges, KilnValue fallback);
// A tuple of the text of each group but the first.
KilnValue re_groups(KilnVm *vm, const Subject *subject, const uint32_t *edges, size_t groups,
                    KilnValue fallback);
KilnValue re_match_new(const Matcher *matcher, const Pattern *pattern, KilnValue string,
                       Window window);
// repr(), cut to `most` characters.
KilnValue re_brief_repr(KilnVm *vm, KilnValue value, size_t most);
// A method that returns its object.
KilnValue re_itself(KilnVm *vm, void *object, const KilnArg *args);

// A template is a list of bytes, to be copied, and ints, which stand for groups.
KilnValue re_parse_template(KilnVm *vm, const Pattern *pattern, KilnValue source);
void re_expand(KilnWriter *out, KilnValue template, const Subject *subject, const uint32_t *edges);

// The methods of Pattern that are also functions of the module.
KilnValue re_search(KilnVm *vm, void *pattern, const KilnArg *args);
KilnValue re_match(KilnVm *vm, void *pattern, const KilnArg *args);
KilnValue re_fullmatch(KilnVm *vm, void *pattern, const KilnArg *args);
KilnValue re_findall(KilnVm *vm, void *pattern, const KilnArg *args);
KilnValue re_finditer(KilnVm *vm, void *pattern, const KilnArg *args);
KilnValue re_split(KilnVm *vm, void *pattern, const KilnArg *args);
KilnValue re_sub(KilnVm *vm, void *pattern, const KilnArg *args);
KilnValue re_subn(KilnVm *vm, void *pattern, const KilnArg *args);

#endif
