// A thread looks for primes, and hands each to the VM through a queue.
#include <kiln/task.h>

typedef struct Primes {
    KilnQueue found;
    char storage[KILN_QUEUE_STORAGE(sizeof(int), 4)];
} Primes;

static bool is_prime(int number) {
    int divisor = 2;
    while (number % divisor)
        divisor++;
    return divisor == number;
}

static void search(KilnThread *self, void *data) {
    Primes *primes = data;
    for (int number = 1000000; number < 1000040; number++)
        while (is_prime(number) && !kiln_queue_put(&primes->found, &number))
            if (!kiln_thread_sleep(self, KILN_MS))
                return;
}

static void announce(KilnVm *vm, void *data) {
    Primes *primes = data;
    for (int number; kiln_queue_take(&primes->found, &number);) {
        KilnValue args[] = {kiln_string(vm, "primes:"), kiln_int(vm, number)};
        kiln_call_method(vm, kiln_import(vm, "builtins"), "print", 2, args);
    }
}

static void start(KilnVm *vm, void *state) {
    Primes *primes = state;
    kiln_queue_init(&primes->found, sizeof(int), primes->storage, sizeof primes->storage);
    kiln_start_task(vm, &(KilnTask){.name = "search", .thread = search, .data = primes});
    kiln_start_task(vm, &(KilnTask){.name = "announce",
                                    .event = &primes->found.event,
                                    .run = announce,
                                    .data = primes});
}

KILN_MODULE(primes, .state_size = sizeof(Primes), .start = start);
