// Many VMs on as many threads share one ROM. ThreadSanitizer is the judge of that.
#include "support.h"

#include <pthread.h>

enum { THREADS = 16, ROUNDS = 3 };

typedef struct Worker {
    pthread_t thread;
    int number, successes;
} Worker;

static void *work(void *data) {
    Worker *worker = data;
    KilnVm *vm;
    for (int round = 0; round < ROUNDS && kiln_open(&vm, NULL) == KILN_OK; round++) {
        KilnValue number = kiln_int(vm, worker->number);
        KilnValue result = kiln_call_method(vm, kiln_import(vm, "worker"), "work", 1, &number);
        kiln_report_error(vm);
        kiln_collect(vm);
        worker->successes += (kiln_close(vm) == KILN_OK) & (result == KILN_TRUE);
    }
    return NULL;
}

static void sixteen_vms_share_one_rom(void **state) {
    Worker workers[THREADS];
    for (int i = 0; i < THREADS; i++) {
        workers[i] = (Worker){.number = i + 1};
        assert_int_equal(pthread_create(&workers[i].thread, NULL, work, &workers[i]), 0);
    }
    for (int i = 0; i < THREADS; i++)
        pthread_join(workers[i].thread, NULL);
    for (int i = 0; i < THREADS; i++)
        assert_int_equal(workers[i].successes, ROUNDS);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(sixteen_vms_share_one_rom)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
