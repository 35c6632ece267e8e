// The tables of `words`. Their macros need C's compound literals, which C++ lacks.
#include "words.h"

// clang-format off
static KILN_TYPE(tally_type, "words.Tally", Tally,
    .make_new = KILN_NATIVE(tally_new), .finalize = tally_finalize,
    .members = KILN_MEMBERS(
        KILN_TYPED("None", KILN_METHOD("add", tally_add, KILN_STRING("text"))),
        KILN_TYPED("list[tuple[str, int]]",
                   KILN_METHOD("commonest", tally_commonest, KILN_INT("most")))));

KILN_MODULE(words, .members = KILN_MEMBERS(KILN_CLASS(tally_type)));
