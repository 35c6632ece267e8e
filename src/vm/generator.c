// Generators and coroutines, as C and Python's methods drive them. `for` loops, `yield from` and
// `await` resume them in the interpreter itself.
#include "vm/generator.h"

#include "object/exception.h"

#include <string.h>

KILN_SYMBOLS(close, send, throw);

static size_t register_count(const Generator *generator) {
    return generator->function->code->register_count;
}

KilnValue kn_generator_new(KilnVm *vm, const Frame *frame, size_t count) {
    const Code *code = frame->function->code;
    if ((code->flags & CODE_GENERATOR) && (code->flags & CODE_COROUTINE))
        kiln_raise(vm, &kiln_not_implemented_error, "Kiln has no asynchronous generators yet");
    const KilnType *type = code->flags & CODE_COROUTINE ? &kn_coroutine_type : &kn_generator_type;
    Generator *generator =
        kn_allocate(vm, type, sizeof *generator + code->register_count * sizeof(KilnValue));
    generator->function = frame->function;
    generator->module = frame->module;
    generator->pc = code->instructions;
    memcpy(generator->registers, frame->registers, count * sizeof(KilnValue));
    // It may be dropped inside a `try` or a `with`, which must then be left properly.
    if (code->handler_count)
        kn_watch_death(vm, generator);
    return kiln_value(generator);
}

void kn_finish_generator(Generator *generator) {
    generator->state = GENERATOR_FINISHED;
    memset(generator->registers, 0, register_count(generator) * sizeof(KilnValue));
}

void kn_check_resumable(KilnVm *vm, const Generator *generator, KilnValue sent) {
    if (generator->state == GENERATOR_RUNNING)
        kiln_raise(vm, &kiln_value_error, "%T already executing", generator);
    if (generator->state == GENERATOR_FRESH && sent != KILN_NONE)
        kiln_raise(vm, &kiln_type_error, "can't send non-None value to a just-started %T",
                   generator);
}

// ---- Resuming -----------------------------------------------------------------------------------

// These return true if the generator yields `*result`, and false if it returns it.
static bool resume(KilnVm *vm, Generator *generator, KilnValue sent, KilnValue thrown,
                   KilnValue *result) {
    kn_check_stack(vm);
    if (generator->state == GENERATOR_FINISHED) {
        if (kn_is(kiln_value(generator), &kn_coroutine_type))
            kiln_raise(vm, &kiln_runtime_error, "cannot reuse already awaited coroutine");
        if (thrown)
            kiln_raise_value(vm, thrown);
        *result = KILN_NONE;
        return false;
    }
    kn_check_resumable(vm, generator, sent);
    kn_push_generator(vm, kn_next_frame(vm), generator, sent);
    if (thrown)
        kn_set_error(vm, thrown);
    *result = kn_execute(vm, thrown != NULL);
    return generator->state != GENERATOR_FINISHED;
}

// A method call whose StopIteration is a result.
typedef struct Step {
    KilnValue iterator;
    const Str *method;
    KilnValue value; // the argument or NULL, and then the result
} Step;

static void call_step(KilnVm *vm, void *data) {
    Step *step = data;
    step->value =
        kn_call_method(vm, step->iterator, step->method, step->value != NULL, &step->value);
}

static bool take_step(KilnVm *vm, Step step, KilnValue *result) {
    KilnValue stop;
    bool yielded = kn_try(vm, call_step, &step, &kiln_stop_iteration, &stop);
    *result = yielded ? step.value : kn_hold(vm, kn_exception_value(stop));
    return yielded;
}

bool kn_send(KilnVm *vm, KilnValue iterator, KilnValue sent, KilnValue *result) {
    if (kn_is_resumable(iterator))
        return resume(vm, (Generator *)iterator, sent, NULL, result);
    if (sent != KILN_NONE)
        return take_step(vm, (Step){iterator, SYM(send), sent}, result);
    const KilnType *type = kn_type_of(iterator);
    if (kn_is_class(type) || !(type->kn_flags & TYPE_CORE) || !type->next ||
        kn_has_special(vm, iterator, SYM(send)))
        return take_step(vm, (Step){iterator, SYM(__next__), NULL}, result);
    KilnValue item = kn_next(vm, iterator);
    *result = item ? item : KILN_NONE;
    return item != NULL;
}

// ---- Throwing -----------------------------------------------------------------------------------

// The iterator that it is suspended in `yield from` or `await` of, or NULL.
static KilnValue delegate_of(const Generator *generator) {
    if (generator->state != GENERATOR_SUSPENDED || OPCODE(generator->pc[-1]) != OP_YIELD_FROM)
        return NULL;
    return generator->registers[ARG_A(generator->pc[-1])];
}

typedef struct Delegation {
    KilnValue delegate, thrown, result;
    bool yielded;
} Delegation;

