// The interpreter loop. bytecode/opcodes.h says what each instruction does.
//
// An instruction handles its common operands here, and leaves the rest to the object layer inside
// SLOW(): that is the only place where it may raise, collect or run other code. A call between
// Python functions, or a generator's resumption, switches frames without leaving the loop.
#include "container/dict.h"
#include "container/sequence.h"
#include "container/set.h"
#include "number/boxed.h"
#include "object/attribute.h"
#include "object/cache.h"
#include "object/exception.h"
#include "object/member.h"
#include "text/str.h"
#include "vm/calling.h"
#include "vm/generator.h"
#include "vm/shortcuts.h"
#include "vm/trace.h"

// Labels as values are an extension, which every supported compiler has.
#pragma GCC diagnostic ignored "-Wpedantic"

#define RA (R[ARG_A(word)])
#define RB (R[ARG_B(word)])
#define RC (R[ARG_C(word)])
#define KB (K[ARG_B(word)])
#define KC (K[ARG_C(word)])
#define KD (K[ARG_D(word)])

#define CASE(name) do_##name:

// Three ways to end an instruction: going on, jumping, and jumping if a test holds by the word X,
// which `pc` has passed. For speed each instruction has copies of its own, whose indirect jumps are
// predicted apart. In a build for size they are labels, which costs a small processor little.
#if KILN_OPTION_SPEED
#define NEXT() DISPATCH()
#define JUMP(distance)             \
    do {                           \
        ATTEND_AND_MOVE(distance); \
        DISPATCH();                \
    } while (0)
#define JUMP_BY_X() JUMP((int32_t)pc[-1])
#else
#define NEXT() goto next
#define JUMP(distance)      \
    do {                    \
        ahead = (distance); \
        goto jump;          \
    } while (0)
#define JUMP_BY_X() goto jump_by_x
#endif

// Hides where a variable's value came from. A compiler would otherwise keep the old `pc` and the
// opcode in registers of their own, in case they were wanted, at a cost to every instruction.
// Not with clang, whose version 14 then loses `pc` if it optimises at link time.
#if KILN_OPTION_QUICK && !defined(__clang__)
#define OPAQUE(variable) __asm__ volatile("" : "+r"(variable))
#else
#define OPAQUE(variable) ((void)0)
#endif

// Thumb-2 has an instruction for a `switch`, which is quicker than a shared jump to a label's
// address.
#if defined(__thumb2__) && KILN_OPTION_QUICK && !KILN_OPTION_SPEED && !KILN_OPTION_TRACING
#define GO_TO(name, operands) \
    case OP_##name:           \
        goto do_##name;
#define DISPATCH()                        \
    do {                                  \
        word = *pc++;                     \
        OPAQUE(pc);                       \
        switch (OPCODE(word)) {           \
            OPCODES(GO_TO)                \
        default: __builtin_unreachable(); \
        }                                 \
    } while (0)
#else
#define LABEL(name, operands) &&do_##name,
#define TRACING_LABEL(name, operands) &&trace,
#if KILN_OPTION_TRACING
#define LABELS vm->dispatch
#else
#define LABELS labels
#endif
#define DISPATCH()                                 \
    do {                                           \
        OPAQUE(pc);                                \
        word = *pc++;                              \
        const void *target = LABELS[OPCODE(word)]; \
        OPAQUE(word);                              \
        goto *target;                              \
    } while (0)
#endif

#define SLOW(...)                                          \
    do {                                                   \
        KN_ASSERT(kn_code_has(frame->function->code, pc)); \
        frame->pc = pc;                                    \
        __VA_ARGS__;                                       \
        vm->arena_count = arena_base;                      \
    } while (0)

// Makes `frame`, which is vm->frame, the one that runs.
#define LOAD_FRAME()                                                            \
    (KN_ASSERT(frame == vm->frame && kn_frame_is_sound(frame)), pc = frame->pc, \
     R = frame->registers, K = frame->function->code->constants->items)

// Calls a function for which has_room_for() holds, and whose arguments are in place from `base`.
#define PUSH_FRAME(callee, destination, frame_kind)       \
    do {                                                  \
        const Function *entered = kn_as_function(callee); \
        Frame *next = frame->spare;                       \
        frame->pc = pc;                                   \
        next->function = entered;                         \
        next->module = module_for(vm, frame, entered);    \
        next->limit = frame->limit;                       \
        next->result = (destination);                     \
        next->kind = (frame_kind);                        \
        next->registers = R = base;                       \
        vm->frame = frame = next;                         \
        KN_ASSERT(kn_frame_has_room(frame));              \
        K = entered->code->constants->items;              \
        pc = entered->code->instructions;                 \
        NEXT();                                           \
    } while (0)

