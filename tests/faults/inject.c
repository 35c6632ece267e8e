// Makes every allocation fail once, in any program that is linked with this and run with
// KILN_FAULTS="STRIDE MOST STRICT". The linker's --wrap puts these functions in the way.
//
// Each kiln_open() first forks a child for the failure of allocation 1, 1 + STRIDE and so on up to
// MOST. A child ends when that VM closes. It must not crash or hang, the VM must still work, and
// every byte must come back. With STRICT it must also print what the program does when nothing
// fails, or else a MemoryError. Only a stress build asks the allocator for each object by itself.
#define _GNU_SOURCE

#include "core/state.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

KilnStatus __real_kiln_open(KilnVm **vm, const KilnConfig *config);
KilnStatus __real_kiln_close(KilnVm *vm);
void *__real_kiln_port_allocate(size_t size);
void __real_kiln_port_release(void *block, size_t size);

enum {
    REFUSALS = 3, // the VM asks again after each of two collections
    CHILDREN = 4,
    ENOUGH_STEPS = 5000,
    PATIENCE_SECONDS = 2,
    CHILD_SECONDS = 30,
    LONGEST_OUTPUT = 1 << 16,
};

// In a child.
static struct {
    bool is_active;
    size_t calls, failing_call, bytes;
    size_t *calls_in_all; // shared with the parent
    KilnVm *vm;
    int open_vms; // counted in the parent too
} trial;

void *__wrap_kiln_port_allocate(size_t size) {
    if (trial.is_active && trial.failing_call && ++trial.calls - trial.failing_call < REFUSALS)
        return NULL;
    if (trial.is_active && !trial.failing_call)
        ++*trial.calls_in_all;
    void *block = __real_kiln_port_allocate(size);
    if (trial.is_active && block)
        trial.bytes += size;
    return block;
}

void __wrap_kiln_port_release(void *block, size_t size) {
    if (trial.is_active)
        trial.bytes -= size;
    __real_kiln_port_release(block, size);
}

static _Noreturn void end_trial(const char *complaint) {
    if (!complaint && trial.bytes && !trial.open_vms)
        complaint = "the VM did not return every byte";
    if (complaint)
        puts(complaint);
    fflush(stdout);
    _exit(complaint != NULL);
}

static bool still_works(KilnVm *vm) {
    size_t failing_call = trial.failing_call, calls = trial.calls;
    trial.failing_call = SIZE_MAX / 2;
    // The test's own budget may be too small for this, yet its script may need one to be closed.
    kiln_set_budget(vm, vm->roots.budget ? ENOUGH_STEPS : 0, 0);
    if (vm->alerts & ALERT_ABORT) // which was meant for work that has failed to start
        kiln_run(vm, "while True: pass");
    KilnValue words = kiln_call_method(vm, kiln_string(vm, "still at work"), "split", 0, NULL);
    bool works = kiln_length(vm, words) == 3;
    trial.failing_call = failing_call;
    trial.calls = calls;
    return works;
}

KilnStatus __wrap_kiln_close(KilnVm *vm) {
    if (vm && gettid() == getpid())
        trial.open_vms--;
    if (!trial.is_active || vm != trial.vm)
        return __real_kiln_close(vm);
    if (!still_works(vm))
        end_trial("the VM no longer works");
    __real_kiln_close(vm);
    end_trial(NULL);
}

// A test that expected success has failed its assertion, or has read the NULL that it was given.
static void give_up(int number) {
    if (trial.vm && !trial.vm->catcher)
        __wrap_kiln_close(trial.vm);
    trial.bytes = 0;
    end_trial(number == SIGSEGV ? "the runtime crashed" : NULL);
}

// A test may wait for ever for the work that has failed. The VM must still answer an abort.
static void lose_patience(int number) {
    signal(SIGALRM, SIG_DFL);
    alarm(CHILD_SECONDS);
    if (trial.vm)
        kiln_abort(trial.vm);
}

// ---- The parent ---------------------------------------------------------------------------------

typedef struct Child {
    pid_t id;
    size_t failing_call;
    FILE *output;
} Child;

// Returns true in the child.
static bool start(Child *child, size_t failing_call, bool is_strict) {
    fflush(NULL);
    *child = (Child){.failing_call = failing_call, .output = tmpfile()};
    child->id = child->output ? fork() : -1;
    if (child->id < 0) {
        perror("cannot start a trial");
        exit(1);
    }
    if (child->id > 0)
        return false;
    dup2(fileno(child->output), STDOUT_FILENO);
    dup2(fileno(child->output), STDERR_FILENO);
    setenv("CMOCKA_TEST_ABORT", "1", 1);
    sigaction(SIGABRT, &(struct sigaction){.sa_handler = give_up}, NULL);
    sigaction(SIGSEGV, &(struct sigaction){.sa_handler = give_up}, NULL);
    signal(SIGALRM, is_strict ? SIG_DFL : lose_patience);
    alarm(is_strict ? CHILD_SECONDS : PATIENCE_SECONDS);
    trial.is_active = true;
    trial.failing_call = failing_call;
    return true;
}

static void finish(const Child *child, char *output, const char *usual) {
    int status;
    waitpid(child->id, &status, 0);
    rewind(child->output);
    size_t size = fread(output, 1, LONGEST_OUTPUT - 1, child->output);
    fclose(child->output);
    for (char *nul; (nul = memchr(output, '\0', size));)
        *nul = '0';
    output[size] = '\0';
    if (status == 0 && (!usual || strcmp(output, usual) == 0 || strstr(output, "MemoryError")))
        return;
    fprintf(stderr, "%s\nThat came of failing allocation %zu; the status is %#x.\n", output,
            child->failing_call, (unsigned)status);
    _exit(1);
}

// Returns in each child, and at last in the parent.
static void run_trials(const char *plan) {
    static char usual[LONGEST_OUTPUT], output[LONGEST_OUTPUT];
    char *rest;
    size_t stride = strtoul(plan, &rest, 10), most = strtoul(rest, &rest, 10);
    bool is_strict = strtoul(rest, NULL, 10) != 0;
    trial.calls_in_all =
        mmap(NULL, sizeof(size_t), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    Child children[CHILDREN];
    if (start(children, 0, is_strict))
        return;
    finish(children, usual, NULL);
    most = *trial.calls_in_all < most ? *trial.calls_in_all : most;
    size_t count = (most + stride - 1) / stride;
    for (size_t i = 0; i < count + CHILDREN; i++) {
        if (i >= CHILDREN && i - CHILDREN < count)
            finish(&children[i % CHILDREN], output, is_strict ? usual : NULL);
        if (i < count && start(&children[i % CHILDREN], 1 + i * stride, is_strict))
            return;
    }
    fprintf(stderr, "Failed allocations: %zu of %zu\n", count, *trial.calls_in_all);
}

KilnStatus __wrap_kiln_open(KilnVm **vm, const KilnConfig *config) {
    const char *plan = getenv("KILN_FAULTS");
    if (gettid() != getpid())
        return __real_kiln_open(vm, config);
    if (plan && !trial.is_active)
        run_trials(plan);
    KilnStatus status = __real_kiln_open(vm, config);
    trial.open_vms += *vm != NULL;
    if (trial.is_active && !trial.vm && !(trial.vm = *vm))
        end_trial(NULL);
    return status;
}