// Leaves `result` NULL when the exception is for the outer generator after all.
static void throw_to_delegate(KilnVm *vm, void *data) {
    Delegation *to = data;
    bool closing = kiln_is_instance(to->thrown, &kn_generator_exit);
    KilnValue method = kn_find_attr(vm, to->delegate, closing ? SYM(close) : SYM(throw));
    if (method && closing)
        kn_call(vm, method, 0, NULL);
    else if (method)
        to->yielded = take_step(vm, (Step){to->delegate, SYM(throw), to->thrown}, &to->result);
}

static void suspend(void *generator) {
    ((Generator *)generator)->state = GENERATOR_SUSPENDED;
}

static bool throw_into(KilnVm *vm, Generator *generator, KilnValue thrown, KilnValue *result) {
    Delegation to = {.delegate = delegate_of(generator), .thrown = thrown};
    if (to.delegate) {
        KilnCleanup cleanup;
        generator->state = GENERATOR_RUNNING;
        kiln_defer(vm, &cleanup, suspend, generator);
        kn_try(vm, throw_to_delegate, &to, &kiln_base_exception, &thrown);
        kiln_finish(vm, &cleanup);
    }
    if (to.yielded) {
        *result = to.result;
        return true;
    }
    if (!to.result)
        return resume(vm, generator, KILN_NONE, thrown, result);
    kn_next_frame(vm); // so that resuming cannot fail once the SEND has been skipped
    generator->pc += kn_instruction_size(OP_SEND);
    return resume(vm, generator, to.result, NULL, result);
}

static void throw_exit(KilnVm *vm, void *generator) {
    KilnValue result;
    if (throw_into(vm, generator, kn_exception_new(vm, &kn_generator_exit, 0, NULL), &result))
        kiln_raise(vm, &kiln_runtime_error, "%T ignored GeneratorExit", generator);
}

void kn_close_generator(KilnVm *vm, Generator *generator) {
    if (generator->state == GENERATOR_FRESH)
        kn_finish_generator(generator);
    if (generator->state != GENERATOR_FINISHED)
        kn_try(vm, throw_exit, generator, &kn_generator_exit, NULL);
}

// ---- Methods ------------------------------------------------------------------------------------

static KilnValue yielded_or_stop(KilnVm *vm, bool yielded, const KilnValue *result) {
    if (!yielded)
        kiln_raise_value(vm,
                         kn_exception_new(vm, &kiln_stop_iteration, *result != KILN_NONE, result));
    return *result;
}

static KilnValue generator_next(KilnVm *vm, void *object) {
    KilnValue result;
    return resume(vm, object, KILN_NONE, NULL, &result) ? result : NULL;
}

static KilnValue generator_send(KilnVm *vm, void *object, const KilnArg *args) {
    KilnValue result;
    return yielded_or_stop(vm, resume(vm, object, args[0].value, NULL, &result), &result);
}

static KilnValue generator_send_none(KilnVm *vm, void *object, const KilnArg *args) {
    return generator_send(vm, object, &(KilnArg){.value = KILN_NONE});
}

static KilnValue generator_throw(KilnVm *vm, void *object, const KilnArg *args) {
    KilnValue thrown = args[0].value, value = args[1].value, result;
    if (value && value != KILN_NONE) {
        if (!kn_is_exception_type(thrown))
            kiln_raise(vm, &kiln_type_error, "instance exception may not have a separate value");
        const Tuple *values = kn_is(value, &kiln_tuple_type) ? (const Tuple *)value : NULL;
        thrown =
            kiln_is_instance(value, (const KilnType *)thrown)
                ? value
                : kn_call(vm, thrown, values ? values->count : 1, values ? values->items : &value);
    }
    thrown = kn_to_exception(vm, thrown);
    if (args[2].value && args[2].value != KILN_NONE)
        kn_set_attr(vm, thrown, kn_intern_string(vm, "__traceback__"), args[2].value);
    return yielded_or_stop(vm, throw_into(vm, object, thrown, &result), &result);
}

static KilnValue generator_close(KilnVm *vm, void *object, const KilnArg *args) {
    kn_close_generator(vm, object);
    return KILN_NONE;
}

static KilnValue get_name(KilnVm *vm, void *object) {
    return kn_get_attr(vm, kiln_value(((const Generator *)object)->function), SYM(__name__));
}

static KilnValue get_qualified_name(KilnVm *vm, void *object) {
    return kn_get_attr(vm, kiln_value(((const Generator *)object)->function), SYM(__qualname__));
}

static KilnValue get_running(KilnVm *vm, void *object) {
    return kiln_bool(((const Generator *)object)->state == GENERATOR_RUNNING);
}

