// What the C that the accelerator writes is made of. tools/kiln_tool/accelerator writes it, and
// docs/architecture.md has the reasons.
//
// A translation does the work of its code's instructions, in the frame that the interpreter would
// use. It starts at an entry: 0 for the top, or the number that an ACCELERATE instruction gives. It
// ends in one of two ways, and leaves the frame pushed in both:
//
//   - with a value, which the code has returned, or has yielded after kn_suspend();
//   - with NULL, and then the interpreter is to go on from `frame->pc`.
//
// An object is always in its register, where the collector sees it. A number may be only in a C
// variable. So a *guard* that finds a wrong guess first writes such numbers back, and then leaves
// its instruction to the interpreter: that is a *miss*. Three rules make it safe to hold them over
// a call.
//
//  1. What an `except` or `finally` block needs is in its register throughout the `try`.
//  2. Code that has a handler runs straight under a catcher, and is never called directly. So a
//     jump that abandons a translation's C frame ends that Python frame too, or leads to a handler
//     of its own.
//  3. No translation is left to be resumed in the middle of a call. A callee that needs the
//     interpreter gets one of its own, by kn_execute().
//
// Each function has a *tally*, which it credits with the time that it has saved, and which is
// charged for misses and for calls of interpreted code. One that falls too far into debt rests,
// and is interpreted for a good while. So wrong guesses cost next to nothing in the end.
#ifndef KILN_ACCELERATOR_H
#define KILN_ACCELERATOR_H

#undef KILN_OPTION_SPEED
#define KILN_OPTION_SPEED 1

#include "accelerator/calls.h"
#include "accelerator/numbers.h"
#include "accelerator/sites.h"

// A test may name a function, which then says whether a guard that holds is to fail all the same.
#ifdef KILN_OPTION_SPOILER
bool KILN_OPTION_SPOILER(const void *code, int guard);
#define HOLDS(condition) ((condition) && !KILN_OPTION_SPOILER(code, __COUNTER__))
#else
#define HOLDS(condition) KN_ALL_BUT_SURE(condition)
#endif

// A translation has these variables, besides its numbers. S has its module's sites.
#define BEGIN(name)                                        \
    KilnValue *const R = frame->registers, value = NULL;   \
    const KilnValue *const K = name##_constants;           \
    const uint32_t *const code = name##_body.instructions; \
    Site *const S = kn_sites(frame->module);               \
    Site *const tally = &S[name##_body.translation.tally]; \
    const size_t arena = vm->arena_count;                  \
    (void)R, (void)value, (void)K, (void)code, (void)tally, (void)arena

#define G(position) (frame->module->slots->table.values->items[position])
#define UPVALUE(position) (kn_upvalues(frame->function)[position]->value)

#define GUARD(condition, miss) \
    if (!HOLDS(condition))     \
    goto miss

// For whatever may raise, collect or run other code. `end` is that of the instruction.
#define SLOW(end, ...)            \
    do {                          \
        frame->pc = code + (end); \
        __VA_ARGS__;              \
        vm->arena_count = arena;  \
    } while (0)

// Leaves to the interpreter an instruction that is never translated.
#define LEAVE(position) return frame->pc = code + (position), NULL

#endif
