#include "accelerator/accelerator.h"

#include "number/boxed.h"
#include "object/attribute.h"
#include "vm/calling.h"

// ---- Entering and leaving -----------------------------------------------------------------------

// A tally counts in units of about ten machine instructions.
enum {
    COST_OF_A_MISS = 12,
    COST_OF_AN_INTERPRETER = 6,
    MOST_DEBT = 512,
    REST = 4096, // entries
    DEBT_AFTER_A_REST = 400,
};

static void charge(Site *tally, uint32_t cost) {
    uint32_t debt = tally->debt + cost;
    debt = debt > tally->credit ? debt - tally->credit : 0;
    tally->credit = 0;
    tally->debt = (uint16_t)(debt > MOST_DEBT ? DEBT_AFTER_A_REST : debt);
    if (debt > MOST_DEBT)
        tally->rest = REST;
}

KilnValue kn_decline(Frame *frame, Site *tally, const uint32_t *pc) {
    frame->pc = pc;
    charge(tally, COST_OF_A_MISS);
    return NULL;
}

KilnValue kn_miss(Frame *frame, Site *tally) {
    return kn_decline(frame, tally, frame->pc - 1);
}

bool kn_attend_in_loop(KilnVm *vm) {
    size_t mark = kn_arena_mark(vm);
    kn_attend(vm);
    kn_arena_reset(vm, mark);
    return !kn_is_metered(vm);
}

KilnValue kn_interpret_rest(KilnVm *vm) {
    size_t mark = kn_arena_mark(vm);
    KilnValue result = kn_execute(vm, false);
    kn_arena_reset(vm, mark);
    return result;
}

// The translation of the running frame, if it may be called from another.
ALWAYS_INLINE Translated *direct_translation(KilnVm *vm, Site *tally) {
    const Translation *translation = translation_to_run(vm->frame);
    if (KN_LIKELY(translation && translation->is_direct && !kn_is_metered(vm)))
        return translation->run;
    charge(tally, COST_OF_AN_INTERPRETER);
    return NULL;
}

KilnValue kn_run_pushed(KilnVm *vm, Site *tally) {
    Frame *frame = vm->frame;
    Translated *run = direct_translation(vm, tally);
    KilnValue result = run ? run(vm, frame, 0) : NULL;
    if (KN_UNLIKELY(!result))
        return kn_execute(vm, false);
    if (frame->kind & FRAME_INIT) {
        if (result != KILN_NONE)
            kn_raise_init_result(vm, result);
        result = frame->subject;
    }
    vm->frame = frame->caller;
    return result;
}

// ---- Calls --------------------------------------------------------------------------------------

static KN_NOINLINE KilnValue call_slowly(KilnVm *vm, Site *tally, KilnValue callee, KilnValue self,
                                         Arguments args) {
    kn_safe_point(vm);
    KilnValue result = kn_start_call(vm, callee, self, args);
    return result ? result : kn_run_pushed(vm, tally);
}

// As the interpreter's ENTER does, with the arguments in place.
ALWAYS_INLINE void push(KilnVm *vm, KilnValue callee, KilnValue *base, FrameKind kind) {
    const Function *function = kn_as_function(callee);
    Frame *frame = vm->frame, *next = frame->spare;
    next->function = function;
    next->module = module_for(vm, frame, function);
    next->pc = function->code->instructions;
    next->limit = frame->limit;
    next->registers = base;
    next->kind = kind;
    vm->frame = next;
}

// `self` takes the place of the class, just before the arguments.
static bool push_initializer(KilnVm *vm, KilnValue *class, size_t count) {
    const CacheEntry *entry = kn_cache_find(vm, *class, NULL, ASK_OTHER);
    KilnValue init = entry && entry->how == CACHE_BARE_INSTANCES ? entry->what : NULL;
    KilnValue object = can_enter(vm, vm->frame, init, class, count + 1)
                           ? kn_bare_instance(vm, kn_as_type(*class))
                           : NULL;
    if (!object)
        return false;
    *class = vm->frame->spare->subject = object;
    push(vm, init, class, FRAME_INIT);
    return true;
}

ALWAYS_INLINE KilnValue call(KilnVm *vm, Site *tally, KilnValue callee, KilnValue *base,
                             size_t count) {
    if (can_enter(vm, vm->frame, callee, base, count)) {
        push(vm, callee, base, FRAME_CALL);
        return kn_run_pushed(vm, tally);
    }
    if (kn_is(callee, &kn_native_type))
        return call_c(vm, kn_as_member(callee), NULL, base, count);
    return call_slowly(vm, tally, callee, NULL, (Arguments){base, count, NULL});
}