static KilnValue get_suspended(KilnVm *vm, void *object) {
    return kiln_bool(((const Generator *)object)->state == GENERATOR_SUSPENDED);
}

static KilnValue get_delegate(KilnVm *vm, void *object) {
    KilnValue delegate = delegate_of(object);
    return delegate ? delegate : KILN_NONE;
}

static void generator_print(KilnVm *vm, void *object, KilnWriter *out, KilnPrint kind) {
    kiln_write_format(out, "<%T object %S at %p>", object, get_qualified_name(vm, object), object);
}

static void generator_trace(KilnVm *vm, void *object) {
    kn_mark_values(vm, ((const Generator *)object)->registers, register_count(object));
}

#define THROW_PARAMETERS KILN_ANY("type"), KILN_OPTIONAL("value"), KILN_OPTIONAL("traceback")
#define RESUMABLE_MEMBERS(prefix, delegate)                                               \
    KILN_METHOD("send", generator_send, KILN_ANY("value")),                               \
        KILN_METHOD("throw", generator_throw, THROW_PARAMETERS),                          \
        KILN_METHOD("close", generator_close), KILN_PROPERTY("__name__", get_name, NULL), \
        KILN_PROPERTY("__qualname__", get_qualified_name, NULL),                          \
        KILN_PROPERTY(prefix "_running", get_running, NULL),                              \
        KILN_PROPERTY(prefix "_suspended", get_suspended, NULL),                          \
        KILN_PROPERTY(prefix delegate, get_delegate, NULL)

// `__next__` is declared beside `next` because it has to carry the value that is returned.
KN_TYPE(kn_generator_type, "generator", Generator, 0, .kn_traced = 2, .trace = generator_trace,
        .sealed = true, .print = generator_print, .next = generator_next,
        .members = KILN_MEMBERS(KILN_METHOD("__next__", generator_send_none),
                                RESUMABLE_MEMBERS("gi", "_yieldfrom")));

// ---- Coroutines ---------------------------------------------------------------------------------

// A coroutine is not an iterator, so `__await__` gives one that stands for it.
typedef struct Awaiter {
    KilnObject base;
    void *coroutine;
} Awaiter;

static KilnValue awaiter_send(KilnVm *vm, void *object, const KilnArg *args) {
    return generator_send(vm, ((Awaiter *)object)->coroutine, args);
}

static KilnValue awaiter_send_none(KilnVm *vm, void *object, const KilnArg *args) {
    return generator_send_none(vm, ((Awaiter *)object)->coroutine, args);
}

static KilnValue awaiter_throw(KilnVm *vm, void *object, const KilnArg *args) {
    return generator_throw(vm, ((Awaiter *)object)->coroutine, args);
}

static KilnValue awaiter_close(KilnVm *vm, void *object, const KilnArg *args) {
    return generator_close(vm, ((Awaiter *)object)->coroutine, args);
}

static KilnValue awaiter_next(KilnVm *vm, void *object) {
    return generator_next(vm, ((Awaiter *)object)->coroutine);
}

static KN_TYPE(awaiter_type, "coroutine_wrapper", Awaiter, 0, .kn_traced = 1, .sealed = true,
               .barriers = true, .next = awaiter_next,
               .members = KILN_MEMBERS(KILN_METHOD("__next__", awaiter_send_none),
                                       KILN_METHOD("send", awaiter_send, KILN_ANY("value")),
                                       KILN_METHOD("throw", awaiter_throw, THROW_PARAMETERS),
                                       KILN_METHOD("close", awaiter_close)));

static KilnValue coroutine_await(KilnVm *vm, void *object, const KilnArg *args) {
    Awaiter *awaiter = kn_instance_new(vm, &awaiter_type, 0);
    awaiter->coroutine = object;
    return kiln_value(awaiter);
}

KN_TYPE(kn_coroutine_type, "coroutine", Generator, 0, .kn_traced = 2, .trace = generator_trace,
        .sealed = true, .print = generator_print,
        .members = KILN_MEMBERS(KILN_METHOD("__await__", coroutine_await),
                                RESUMABLE_MEMBERS("cr", "_await")));

KilnValue kn_awaitable(KilnVm *vm, KilnValue value) {
    if (kn_is(value, &kn_coroutine_type)) {
        if (delegate_of((const Generator *)value))
            kiln_raise(vm, &kiln_runtime_error, "coroutine is being awaited already");
        return value;
    }
    KilnValue iterator = kn_call_special(vm, value, SYM(__await__), 0, NULL);
    if (!iterator)
        kiln_raise(vm, &kiln_type_error, "object %T can't be used in 'await' expression", value);
    if (!kn_has_special(vm, iterator, SYM(__next__)))
        kiln_raise(vm, &kiln_type_error, "__await__() returned non-iterator of type '%T'",
                   iterator);
    return iterator;
}
