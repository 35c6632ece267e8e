// `kiln -X profile`: the sampling. kiln_tool/profile.py makes the report.
//
// A timer on the process's CPU time asks for a safe point. There, the time since the last sample is
// added to the running stack, so a long native call counts in full.
#define _XOPEN_SOURCE 700

#include "profile.h"

#include "vm/frame.h"

#include <errno.h>
#include <signal.h>
#include <sys/time.h>
#include <time.h>

static KilnVm *profiled;
static KilnValue samples; // nanoseconds by stack: a tuple of code and line for each call
static int64_t sampled_until;

static int64_t cpu_time(void) {
    struct timespec now;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    return now.tv_sec * INT64_C(1000000000) + now.tv_nsec;
}

static void on_timer(int number) {
    kn_alert(profiled, ALERT_SAMPLE);
}

static void sample(KilnVm *vm) {
    size_t mark = kiln_arena_save(vm);
    int64_t elapsed = cpu_time() - sampled_until;
    KilnValue calls = kiln_list(vm, 0, NULL);
    for (const Frame *frame = vm->frame; frame->function; frame = frame->caller) {
        const Code *code = frame->function->code;
        kiln_append(vm, calls, kiln_value(code));
        kiln_append(
            vm, calls,
            kiln_int(vm, kn_frame_has_started(frame) ? kn_frame_line(frame) : code->first_line));
    }
    KilnValues items = kiln_items(vm, calls);
    KilnValue stack = kiln_tuple(vm, items.count, items.items);
    KilnValue before = kiln_dict_get(vm, samples, stack);
    kiln_dict_set(vm, samples, stack,
                  kiln_int(vm, elapsed + (before ? kiln_to_int(vm, before) : 0)));
    kiln_arena_restore(vm, mark);
    sampled_until = cpu_time();
}

static void set_timer(KilnVm *vm, int microseconds) {
    struct timeval period = {.tv_usec = microseconds};
    if (setitimer(ITIMER_PROF, &(struct itimerval){period, period}, NULL) != 0)
        kiln_raise_errno(vm, errno, NULL);
}

static void report(KilnVm *vm, void *stacks_file) {
    set_timer(vm, 0);
    kn_take_alert(vm, ALERT_SAMPLE);
    KilnValue args[] = {samples, stacks_file ? stacks_file : KILN_NONE};
    kiln_call_method(vm, kiln_import(vm, "kiln_tool.profile"), "report", 2, args);
}

void start_profiling(KilnVm *vm, const char *stacks_file) {
    // A name that cannot be written is refused now, and not after a long run.
    KilnValue file = NULL;
    if (stacks_file) {
        KilnValue name = kiln_string(vm, stacks_file);
        file = kiln_call_method(vm, kiln_import(vm, "kiln_tool.profile"), "check", 1, &name);
        kiln_keep(vm, file);
    }
    samples = kiln_dict(vm);
    kiln_keep(vm, samples);
    if (kiln_at_exit(vm, report, (void *)file) != KILN_OK)
        kiln_raise_value(vm, kiln_error(vm));
    profiled = vm;
    vm->sampler = sample;
    sampled_until = cpu_time();
    sigaction(SIGPROF, &(struct sigaction){.sa_handler = on_timer, .sa_flags = SA_RESTART}, NULL);
    set_timer(vm, 1000);
}
