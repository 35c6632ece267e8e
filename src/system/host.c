// The part of kiln.h that calls into Python, reads errors and manages memory.
#include "object/dict.h"
#include "object/number.h"
#include "object/str.h"
#include "system/guard.h"
#include "vm/shortcuts.h"

KILN_SYMBOLS(excepthook, sys);

// ---- Calling ------------------------------------------------------------------------------------

static KilnValue succeeded(KilnVm *vm, size_t mark, KilnValue result) {
    vm->roots.error = NULL;
    return kn_arena_return(vm, mark, result);
}

static void run_module(KilnVm *vm, void *name) {
    size_t mark = kn_arena_mark(vm);
    kn_run_module_as_main(vm, kn_intern_string(vm, name));
    kn_arena_reset(vm, mark);
}

KilnStatus kiln_run_module(KilnVm *vm, const char *name) {
    return kiln_protect(vm, run_module, (void *)name);
}

static KilnValue import(KilnVm *vm, const char *name) {
    size_t mark = kn_arena_mark(vm);
    return succeeded(vm, mark, kn_import(vm, kn_intern_string(vm, name)));
}

KilnValue kiln_import(KilnVm *vm, const char *name) {
    GUARDED(KilnValue, import(vm, name));
}

// `method` and `keywords` may be NULL.
static KilnValue call(KilnVm *vm, KilnValue callee, const char *method, size_t count,
                      const KilnValue *args, KilnValue keywords) {
    size_t mark = kn_arena_mark(vm);
    kn_hold(vm, kn_given(vm, callee));
    for (size_t i = 0; i < count; i++)
        kn_hold(vm, kn_given(vm, args[i]));
    if (keywords && !kn_is_dict(keywords))
        kiln_raise(vm, &kiln_type_error, "keywords must be a dict, not %T", keywords);
    Arguments all = kn_arguments(vm, args, count, keywords);
    if (method)
        callee = kn_get_attr(vm, callee, kn_intern_string(vm, method));
    return succeeded(vm, mark, kn_invoke(vm, callee, NULL, all));
}

static KN_NOINLINE KilnValue call_guarded(KilnVm *vm, KilnValue callable, size_t count,
                                          const KilnValue *args) {
    GUARDED(KilnValue, call(vm, callable, NULL, count, args, NULL));
}

KilnValue kiln_call(KilnVm *vm, KilnValue callable, size_t count, const KilnValue *args) {
    if (!KILN_OPTION_SPEED || KILN_OPTION_DEBUG || !vm->catcher || !callable ||
        !kn_enter_quickly(vm, callable, NULL, count, args))
        return call_guarded(vm, callable, count, args);
    vm->roots.error = NULL;
    return kn_execute(vm, false);
}

KilnValue kiln_call_method(KilnVm *vm, KilnValue object, const char *name, size_t count,
                           const KilnValue *args) {
    GUARDED(KilnValue, call(vm, object, name, count, args, NULL));
}

KilnValue kiln_call_keywords(KilnVm *vm, KilnValue callable, size_t count, const KilnValue *args,
                             KilnValue keywords) {
    GUARDED(KilnValue, call(vm, callable, NULL, count, args, kn_given(vm, keywords)));
}

// ---- Errors -------------------------------------------------------------------------------------

static KilnValue hold(KilnVm *vm, KilnValue value) {
    GUARDED(KilnValue, kn_hold(vm, value));
}

KilnValue kiln_error(KilnVm *vm) {
    if (vm->roots.error)
        hold(vm, vm->roots.error);
    return vm->roots.error;
}

void kiln_clear_error(KilnVm *vm) {
    vm->roots.error = NULL;
}

// Replaces an exception with its description.
static void describe(KilnVm *vm, void *data) {
    KilnValue *value = data;
    KilnWriter out;
    kn_hold(vm, *value);
    kiln_writer_open(vm, &out);
    kn_write_exception(&out, *value);
    *value = kiln_value(kn_str_copy(vm, out.data, out.size));
}

const char *kiln_error_text(KilnVm *vm) {
    KilnValue error = vm->roots.error, text = error;
    if (!error)
        return NULL;
    if (kiln_protect(vm, describe, &text) != KILN_OK)
        return kn_native_of(vm->roots.error)->name;
    vm->roots.error = error;
    return ((const Str *)text)->text;
}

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
                              kn_or_none(((const Exception *)error)->traceback)};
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
    vm->roots.error = NULL;
    kn_arena_reset(vm, mark);
    return status;
}

// ---- Memory -------------------------------------------------------------------------------------

size_t kiln_arena_save(KilnVm *vm) {
    return kn_arena_mark(vm);
}

void kiln_arena_restore(KilnVm *vm, size_t mark) {
    KN_DEBUG(kn_debug_caller(vm));
    KN_DEBUG(kn_debug_let_go(vm, mark));
    if (mark < kn_arena_mark(vm))
        kn_arena_reset(vm, mark);
}

typedef struct Kept {
    KilnObject base;
    KilnValue value;
    size_t count;
} Kept;

static KN_TYPE(kept_type, "kept", Kept, 0, .kn_traced = 1, .sealed = true, .barriers = true);

static Kept *find_kept(KilnVm *vm, KilnValue value) {
    const Dict *all = kn_is_object(value) ? vm->roots.kept : NULL;
    return all ? (Kept *)kn_table_get(vm, &all->table, kn_address_key(value)) : NULL;
}

static bool keep(KilnVm *vm, KilnValue value) {
    size_t mark = kn_arena_mark(vm);
    Kept *kept = find_kept(vm, kn_hold(vm, value));
    if (!kept && kn_is_object(value)) {
        if (!vm->roots.kept)
            vm->roots.kept = kn_dict_new(vm);
        kept = kn_instance_new(vm, &kept_type, 0);
        kept->value = value;
        kn_table_set(vm, &vm->roots.kept->table, kn_address_key(value), kiln_value(kept));
    }
    if (kept)
        kept->count++;
    kn_arena_reset(vm, mark);
    return true;
}

bool kiln_keep(KilnVm *vm, KilnValue value) {
    GUARDED(bool, keep(vm, kn_given(vm, value)));
}

static bool forget(KilnVm *vm, KilnValue value) {
    GUARDED(bool, kn_table_remove(vm, &vm->roots.kept->table, kn_address_key(value)) != NULL);
}

void kiln_release(KilnVm *vm, KilnValue value) {
    size_t mark = kn_arena_mark(vm);
    Kept *kept = find_kept(vm, value);
    if (kept && kept->count && --kept->count == 0)
        forget(vm, value);
    kn_arena_reset(vm, mark);
}

void kiln_collect(KilnVm *vm) {
    kn_collect_now(vm);
}
