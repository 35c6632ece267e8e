// Generators and coroutines: a function's registers and its place in the code, kept between runs.
#ifndef KILN_GENERATOR_H
#define KILN_GENERATOR_H

#include "vm/vm.h"

typedef enum GeneratorState {
    GENERATOR_FRESH,
    GENERATOR_SUSPENDED,
    GENERATOR_RUNNING,
    GENERATOR_FINISHED
} GeneratorState;

typedef struct Generator {
    KilnObject base;
    const Function *function;
    Module *module;
    const uint32_t *pc;
    uint8_t state;
    uint8_t receiver; // the register that takes what is sent
    KilnValue registers[];
} Generator;

extern const KilnType kn_generator_type, kn_coroutine_type;

static inline bool kn_is_resumable(KilnValue value) {
    return kn_is(value, &kn_generator_type) || kn_is(value, &kn_coroutine_type);
}

// Takes over a frame that has not started, and its first `count` registers.
KilnValue kn_generator_new(KilnVm *vm, const Frame *frame, size_t count);

// Raises unless the generator, which has not finished, can be sent this value.
void kn_check_resumable(KilnVm *vm, const Generator *generator, KilnValue sent);

// Pushes its frame, in `frame`, which is kn_next_frame().
static inline void kn_push_generator(KilnVm *vm, Frame *frame, Generator *generator,
                                     KilnValue sent) {
    if (generator->state == GENERATOR_SUSPENDED)
        generator->registers[generator->receiver] = sent;
    generator->state = GENERATOR_RUNNING;
    frame->function = generator->function;
    frame->module = generator->module;
    frame->pc = generator->pc;
    frame->registers = generator->registers;
    frame->limit = NULL;
    frame->subject = kiln_value(generator);
    frame->host = kn_host_frame(vm->frame);
    frame->kind = FRAME_GENERATOR;
    vm->frame = frame;
}

void kn_finish_generator(Generator *generator);

// Sends a value to any iterator. Returns true if it yields `*result`, and false if it returns it.
bool kn_send(KilnVm *vm, KilnValue iterator, KilnValue sent, KilnValue *result);

// Closes a generator that has died while it was suspended.
void kn_close_generator(KilnVm *vm, Generator *generator);

// What `await value` drives.
KilnValue kn_awaitable(KilnVm *vm, KilnValue value);

#endif