KN_NOINLINE KilnValue kn_call_at(KilnVm *vm, Site *tally, KilnValue *callee, size_t count,
                                 KilnValue names) {
    if (names)
        return call_slowly(vm, tally, *callee, NULL,
                           (Arguments){callee + 1, count, kn_as_tuple(names)});
    if (kn_is(*callee, &kiln_type_type) && push_initializer(vm, callee, count))
        return kn_run_pushed(vm, tally);
    if (kn_is(*callee, &kn_bound_method_type) &&
        kn_is(kn_as_method(*callee)->function, &kn_function_type)) {
        const Method *method = kn_as_method(*callee);
        *callee = method->self;
        return call(vm, tally, kn_hold(vm, method->function), callee, count + 1);
    }
    return call(vm, tally, *callee, callee + 1, count);
}

static KN_NOINLINE KilnValue call_method(KilnVm *vm, Site *tally, KilnValue *callee, size_t count,
                                         KilnValue names) {
    KilnValue self = callee[1];
    if (names)
        return call_slowly(vm, tally, *callee, self,
                           (Arguments){callee + 2, count, kn_as_tuple(names)});
    if (!self) {
        callee[1] = *callee;
        return kn_call_at(vm, tally, callee + 1, count, NULL);
    }
    return call(vm, tally, *callee, callee + 1, count + 1);
}

KilnValue kn_call_method_at(KilnVm *vm, Site *tally, KilnValue *callee, size_t count,
                            KilnValue names) {
    if (names || !callee[1] || !kn_is(*callee, &kn_method_type))
        return call_method(vm, tally, callee, count, names);
    return call_c_method(vm, kn_as_member(*callee), callee[1], callee + 2, count);
}

KilnValue kn_call_function_at(KilnVm *vm, Site *tally, KilnValue *callee, size_t count) {
    Translated *run = kn_direct_callee(vm, vm->frame, *callee, callee + 1, count);
    return KN_LIKELY(run) ? kn_call_directly(vm, vm->frame, *callee, callee + 1, run)
                          : kn_call_at(vm, tally, callee, count, NULL);
}

KilnValue kn_call_own_method_at(KilnVm *vm, Site *tally, KilnValue *callee, size_t count) {
    Translated *run = KN_LIKELY(callee[1])
                          ? kn_direct_callee(vm, vm->frame, *callee, callee + 1, count + 1)
                          : NULL;
    return KN_LIKELY(run) ? kn_call_directly(vm, vm->frame, *callee, callee + 1, run)
                          : kn_call_method_at(vm, tally, callee, count, NULL);
}

KilnValue kn_call_spread_at(KilnVm *vm, Site *tally, const KilnValue *callee) {
    kn_safe_point(vm);
    KilnValue result = kn_start_spread(vm, callee[0], callee[1], callee[2]);
    return result ? result : kn_run_pushed(vm, tally);
}

// ---- Making instances ---------------------------------------------------------------------------

// The shape after the attribute has been set in the next slot, or NULL.
static const Shape *next_shape(KilnVm *vm, const Shape *shape, const Str *name) {
    const Shape *child = shape->child;
    while (child && child->name != name)
        child = child->sibling;
    size_t offset = sizeof(KilnObject) + shape->count * sizeof(KilnValue);
    return kn_plan_set(vm, shape, child, name).how == offset ? child : NULL;
}

bool kn_learn_blueprint(KilnVm *vm, Site *site, KilnValue class, const Blueprint *blueprint) {
    const KilnType *type = (const KilnType *)class;
    if (!kn_is(class, &kiln_type_type) || !kn_is_class(type))
        return false;
    const Function *init = kn_plain_initializer(vm, type);
    if (!init || init->code != blueprint->init ||
        (init->code->frozen && init->code->frozen != init) ||
        kn_lookup(vm, type, SYM(__del__)).value)
        return false;
    const Shape *shape = kn_class(type)->shape;
    for (size_t i = 0; shape && i < blueprint->count; i++)
        shape = next_shape(vm, shape, kn_as_str(init->code->constants->items[blueprint->names[i]]));
    if (shape)
        *site = (Site){.key = class, .how = kn_shape_size(shape), .what = shape};
    return shape != NULL;
}

void *kn_take_instance(KilnVm *vm, const Site *site) {
    return kn_allocate_quickly(vm, site->what, site->how);
}

// ---- Operators ----------------------------------------------------------------------------------

