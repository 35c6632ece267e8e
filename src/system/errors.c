// A host's errors: what a NULL that it hands on stands for, and how it reads them.
//
// `roots.error` is what kiln_error() shows, and a call that succeeds clears it. But a NULL from
// before that call may be yet to come, so `failures` has the errors behind the latest NULLs, the
// latest first. They are never shown unless a NULL is handed on. A function that is handed n of
// them takes those to be the latest n, and fails with the earliest.
//
// A host reads errors in a loop that may never restore the arena. So what it is given is held by
// roots that the next ones take over: `lent_errors`, the latest first, and `error_text`.
#include "number/number.h"
#include "object/function.h"
#include "system/guard.h"
#include "text/str.h"

KILN_SYMBOLS(excepthook, sys);

static void put_first(KilnValue errors[HOST_ERRORS], KilnValue error) {
    if (errors[0] == error)
        return;
    memmove(errors + 1, errors, (HOST_ERRORS - 1) * sizeof(KilnValue));
    errors[0] = error;
}

// ---- NULLs --------------------------------------------------------------------------------------

void kn_fail_to_host(KilnVm *vm, bool with_null) {
    vm->catcher = NULL;
    if (with_null)
        put_first(vm->roots.failures, vm->roots.error);
}

void kn_refuse_nulls(KilnVm *vm, size_t count) {
    KilnValue *failures = vm->roots.failures;
    for (; count > 1 && failures[1]; count--) {
        memmove(failures, failures + 1, (HOST_ERRORS - 1) * sizeof(KilnValue));
        failures[HOST_ERRORS - 1] = NULL;
    }
    // Further in than the host's own catcher, a NULL is a native function's.
    if (failures[0] && !vm->catcher->outer)
        vm->roots.error = failures[0];
    if (!vm->roots.error)
        kn_raise(vm, &kn_system_error, "NULL was passed where a value is needed");
    kn_throw(vm);
}

// A host that has looked has come to the end of a chain, though it may still have its last NULL.
static void end_chain(KilnVm *vm) {
    KilnValue *failures = vm->roots.failures;
    if (vm->catcher)
        return;
    for (size_t i = failures[0] == vm->roots.error; i < HOST_ERRORS; i++)
        failures[i] = NULL;
    vm->lacks_text = false;
}

// ---- Reading ------------------------------------------------------------------------------------

KilnValue kiln_error(KilnVm *vm) {
    KilnValue error = vm->roots.error;
    if (error && vm->catcher) {
        kn_hold(vm, error);
    } else if (error) {
        end_chain(vm);
        put_first(vm->roots.lent_errors, error);
    }
    return error;
}

void kiln_clear_error(KilnVm *vm) {
    vm->roots.error = NULL;
    end_chain(vm);
}

static KilnValue written(KilnVm *vm, KilnValue exception, void (*write)(KilnWriter *, KilnValue)) {
    KilnWriter out;
    kn_hold(vm, exception);
    kiln_writer_open(vm, &out);
    write(&out, exception);
    return kiln_value(kn_str_copy(vm, out.data, out.size));
}

// These two replace an exception with a text, and keep that for a host.
static void describe(KilnVm *vm, void *data) {
    KilnValue *value = data;
    *value = written(vm, *value, kn_write_exception);
    if (!vm->catcher->outer)
        vm->roots.error_text = *value;
}

// A traceback is held aside, so that a VM needs no root for it.
static void describe_wholly(KilnVm *vm, void *data) {
    static const KilnObject key = KILN_STATIC(kiln_object_type);
    KilnValue *value = data;
    *value = written(vm, *value, kn_write_traceback);
    kn_set_aside(vm, &key, *value);
}

static const char *error_as_text(KilnVm *vm, void (*replace)(KilnVm *, void *)) {
    KilnValue error = vm->roots.error, text = error;
    if (!error)
        return NULL;
    size_t mark = kn_arena_mark(vm);
    end_chain(vm);
    if (kiln_protect(vm, replace, &text) != KILN_OK)
        return kn_native_of(vm->roots.error)->name;
    vm->roots.error = error;
    if (!vm->catcher)
        kn_arena_reset(vm, mark);
    return kn_as_str(text)->text;
}

const char *kiln_error_text(KilnVm *vm) {
    return error_as_text(vm, describe);
}

const char *kiln_error_traceback(KilnVm *vm) {
    return error_as_text(vm, describe_wholly);
}

// ---- Reporting ----------------------------------------------------------------------------------

static void read_exit_status(KilnVm *vm, void *status) {
    KilnValue code = kn_hold(vm, kn_exception_value(vm->roots.error));
    int64_t number = 0;
    if (code == KILN_NONE || kn_is_int(code)) {
        *(int *)status = code == KILN_NONE || kn_int_fits(code, &number) ? (int)number : -1;
    } else {
        const Str *line = kn_str_printf(vm, "%S\n", code);
        kn_write_stream(vm, KILN_STDERR, line->text, line->size);
    }
}

static void call_exception_hook(KilnVm *vm, void *data) {
    KilnValue error = kn_hold(vm, vm->roots.error);
    const KilnValue args[] = {kiln_value(kiln_type_of(error)), error,
                              kn_or_none(kn_as_exception(error)->traceback)};
    KilnValue hook = kn_find_hook(vm, SYM(sys), SYM(excepthook));
    if (hook && !kn_is(hook, &kn_native_method_type))
        kn_call(vm, hook, KN_COUNT(args), args);
    else
        kn_report_error(vm, NULL);
}

int kiln_report_error(KilnVm *vm) {
    if (!vm->roots.error)
        return 0;
    // A shell reports 130 for a program that SIGINT ended.
    int status = kiln_is_instance(vm->roots.error, &kiln_keyboard_interrupt) ? 130 : 1;
    size_t mark = kn_arena_mark(vm);
    if (kiln_is_instance(vm->roots.error, &kiln_system_exit))
        kiln_protect(vm, read_exit_status, &status);
    else if (kiln_protect(vm, call_exception_hook, NULL) != KILN_OK)
        kn_report_error(vm, NULL);
    kiln_clear_error(vm);
    kn_arena_reset(vm, mark);
    return status;
}

void kiln_write_traceback(KilnWriter *out, KilnValue exception) {
    kn_write_traceback(out, kiln_to_object(out->vm, exception, &kiln_base_exception));
}
