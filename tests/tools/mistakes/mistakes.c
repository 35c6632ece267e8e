// One of each mistake that the debug build catches.
#define _POSIX_C_SOURCE 200809L

#include <kiln/module.h>
#include <kiln/task.h>

#include <pthread.h>
#include <signal.h>

static KilnVm *the_vm;
static KilnValue stash;

static KilnValue restored(KilnVm *vm, void *state, const KilnArg *args) {
    size_t mark = kiln_arena_save(vm);
    KilnValue list = kiln_list(vm, 0, NULL);
    if (args[0].as_bool)
        kiln_keep(vm, list);
    kiln_arena_restore(vm, mark);
    return kiln_repr(vm, list);
}

static KilnValue stashed(KilnVm *vm, void *state, const KilnArg *args) {
    if (stash)
        return stash;
    stash = kiln_dict(vm);
    return KILN_NONE;
}

// Stashes its argument, or gives back the one that it stashed.
static KilnValue swapped(KilnVm *vm, void *state, const KilnArg *args) {
    KilnValue earlier = stash;
    stash = args[0].value;
    return earlier ? earlier : KILN_NONE;
}

static KilnValue foreign(KilnVm *vm, void *state, const KilnArg *args) {
    KilnVm *other;
    kiln_open(&other, &(KilnConfig){.core_only = true});
    return kiln_repr(vm, kiln_dict(other));
}

typedef struct Led {
    KilnObject base;
    int level;
} Led;

static KilnValue led_on(KilnVm *vm, void *object, const KilnArg *args) {
    ((Led *)object)->level = 1;
    return KILN_NONE;
}

static KILN_TYPE(led_type, "Led", Led, .members = KILN_MEMBERS(KILN_METHOD("on", led_on)));
static const Led led = {KILN_STATIC(led_type), 0};

static void *call_from_a_thread(void *data) {
    return (void *)kiln_dict(the_vm);
}

static KilnValue threaded(KilnVm *vm, void *state, const KilnArg *args) {
    pthread_t thread;
    the_vm = vm;
    pthread_create(&thread, NULL, call_from_a_thread, NULL);
    pthread_join(thread, NULL);
    return KILN_NONE;
}

static void call_from_a_handler(int number) {
    kiln_dict(the_vm);
}

static KilnValue signalled(KilnVm *vm, void *state, const KilnArg *args) {
    the_vm = vm;
    sigaction(SIGUSR1, &(struct sigaction){.sa_handler = call_from_a_handler}, NULL);
    raise(SIGUSR1);
    return KILN_NONE;
}

static void call_from_an_interrupt(void *vm) {
    kiln_dict(vm);
}

static KilnValue interrupted(KilnVm *vm, void *state, const KilnArg *args) {
    return kiln_start_task(vm, &(KilnTask){.name = "tick",
                                           .period_ns = 1000000,
                                           .real_time = call_from_an_interrupt,
                                           .data = vm});
}

// clang-format off
KILN_MODULE(mistakes, .members = KILN_MEMBERS(
    KILN_FUNCTION("restored", restored, KILN_BOOL("keep")),
    KILN_FUNCTION("stashed", stashed),
    KILN_FUNCTION("swapped", swapped, KILN_ANY("value")),
    KILN_FUNCTION("foreign", foreign),
    KILN_FUNCTION("threaded", threaded),
    KILN_FUNCTION("signalled", signalled),
    KILN_FUNCTION("interrupted", interrupted),
    KILN_OBJECT("led", &led)));
// clang-format on
