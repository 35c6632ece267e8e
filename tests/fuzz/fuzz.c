// The libFuzzer program. $KILN_FUZZ names its target: `repl`, or a function of fuzz_targets.py.
#include <kiln/console.h>
#include <kiln/module.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { STEPS = 20000, NANOSECONDS = 200 * 1000 * 1000, INPUTS_FOR_A_VM = 500 };

// Code that the fuzzer writes must not reach files, sockets or hardware.
static const char *const *const harmless =
    KILN_NAMES("__future__", "abc", "array", "atexit", "binascii", "bisect", "cmath", "codecs",
               "collections", "contextlib", "copy", "copyreg", "enum", "functools", "fuzz_targets",
               "gc", "hashlib", "heapq", "itertools", "json", "keyword", "math", "operator", "re",
               "reprlib", "struct", "sys", "types", "unicodedata", "weakref");

static void discard(void *context, KilnStream stream, const char *text, size_t size) {
}

static KilnVm *open_vm(bool runs_code) {
    KilnConfig config = {.memory_limit = 4 << 20,
                         .stack_size = 256 << 10,
                         .call_depth = 100,
                         .write = discard,
                         .allowed_modules = runs_code ? harmless : NULL};
    KilnVm *vm;
    if (kiln_open(&vm, &config) != KILN_OK)
        abort();
    return vm;
}

// ---- The console, in place of the port's --------------------------------------------------------

static const uint8_t *typed, *end_of_typed;

void kiln_port_listen(struct KilnEvent *event) {
}

int kiln_port_read(void) {
    return typed < end_of_typed ? *typed++ : KILN_END_OF_INPUT;
}

static void type_at_the_prompt(const uint8_t *data, size_t size) {
    typed = data;
    end_of_typed = data + size;
    for (int status = KILN_RESTART; status == KILN_RESTART;) {
        KilnVm *vm = open_vm(true);
        kiln_set_budget(vm, STEPS, NANOSECONDS);
        status = kiln_repl_run(vm);
        kiln_close(vm);
    }
}

// ---- The other targets --------------------------------------------------------------------------

static void call_target(const char *target, const uint8_t *data, size_t size) {
    static KilnVm *vm;
    static KilnValue module;
    static unsigned inputs;
    bool runs_code = strcmp(target, "programs") == 0;
    if (!vm) {
        vm = open_vm(runs_code);
        module = kiln_import(vm, "fuzz_targets");
        kiln_call_method(vm, module, "prepare", 1, &(KilnValue){kiln_string(vm, target)});
        if (kiln_report_error(vm) || kiln_set_budget(vm, STEPS, NANOSECONDS) != KILN_OK)
            abort();
    }
    size_t mark = kiln_arena_save(vm);
    KilnValue bytes = kiln_bytes(vm, data, size);
    KilnValue error = kiln_call_method(vm, module, target, 1, &bytes) ? NULL : kiln_error(vm);
    if (error && !kiln_is_instance(error, &kiln_aborted) &&
        !kiln_is_instance(error, &kiln_memory_error)) {
        fprintf(stderr, "The target raised %s\n", kiln_error_text(vm));
        abort();
    }
    kiln_arena_restore(vm, mark);
    if (runs_code || ++inputs % INPUTS_FOR_A_VM == 0) {
        kiln_close(vm);
        vm = NULL;
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const char *target = getenv("KILN_FUZZ");
    if (!target)
        abort();
    if (strcmp(target, "repl") == 0)
        type_at_the_prompt(data, size);
    else
        call_target(target, data, size);
    return 0;
}
