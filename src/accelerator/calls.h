// How accelerated code calls, resumes generators, and hands over to the interpreter.
#ifndef KILN_ACCELERATOR_CALLS_H
#define KILN_ACCELERATOR_CALLS_H

#include "object/exception.h"
#include "vm/generator.h"
#include "vm/shortcuts.h"

// ---- Entering and leaving -----------------------------------------------------------------------

// To GCC, what is likely happens nine times in ten. A loop with a dozen such ways out would seem to
// turn once or twice, and be laid out to suit.
#define KN_ALL_BUT_SURE(condition) __builtin_expect_with_probability(!!(condition), 1, 0.9999)

ALWAYS_INLINE bool kn_is_alerted(const KilnVm *vm) {
    return !KN_ALL_BUT_SURE(!atomic_load_explicit(&vm->alerts, memory_order_relaxed));
}

// A budget of steps and the virtual clock count safe points, of which a translation has fewer than
// the interpreter. So it stands aside while either is in use, and while a trace function is.
ALWAYS_INLINE bool kn_is_metered(const KilnVm *vm) {
    return KN_UNLIKELY(atomic_load_explicit(&vm->alerts, memory_order_relaxed) &
                       (ALERT_STEPS | ALERT_VIRTUAL_TIME | ALERT_TRACING));
}

// A function that calls others runs as C only in the first half of the stack. Deeper down it is
// interpreted, and so recurses in the heap.
ALWAYS_INLINE bool kn_has_stack(const KilnVm *vm) {
    char here;
    return (uintptr_t)&here > vm->stack_limit + vm->config.stack_size / 2;
}

// Ends a translation whose guard has failed. `pc` is one word into the instruction that it guards,
// so that an error in writing the numbers back is that instruction's.
KilnValue kn_miss(Frame *frame, Site *tally);

// Ends one that cannot start. The interpreter goes on from `pc`.
KilnValue kn_decline(Frame *frame, Site *tally, const uint32_t *pc);

// The safe point of a loop, whose numbers have been written back. Returns whether to go on in C.
bool kn_attend_in_loop(KilnVm *vm);

// Runs and pops the frame that has just been pushed, by its translation if it can.
KilnValue kn_run_pushed(KilnVm *vm, Site *tally);
// Likewise for the rest of one whose translation has given NULL.
KilnValue kn_interpret_rest(KilnVm *vm);

// ---- Calls --------------------------------------------------------------------------------------

// The instructions of those names, given their R[A] and B. `names` may be NULL.
KilnValue kn_call_at(KilnVm *vm, Site *tally, KilnValue *callee, size_t count, KilnValue names);
KilnValue kn_call_method_at(KilnVm *vm, Site *tally, KilnValue *callee, size_t count,
                            KilnValue names);
KilnValue kn_call_spread_at(KilnVm *vm, Site *tally, const KilnValue *callee);

// Whether a value is a function of some code in the running module.
ALWAYS_INLINE bool kn_is_function_of(const Frame *frame, KilnValue value, const Code *code) {
    const Function *function = (const Function *)value;
    return code->frozen ? value == code->frozen
                        : kn_is(value, &kn_function_type) && function->code == code &&
                              function->module == frame->module;
}

// Whether such a function still has the defaults that its source gives.
ALWAYS_INLINE bool kn_has_own_defaults(const KilnVm *vm, KilnValue function, const Code *code) {
    return code->frozen ? !vm->rom_defaults_set
                        : kn_as_function(function)->defaults == kn_code_details(code).defaults;
}

// `back` is 1 for the last named parameter.
ALWAYS_INLINE KilnValue kn_own_default(const Code *code, size_t back) {
    const Tuple *defaults = ((const DetailedCode *)code)->details.defaults;
    return defaults->items[defaults->count - back];
}

// Whether it can be called directly, with its registers from `base`.
ALWAYS_INLINE bool kn_can_call(const KilnVm *vm, const Frame *frame, const KilnValue *base,
                               const Code *code, const Site *its_tally) {
    uintptr_t end = (uintptr_t)base + code->register_count * sizeof(KilnValue);
    return KN_LIKELY(frame->spare) && !kn_is_alerted(vm) && KN_LIKELY(!its_tally->rest) &&
           KN_LIKELY(end <= (uintptr_t)frame->limit);
}

// That call, once the arguments are in place and the caller's `pc` is set.
ALWAYS_INLINE KilnValue kn_call_directly(KilnVm *vm, Frame *frame, KilnValue function,
                                         KilnValue *base, Translated *run) {
    Frame *next = frame->spare;
    next->function = kn_as_function(function);
    next->module = frame->module;
    next->limit = frame->limit;
    next->registers = base;
    next->kind = FRAME_CALL;
    vm->frame = next;
    KilnValue result = run(vm, next, 0);
    if (KN_UNLIKELY(!result))
        return kn_interpret_rest(vm);
    vm->frame = frame;
    return result;
}