// Short of a build for speed, only a plain call has a copy of that.
#if KILN_OPTION_SPEED
#define ENTER PUSH_FRAME
#else
#define ENTER(callee, destination, frame_kind) \
    do {                                       \
        frame->spare->result = (destination);  \
        frame->spare->kind = (frame_kind);     \
        value = (KilnValue)(callee);           \
        goto enter;                            \
    } while (0)
#endif

// The first register that the running frame does not use.
#define ABOVE() (R + frame->function->code->register_count)

// The safe point comes before the jump, so that an interrupt is raised inside the loop's `try`.
#define ATTEND_AND_MOVE(distance)                                                 \
    do {                                                                          \
        if (KN_UNLIKELY(atomic_load_explicit(&vm->alerts, memory_order_relaxed))) \
            SLOW(kn_attend(vm));                                                  \
        pc += (distance);                                                         \
    } while (0)

#define BRANCH(taken)    \
    do {                 \
        if (taken)       \
            JUMP_BY_X(); \
        NEXT();          \
    } while (0)

#define ARITHMETIC(name, suffix, operand)                                         \
    CASE(name##suffix) CASE(IN_PLACE_##name##suffix) {                            \
        KilnValue result = NULL;                                                  \
        if (KN_UNLIKELY(!kn_quick_arithmetic(KILN_##name, RB, operand, &result))) \
            goto arithmetic;                                                      \
        RA = result;                                                              \
        NEXT();                                                                   \
    }
#define BOTH_ARITHMETIC(name, unused) ARITHMETIC(name, , RC) ARITHMETIC(name, _K, KC)

#define COMPARISON(name, suffix, operand)                                        \
    CASE(IF_##name##suffix) {                                                    \
        bool truth = false;                                                      \
        pc++;                                                                    \
        if (KN_UNLIKELY(!kn_quick_comparison(KILN_##name, RA, operand, &truth))) \
            goto comparison;                                                     \
        BRANCH(truth == ARG_C(word));                                            \
    }
#define BOTH_COMPARISONS(name) COMPARISON(name, , RB) COMPARISON(name, _K, KB)

// What an arithmetic instruction asks for. Its left operand is R[B].
typedef struct Operation {
    KilnOperator op;
    bool in_place;
    KilnValue right;
} Operation;

HOT_INLINE Operation operation_of(size_t word, const KilnValue *R, const KilnValue *K) {
    unsigned number = (unsigned)(OPCODE(word) - OP_ADD), form = number / ARITHMETIC_COUNT;
    return (Operation){number % ARITHMETIC_COUNT, form & 2, form & 1 ? KC : RC};
}

// Runs from vm->frame until a FRAME_ENTRY returns or yields, or is unwound: then the result is
// NULL.
static KN_NOINLINE KilnValue interpret(KilnVm *vm, const size_t arena_base) {
#if KILN_OPTION_TRACING
    _Static_assert((int)OPCODE_COUNT <= MOST_OPCODES, "the VM has room for each label");
    static const void *const labels[] = {OPCODES(LABEL) OPCODES(TRACING_LABEL)};
    if (KN_UNLIKELY(!vm->labels)) {
        vm->labels = labels;
        kn_follow_tracer(vm);
    }
#elif defined(LABEL)
    static const void *const labels[] = {OPCODES(LABEL)};
#endif

    Frame *frame;
    const uint32_t *pc;
    KilnValue *R;
    const KilnValue *K;
    size_t word;
    // What some instructions pass to the code that they share.
    KilnValue value, *base;
    const Str *name;
    const Tuple *names;
    size_t count;
    bool fresh;

switched:
    vm->arena_count = arena_base;
    frame = vm->frame;
    LOAD_FRAME();
    NEXT();

#if !KILN_OPTION_SPEED
    int32_t ahead;
jump_by_x:
    ahead = (int32_t)pc[-1];
jump:
    ATTEND_AND_MOVE(ahead);
next:
    DISPATCH();
enter: // ENTER() has filled in the result and the kind already
    PUSH_FRAME(value, next->result, next->kind);
#endif

#if KILN_OPTION_TRACING
trace:
    if (OPCODE(word) == OP_ACCELERATE)
        NEXT();
    kn_trace_instruction(vm, pc);
    vm->arena_count = arena_base;
    word = pc[-1];
    goto *labels[OPCODE(word)];
#endif

    // ---- Variables ------------------------------------------------------------------------------

    CASE(MOVE) {
        RA = RB;
        NEXT();
    }
    CASE(LOAD) {
        RA = KD;
        NEXT();
    }
    CASE(CLEAR) {
        for (size_t i = 0; i < ARG_B(word); i++)
            (&RA)[i] = NULL;
        NEXT();
    }
    CASE(CHECK) {
        if (KN_UNLIKELY(!RA))
            SLOW(kn_raise_unbound(vm, ARG_A(word)));
        NEXT();
    }
    CASE(GET_GLOBAL) {
        Module *module = frame->module;
        value = module->slots->table.values->items[ARG_D(word)];
        if (!value) {
            name = kn_as_str(module->slots->table.keys->keys[ARG_D(word)]);
            const CacheEntry *entry = kn_cache_find(vm, module, name, ASK_GET);
            if (KN_LIKELY(entry))
                value = entry->what;
            else
                SLOW(value = kn_get_global(vm, module, name));
        }
        RA = value;
        NEXT();
    }
    CASE(SET_GLOBAL) {
        const Table *table = &frame->module->slots->table;
        if (KN_LIKELY(table->values->items[ARG_D(word)] && RA)) {
            table->values->items[ARG_D(word)] = RA;
            kn_barrier(vm, RA);
        } else {
            SLOW(kn_set_global(vm, frame->module, kn_as_str(table->keys->keys[ARG_D(word)]), RA));
        }
        NEXT();
    }
    CASE(GET_NAME) {
        SLOW(value = kn_find_name(vm, R[0], kn_as_str(KD));
             RA = value ? value : kn_get_global(vm, frame->module, kn_as_str(KD)));
        NEXT();
    }
    CASE(FIND_NAME) {
        SLOW(value = kn_find_name(vm, R[0], kn_as_str(KD)));
        if (value) {
            RA = value;
            pc++;
        }
        NEXT();
    }
    CASE(SET_NAME) {
        SLOW(kn_set_name(vm, R[0], kn_as_str(KD), RA));
        NEXT();
    }
    CASE(MAKE_CELL) {
        SLOW(RA = kiln_value(kn_cell_new(vm, RA)));
        NEXT();
    }
    CASE(GET_CELL) {
        value = kn_as_cell(RB)->value;
        if (KN_UNLIKELY(!value))
            SLOW(kn_raise_unbound(vm, ARG_B(word)));
        RA = value;
        NEXT();
    }
    CASE(SET_CELL) {
        kn_as_cell(RB)->value = RA;
        kn_barrier(vm, RA);
        NEXT();
    }
    CASE(GET_UPVALUE) {
        value = kn_upvalues(frame->function)[ARG_B(word)]->value;
        if (KN_UNLIKELY(!value))
            SLOW(kn_raise_unbound_upvalue(vm, ARG_B(word)));
        RA = value;
        NEXT();
    }
    CASE(SET_UPVALUE) {
        kn_upvalues(frame->function)[ARG_B(word)]->value = RA;
        kn_barrier(vm, RA);
        NEXT();
    }

    // ---- Attributes and items -------------------------------------------------------------------

    CASE(GET_ATTR) {
        const CacheEntry *entry = cached(vm, RB, kn_as_str(KC), ASK_GET);
        if (KN_LIKELY(entry && entry->how > CACHE_LAST_KIND)) {
            RA = *slot_at(RB, entry->how);
            NEXT();
        }
        if (KILN_OPTION_QUICK && entry && entry->how == CACHE_PROPERTY &&
            can_enter(vm, frame, entry->what, base = ABOVE(), 1)) {
            base[0] = RB;
            ENTER(entry->what, &RA, FRAME_CALL);
        }
        name = kn_as_str(KC);
        goto get_attr;
    }
    CASE(GET_ATTR_FAR) {
        name = kn_as_str(K[*pc++]);
    get_attr:
        SLOW(value = kn_get_attribute(vm, RB, name, NULL));
        base = &RA;
        goto called;
    }
    CASE(GET_METHOD) {
        KilnValue object = RB;
        const CacheEntry *entry = cached(vm, object, kn_as_str(KC), ASK_GET);
        if (KN_LIKELY(entry && entry->how == CACHE_METHOD)) {
            RA = entry->what;
            (&RA)[1] = object;
            NEXT();
        }
        name = kn_as_str(KC);
        goto get_method;
    }
    CASE(GET_METHOD_FAR) {
        name = kn_as_str(K[*pc++]);
    get_method:;
        KilnValue self = NULL;
        SLOW(value = kn_get_attribute(vm, RB, name, &self));
        base = &RA;
        base[1] = self;
        goto called;
    }
    CASE(SET_ATTR) {
        KilnValue object = RB;
        const CacheEntry *entry = cached(vm, object, kn_as_str(KC), ASK_SET);
        if (KN_LIKELY(entry && entry->how > CACHE_LAST_KIND)) {
            store_in_slot(vm, object, entry->how, entry->what, RA);
        } else {
            SLOW(kn_set_attribute(vm, object, kn_as_str(KC), RA));
        }
        NEXT();
    }
    CASE(SET_ATTR_FAR) {
        name = kn_as_str(K[*pc++]);
        SLOW(kn_set_attribute(vm, RB, name, RA));
        NEXT();
    }
    CASE(GET_ITEM) {
        value = RC;
        if (KILN_OPTION_SPEED && KN_LIKELY(quick_item(RB, value, &RA)))
            NEXT();
        goto get_item;
    }
    CASE(GET_ITEM_K) {
        value = KC;
        if (KILN_OPTION_SPEED && KN_LIKELY(quick_item(RB, value, &RA)))
            NEXT();
    get_item:
        if (!KILN_OPTION_SPEED && KN_LIKELY(quick_item(RB, value, &RA)))
            NEXT();
        if (KILN_OPTION_SPEED && kn_is_class(kn_type_of(RB))) {
            KilnValue method = method_of_class(vm, kn_type_of(RB), SYM(__getitem__));
            if (can_enter(vm, frame, method, base = ABOVE(), 2)) {
                base[0] = RB;
                base[1] = value;
                ENTER(method, &RA, FRAME_CALL);
            }
        }
        SLOW(RA = kn_get_item(vm, RB, value));
        NEXT();
    }
    CASE(SET_ITEM) {
        if (KN_UNLIKELY(!quick_store(vm, RB, RC, RA)))
            SLOW(kn_set_item(vm, RB, RC, RA));
        NEXT();
    }
    CASE(DELETE_ITEM) {
        SLOW(kn_set_item(vm, RB, RC, NULL));
        NEXT();
    }

    // ---- Operators ------------------------------------------------------------------------------

    ARITHMETIC_OPCODES(BOTH_ARITHMETIC, , , )
arithmetic : {
    Operation asked = operation_of(word, R, K);
    if (KN_QUICK_BOXES && (value = kn_boxed_arithmetic(vm, asked.op, RB, asked.right))) {
        RA = value;
        NEXT();
    }
    if (KILN_OPTION_QUICK) {
        KilnValue method = operator_method(vm, asked.op, asked.in_place, RB, asked.right);
        if (can_enter(vm, frame, method, base = ABOVE(), 2)) {
            base[0] = RB;
            base[1] = asked.right;
            ENTER(method, &RA, FRAME_OPERATOR);
        }
    }
    SLOW(RA = (asked.in_place ? kn_in_place : kn_binary)(vm, asked.op, RB, asked.right));
    NEXT();
}
declined : {
    // The running FRAME_OPERATOR has returned NotImplemented.
    vm->frame = frame = frame->caller;
    LOAD_FRAME();
    word = pc[-1];
    Operation asked = operation_of(word, R, K);
    SLOW(RA = kn_reflected(vm, asked.op, RB, asked.right, asked.in_place));
    NEXT();
}
    CASE(UNARY) {
        if (!kn_quick_unary(ARG_C(word), RB, &RA))
            SLOW(RA = kn_unary(vm, ARG_C(word), RB));
        NEXT();
    }
    CASE(NOT) {
        int truth = quick_truth(RB);
        if (truth < 0)
            SLOW(truth = kn_truth(vm, RB));
        RA = kiln_bool(!truth);
        NEXT();
    }
    CASE(COMPARE) {
        unsigned test = *pc++;
        bool truth;
        if (test < TEST_IS && kn_quick_comparison(test, RB, RC, &truth))
            RA = kiln_bool(truth);
        else
            SLOW(RA = kn_test(vm, test, RB, RC));
        NEXT();
    }

    // ---- Jumps ----------------------------------------------------------------------------------

    CASE(JUMP) {
        pc += ARG_L(word);
        NEXT();
    }
    CASE(LOOP) {
        JUMP(ARG_L(word));
    }
    CASE(IF_TRUE) {
        int truth = quick_truth(RA);
        if (KN_UNLIKELY(truth < 0))
            SLOW(truth = kn_truth(vm, RA));
        if (truth)
            JUMP(ARG_J(word));
        NEXT();
    }
    CASE(IF_FALSE) {
        int truth = quick_truth(RA);
        if (KN_UNLIKELY(truth < 0))
            SLOW(truth = kn_truth(vm, RA));
        if (!truth)
            JUMP(ARG_J(word));
        NEXT();
    }
    BOTH_COMPARISONS(LESS)
    BOTH_COMPARISONS(LESS_EQUAL)
    BOTH_COMPARISONS(EQUAL)
    BOTH_COMPARISONS(NOT_EQUAL)
    BOTH_COMPARISONS(GREATER)
    BOTH_COMPARISONS(GREATER_EQUAL)
comparison : {
    bool constant = OPCODE(word) >= OP_IF_LESS_K, truth;
    KilnOperator op = KILN_LESS + (OPCODE(word) - (constant ? OP_IF_LESS_K : OP_IF_LESS));
    SLOW(truth = kn_compare_truth(vm, op, RA, constant ? KB : RB));
    BRANCH(truth == ARG_C(word));
}
    CASE(IF_IS) {
        pc++;
        BRANCH((RA == RB) == ARG_C(word));
    }
    CASE(IF_IS_K) {
        pc++;
        BRANCH((RA == KB) == ARG_C(word));
    }
    CASE(IF_IN) CASE(IF_MATCHES) {
        bool truth;
        pc++;
        SLOW(truth = (OPCODE(word) == OP_IF_IN ? kn_contains : kn_catches)(vm, RB, RA));
        BRANCH(truth == ARG_C(word));
    }

    // ---- Loops ----------------------------------------------------------------------------------

    CASE(FOR_RANGE) {
        base = &RA;
        count = ARG_B(word);
        if (base[0] == kiln_value(&kn_range_type) &&
            kn_start_range(base, count > 1 ? base[1] : kn_small(0), base[count > 1 ? 2 : 1],
                           count > 2 ? base[3] : kn_small(1)))
            pc += 2 + ARG_J(pc[1]);
        NEXT();
    }
    CASE(FOR_START) {
        SLOW(kn_start_loop(vm, &RA));
        pc += ARG_J(word);
        NEXT();
    }
    CASE(FOR_NEXT) {
        KilnValue *state = &RA, first = state[0];
        pc++;
        if (kn_is_small(first)) {
            if (KN_UNLIKELY(state[1] == kn_small(0)))
                NEXT();
            state[0] = (KilnValue)((uintptr_t)first + (uintptr_t)state[2] - 1);
            state[1] = (KilnValue)((uintptr_t)state[1] - 2);
            RB = first;
            JUMP_BY_X();
        }
        size_t length, position = (size_t)KN_UNTAG(state[1]);
        const KilnValue *items = items_of(first, &length);
        if (items) {
            if (KN_UNLIKELY(position >= length))
                NEXT();
            state[1] = kn_small((intptr_t)position + 1);
            RB = items[position];
            JUMP_BY_X();
        }
        if (kn_is(first, &kn_generator_type) && kn_as_generator(first)->state < GENERATOR_RUNNING) {
            value = KILN_NONE;
            base = &RB;
            goto resume;
        }
        const uint8_t *bytes = bytes_of(first, &length);
        if (bytes) {
            if (KN_UNLIKELY(position >= length))
                NEXT();
            state[1] = kn_small((intptr_t)position + 1);
            RB = kn_small(bytes[position]);
            JUMP_BY_X();
        }
        const KilnType *type = kn_header(first)->kn_type;
        SLOW(value = KILN_OPTION_QUICK && kn_is_c_type(type) && type->next
                         ? type->next(vm, (void *)first)
                         : kn_next(vm, first));
        if (!value)
            NEXT();
        RB = value;
        JUMP_BY_X();
    }
    CASE(UNPACK) {
        size_t length = 0;
        const KilnValue *items = items_of(RB, &length);
        if (KN_LIKELY(items && length == ARG_C(word))) {
            for (size_t i = 0; i < length; i++)
                (&RA)[i] = items[i];
        } else {
            SLOW(kn_unpack(vm, RB, &RA, ARG_C(word), ARG_C(word)));
        }
        NEXT();
    }
    CASE(UNPACK_STAR) {
        pc++;
        SLOW(kn_unpack(vm, RB, &RA, ARG_C(word), pc[-1]));
        NEXT();
    }

    // ---- Calls ----------------------------------------------------------------------------------

    CASE(CALL_METHOD) {
        base = &RA + 1;
        value = base[-1];
        count = ARG_B(word) + 1;
        if (KN_UNLIKELY(!base[0])) {
            base++;
            count--;
        } else if (kn_is(value, &kn_method_type)) {
            if (KILN_OPTION_QUICK && function_of(value) == kn_list_append_method && count == 2 &&
                kn_is(base[0], &kiln_list_type) && quick_append(vm, kn_as_list(base[0]), base[1]))
                RC = KILN_NONE;
            else
                SLOW(RC = call_c_method(vm, kn_as_member(value), base[0], base + 1, count - 1));
            NEXT();
        }
        goto call;
    }
    CASE(CALL) {
        base = &RA + 1;
        value = base[-1];
        count = ARG_B(word);
    call:
        if (KN_LIKELY(kn_is(value, &kn_function_type))) {
            const Function *function = kn_as_function(value);
            if (KN_LIKELY(has_room_for(vm, frame, function, base))) {
                if (KN_LIKELY(count == function->code->plain_count))
                    PUSH_FRAME(function, &RC, FRAME_CALL);
                if (KILN_OPTION_QUICK && has_defaults(vm, function, count)) {
                    pass_defaults(function, base, count);
                    ENTER(function, &RC, FRAME_CALL);
                }
            }
        } else if (kn_is(value, &kn_native_type)) {
            size_t length;
            if (KILN_OPTION_QUICK && function_of(value) == kn_builtin_len && count == 1 &&
                quick_length(base[0], &length))
                RC = kn_small((intptr_t)length);
            else
                SLOW(RC = call_c(vm, kn_as_member(value), NULL, base, count));
            NEXT();
        } else if (KILN_OPTION_SPEED && kn_is(value, &kn_bound_method_type)) {
            // In these two, `self` takes the place of the callee, just before the arguments.
            const Method *method = kn_as_method(value);
            if (can_enter(vm, frame, method->function, base - 1, count + 1)) {
                *--base = method->self;
                ENTER(method->function, &RC, FRAME_CALL);
            }
        } else if (KILN_OPTION_QUICK && kn_is(value, &kiln_type_type)) {
            const CacheEntry *entry = kn_cache_find(vm, value, NULL, ASK_OTHER);
            KilnValue init = entry && entry->how == CACHE_BARE_INSTANCES ? entry->what : NULL;
            KilnValue object = init && can_enter(vm, frame, init, base - 1, count + 1)
                                   ? kn_bare_instance(vm, kn_as_type(value))
                                   : NULL;
            if (object) {
                *--base = frame->spare->subject = object;
                ENTER(init, &RC, FRAME_INIT);
            }
        }
        SLOW(kn_safe_point(vm);
             value = kn_start_call(vm, value, NULL, (Arguments){base, count, NULL}));
        base = &RC;
    called:
        // `value` is the result for `*base`, or NULL if a frame has been pushed to compute it.
        if (value) {
            *base = value;
            NEXT();
        }
        frame = vm->frame;
        frame->result = base;
        LOAD_FRAME();
        NEXT();
    }
    CASE(CALL_KEYWORDS) CASE(CALL_METHOD_KEYWORDS) {
        bool method = OPCODE(word) == OP_CALL_METHOD_KEYWORDS;
        names = kn_as_tuple(K[*pc++]);
        base = &RA + 1;
        SLOW(kn_safe_point(vm);
             value = start_with_keywords(vm, RA, method ? base[0] : NULL,
                                         (Arguments){base + method, ARG_B(word), names}));
        base = &RC;
        goto called;
    }
    CASE(CALL_SPREAD) {
        SLOW(kn_safe_point(vm); value = kn_start_spread(vm, RA, (&RA)[1], (&RA)[2]));
        base = &RC;
        goto called;
    }
    CASE(RETURN_K) {
        value = KD;
        goto leave;
    }
    CASE(RETURN) {
        value = RA;
    leave:
        if (KN_UNLIKELY(frame->kind != FRAME_CALL)) {
#if KILN_OPTION_TRACING
            if (KN_UNLIKELY(kn_view_in(frame)))
                SLOW(kn_hold(vm, value); kn_end_view(vm, false));
#endif
            if (KILN_OPTION_QUICK && value == KILN_NOT_IMPLEMENTED &&
                (frame->kind & FRAME_OPERATOR))
                goto declined;
            if (frame->kind & FRAME_INIT) {
                if (value != KILN_NONE)
                    SLOW(kn_raise_init_result(vm, value));
                value = frame->subject;
            } else if (frame->kind & FRAME_GENERATOR) {
                kn_finish_generator(kn_as_generator(frame->subject));
            }
            if (frame->kind & FRAME_ENTRY) {
                vm->frame = frame->caller;
                return value;
            }
            // A `for` loop has no use for what its generator returns.
            if ((frame->kind & FRAME_GENERATOR) && OPCODE(frame->caller->pc[-2]) == OP_FOR_NEXT)
                value = *frame->result;
        }
        *frame->result = value;
        vm->frame = frame = frame->caller;
        LOAD_FRAME();
        NEXT();
    }
    CASE(ACCELERATE) {
        const Translation *translation = translation_to_run(frame);
        if (!translation)
            NEXT();
        SLOW(value = translation->run(vm, frame, ARG_D(word)));
        pc = frame->pc;
        if (!value)
            NEXT();
        if (kn_has_yielded(frame))
            goto yielded;
        goto leave;
    }
    CASE(FUNCTION) {
        SLOW(RA = kn_make_function(vm, frame, kn_as_code(KD)));
        NEXT();
    }

    // ---- Generators -----------------------------------------------------------------------------

    CASE(YIELD_FROM) {
        count = ARG_A(word) + 1 + RECEIVER_DELEGATES;
        value = R[ARG_A(word) + 1];
        goto suspend;
    }
    CASE(YIELD) {
        if (KILN_OPTION_QUICK && (frame->kind & FRAME_DRAINED) &&
            quick_absorb(vm, frame->result, RB)) {
            RA = KILN_NONE;
            NEXT();
        }
        count = ARG_A(word);
        value = RB;
    suspend:
        kn_suspend(vm, kn_as_generator(frame->subject), pc, count);
    yielded:
        vm->frame = frame->caller;
        if (frame->kind & FRAME_ENTRY)
            return value;
        // The FOR_NEXT or SEND that resumed it takes its jump.
        *frame->result = value;
        frame = frame->caller;
        LOAD_FRAME();
        JUMP_BY_X();
    }
    CASE(SEND) {
        pc++;
        base = &RA + 1;
        value = *base;
        if (!kn_is_resumable(RA) || kn_as_generator(RA)->state >= GENERATOR_RUNNING ||
            (kn_as_generator(RA)->state == GENERATOR_FRESH && value != KILN_NONE)) {
            bool yielded;
            KilnValue result;
            SLOW(yielded = kn_send(vm, RA, value, &result));
            *base = result;
            BRANCH(yielded);
        }
    resume:
        // Sends `value` to R[A], which is ready for it. What comes back goes to `*base`.
        frame->pc = pc;
        frame = kn_next_frame(vm);
        frame->result = base;
        kn_push_generator(vm, frame, kn_as_generator(RA), value);
        LOAD_FRAME();
        NEXT();
    }

    // ---- Exceptions -----------------------------------------------------------------------------

    CASE(RAISE) {
        SLOW(fresh =
                 kn_prepare_raise(vm, ARG_C(word) > 0 ? RA : NULL, ARG_C(word) > 1 ? RB : NULL));
        goto unwind;
    }
    CASE(DISMISS) {
        if (KN_UNLIKELY(vm->terminator))
            SLOW(vm->terminator->dismiss(vm, RA, ARG_B(word)));
        NEXT();
    }
    CASE(RERAISE) {
        frame->pc = pc;
        vm->roots.error = RA;
        fresh = false;
    unwind:
        if (!kn_unwind(vm, fresh))
            return NULL;
        goto switched;
    }

    // ---- Building values ------------------------------------------------------------------------

    CASE(TUPLE) {
        count = ARG_C(word);
        Tuple *tuple = count ? kn_allocate_quickly(vm, &kiln_tuple_type,
                                                   sizeof(Tuple) + count * sizeof(KilnValue))
                             : NULL;
        if (tuple) {
            tuple->count = count;
            for (size_t i = 0; i < count; i++)
                tuple->items[i] = (&RB)[i];
            RA = kiln_value(tuple);
        } else {
            SLOW(RA = kiln_value(kn_tuple_of(vm, count, &RB)));
        }
        NEXT();
    }
    CASE(LIST) {
        SLOW(RA = kiln_value(kn_list_of(vm, ARG_C(word), &RB)));
        NEXT();
    }
    CASE(DICT) {
        SLOW(RA = kn_make_dict(vm, &RB, ARG_C(word)));
        NEXT();
    }
    CASE(COPY_DICT) {
        SLOW(RA = kn_copy_constant(vm, kn_as_dict(KD)));
        NEXT();
    }
    CASE(SLICE) {
        Slice *slice = kn_allocate_quickly(vm, &kiln_slice_type, sizeof *slice);
        if (slice) {
            *slice = (Slice){slice->base, RB, (&RB)[1], (&RB)[2]};
            RA = kiln_value(slice);
        } else {
            SLOW(RA = kn_slice_new(vm, RB, (&RB)[1], (&RB)[2]));
        }
        NEXT();
    }
    CASE(APPEND) {
        if (!quick_append(vm, kn_as_list(RA), RB))
            SLOW(kn_list_append(vm, kn_as_list(RA), RB));
        NEXT();
    }
    CASE(FORMAT) {
        SLOW(RA = kn_make_text(vm, &RB, ARG_C(word)));
        NEXT();
    }
    CASE(INTRINSIC) {
        // Firmware goes by kn_build_set(), so that trimming can leave sets out.
        if (KILN_OPTION_HOSTED && KILN_OPTION_SPEED && ARG_C(word) == INTRINSIC_SET_ADD &&
            ARG_B(word) == 2) {
            SLOW(kn_set_add(vm, kn_as_set(RA), (&RA)[1]));
            NEXT();
        }
        SLOW(RA = kn_intrinsic(vm, ARG_C(word), &RA, ARG_B(word)));
        NEXT();
    }
}

KN_FLAT KilnValue kn_execute(KilnVm *vm, bool throwing) {
    Catcher catcher;
    kn_catcher_push(vm, &catcher);
    catcher.frame = NULL;
    vm->frame->kind |= FRAME_ENTRY;
    KilnValue result = NULL;
    if (KN_SET_JUMP(catcher.jump) == 0 && !throwing)
        result = interpret(vm, catcher.arena_count);
    else
        result = kn_unwind(vm, true) ? interpret(vm, catcher.arena_count) : NULL;
    kn_catcher_pop(vm, &catcher);
    if (!result)
        kn_throw(vm);
    return kn_arena_return(vm, catcher.arena_count, result);
}

// ---- Frames that are waiting --------------------------------------------------------------------

// A call destroys the registers above its arguments. This is asked so seldom that it finds the
// instruction again, to spare every call from leaving a note in its frame.
__attribute__((cold)) size_t kn_live_register_count(const Frame *frame) {
    const uint32_t *at = frame->function->code->instructions;
    while (at + kn_instruction_size(OPCODE(*at)) < frame->pc)
        at += kn_instruction_size(OPCODE(*at));
    switch (kn_frame_has_started(frame) ? OPCODE(*at) : OP_MOVE) {
    case OP_CALL:
    case OP_CALL_KEYWORDS: return ARG_A(*at) + 1 + ARG_B(*at);
    case OP_CALL_METHOD:
    case OP_CALL_METHOD_KEYWORDS: return ARG_A(*at) + 2 + ARG_B(*at);
    case OP_CALL_SPREAD: return ARG_A(*at) + 3;
    case OP_SEND: return ARG_A(*at) + 2;
    default: return frame->function->code->register_count;
    }
}

__attribute__((cold)) bool kn_frame_is_calling(const Frame *frame) {
    const uint32_t *at = frame->function->code->instructions;
    while (at + kn_instruction_size(OPCODE(*at)) < frame->pc)
        at += kn_instruction_size(OPCODE(*at));
    return kn_frame_has_started(frame) && OPCODE(*at) >= OP_CALL && OPCODE(*at) <= OP_CALL_SPREAD;
}

const uint32_t *kn_after_delegation(const uint32_t *pc) {
    KN_ASSERT(OPCODE(*pc) == OP_SEND);
    return pc + kn_instruction_size(OP_SEND);
}