static KN_NOINLINE KilnValue operate_slowly(KilnVm *vm, Site *tally, Site *site, KilnOperator op,
                                            bool in_place, KilnValue left, KilnValue right) {
    KilnValue method = kn_knows_operator(site, left, right)
                           ? site->what
                           : operator_method(vm, op, in_place, left, right);
    if (!method || !kn_enter_quickly(vm, method, left, 1, &right))
        return (in_place ? kn_in_place : kn_binary)(vm, op, left, right);
    *site =
        (Site){.key = kn_header(left)->kn_type, .how = kn_kind_of_operand(right), .what = method};
    KilnValue result = kn_run_pushed(vm, tally);
    return result == KILN_NOT_IMPLEMENTED ? kn_reflected(vm, op, left, right, in_place) : result;
}

KilnValue kn_operate_at(KilnVm *vm, Site *tally, Site *site, KilnOperator op, bool in_place,
                        KilnValue left, KilnValue right) {
    KilnValue boxed = KN_QUICK_BOXES ? kn_boxed_arithmetic(vm, op, left, right) : NULL;
    if (boxed)
        return boxed;
    if (op > KILN_DIVIDE || !kn_is_real(left) || !kn_is_real(right) ||
        (op == KILN_DIVIDE ? kn_real_value(right) == 0 : kn_both_small(left, right)))
        return operate_slowly(vm, tally, site, op, in_place, left, right);
    double a = kn_real_value(left), b = kn_real_value(right);
    return kn_box_float(vm,
                        op == KILN_ADD        ? a + b
                        : op == KILN_SUBTRACT ? a - b
                        : op == KILN_MULTIPLY ? a * b
                                              : a / b,
                        vm->frame->pc);
}

bool kn_compare_at(KilnVm *vm, KilnOperator op, KilnValue left, KilnValue right) {
    if (!kn_is_real(left) || !kn_is_real(right))
        return kn_compare_truth(vm, op, left, right);
    double a = kn_real_value(left), b = kn_real_value(right);
    return ORDERED(op, a, b);
}

// ---- Loops --------------------------------------------------------------------------------------

// The generator's frame has been pushed.
static KN_NOINLINE KilnValue interpret_to_yield(KilnVm *vm, Site *tally, Generator *generator) {
    charge(tally, COST_OF_AN_INTERPRETER);
    KilnValue item = kn_execute(vm, false);
    return generator->state == GENERATOR_FINISHED ? NULL : item;
}

ALWAYS_INLINE KilnValue resume(KilnVm *vm, Site *tally, Generator *generator) {
    Frame *frame = kn_next_frame(vm);
    const uint32_t *pc = generator->pc;
    kn_push_generator(vm, frame, generator, KILN_NONE);
    const Translation *translation = kn_is_entry(pc) ? translation_to_run(frame) : NULL;
    if (KN_UNLIKELY(!translation || !translation->is_direct || kn_is_metered(vm)))
        return interpret_to_yield(vm, tally, generator);
    frame->pc = pc + 1;
    KilnValue item = translation->run(vm, frame, kn_entry_at(pc));
    if (KN_UNLIKELY(!item))
        return interpret_to_yield(vm, tally, generator);
    vm->frame = frame->caller;
    if (KN_LIKELY(generator->state == GENERATOR_SUSPENDED))
        return item;
    kn_finish_generator(generator);
    return NULL;
}

static KN_NOINLINE KilnValue next_of_other(KilnVm *vm, KilnValue *state) {
    KilnValue first = state[0];
    if (kn_is_small(first)) {
        if (state[1] == kn_small(0))
            return NULL;
        state[0] = (KilnValue)((uintptr_t)first + (uintptr_t)state[2] - 1);
        state[1] = (KilnValue)((uintptr_t)state[1] - 2);
        return first;
    }
    size_t length = 0, position = (size_t)KN_UNTAG(state[1]);
    const KilnValue *items = items_of(first, &length);
    const uint8_t *bytes = items ? NULL : bytes_of(first, &length);
    if (items || bytes) {
        if (position >= length)
            return NULL;
        state[1] = kn_small((intptr_t)position + 1);
        return items ? items[position] : kn_small(bytes[position]);
    }
    const KilnType *type = kn_header(first)->kn_type;
    return kn_is_c_type(type) && type->next ? type->next(vm, (void *)first) : kn_next(vm, first);
}

KilnValue kn_next_at(KilnVm *vm, Site *tally, KilnValue *state) {
    if (kn_is(*state, &kn_generator_type) && kn_as_generator(*state)->state < GENERATOR_RUNNING)
        return resume(vm, tally, kn_as_generator(*state));
    return next_of_other(vm, state);
}