// Likewise for a callee that is not guessed: its translation, if it is a function of this module
// that takes just these arguments.
ALWAYS_INLINE Translated *kn_direct_callee(const KilnVm *vm, const Frame *frame, KilnValue callee,
                                           const KilnValue *base, size_t count) {
    const Function *function = (const Function *)callee;
    if (KN_UNLIKELY(!kn_is(callee, &kn_function_type)))
        return NULL;
    const Code *code = function->code;
    if (KN_UNLIKELY(code->plain_count != count) || KN_UNLIKELY(!code->is_translated) ||
        KN_UNLIKELY(function->module ? function->module != frame->module
                                     : code->unit != frame->module->unit))
        return NULL;
    const Translation *translation = kn_translation(code);
    const Site *tally = &kn_sites(frame->module)[translation->tally];
    return KN_LIKELY(translation->is_direct) && kn_can_call(vm, frame, base, code, tally)
               ? translation->run
               : NULL;
}

// CALL and CALL_METHOD with no keywords, where the callee is likely to be such a function.
KilnValue kn_call_function_at(KilnVm *vm, Site *tally, KilnValue *callee, size_t count);
KilnValue kn_call_own_method_at(KilnVm *vm, Site *tally, KilnValue *callee, size_t count);

ALWAYS_INLINE bool kn_quick_list_append(KilnVm *vm, const KilnValue *callee) {
    return kn_is(callee[0], &kn_method_type) && function_of(callee[0]) == kn_list_append_method &&
           callee[1] && kn_is(callee[1], &kiln_list_type) &&
           quick_append(vm, kn_as_list(callee[1]), callee[2]);
}

// ---- Making instances ---------------------------------------------------------------------------

// An `__init__` that only sets these attributes, from its arguments or to constants, need not be
// called: the caller fills the slots, which are in this order.
typedef struct Blueprint {
    const Code *init;
    uint8_t count;
    uint8_t names[16]; // their positions among its constants
} Blueprint;

// Has the site know the class, and the shape and the size of such an instance, if the class has
// that `__init__` and has made one before. It runs no Python.
bool kn_learn_blueprint(KilnVm *vm, Site *site, KilnValue class, const Blueprint *blueprint);

// kn_allocate_quickly(), as the site says.
void *kn_take_instance(KilnVm *vm, const Site *site);

// The instance, or NULL if it takes more than that to make one.
ALWAYS_INLINE KilnValue *kn_from_blueprint(KilnVm *vm, const Frame *frame, Site *site,
                                           KilnValue class, const Blueprint *blueprint) {
    if (KN_UNLIKELY(class != site->key && !kn_learn_blueprint(vm, site, class, blueprint)) ||
        !frame->spare || kn_is_alerted(vm) || kn_has_flag(class, CLASS_ABSTRACT))
        return NULL;
    size_t usual = sizeof(KilnObject) + (blueprint->count / 2 + 1) * 2 * sizeof(KilnValue);
    return KN_LIKELY(site->how == usual) ? kn_allocate_quickly(vm, site->what, usual)
                                         : kn_take_instance(vm, site);
}

// ---- Operators ----------------------------------------------------------------------------------

// Any of them. The site has the left operand's method, for a pair of operands like these.
KilnValue kn_operate_at(KilnVm *vm, Site *tally, Site *site, KilnOperator op, bool in_place,
                        KilnValue left, KilnValue right);
bool kn_compare_at(KilnVm *vm, KilnOperator op, KilnValue left, KilnValue right);

ALWAYS_INLINE uintptr_t kn_kind_of_operand(KilnValue value) {
    return kn_is_object(value) ? (uintptr_t)kn_header(value)->kn_type : 0;
}

ALWAYS_INLINE bool kn_knows_operator(const Site *site, KilnValue left, KilnValue right) {
    return kn_is_object(left) && kn_header(left)->kn_type == site->key &&
           kn_kind_of_operand(right) == site->how;
}

// ---- Loops --------------------------------------------------------------------------------------

// The next item of a `for` loop that has this state, or NULL.
KilnValue kn_next_at(KilnVm *vm, Site *tally, KilnValue *state);

// The number of steps in a range of small ints, or -1 if that is not small itself.
ALWAYS_INLINE intptr_t kn_range_length(intptr_t start, intptr_t stop, intptr_t step) {
    intptr_t distance = step < 0 ? start - stop : stop - start, stride = step < 0 ? -step : step;
    if (!stride || distance > SMALL_MAX)
        return -1;
    return distance <= 0 ? 0 : stride == 1 ? distance : (distance - 1) / stride + 1;
}

#endif
