// machine.UART: what arrives waits in a queue, which the driver's interrupt fills.
#include <errno.h>
#include <stdatomic.h>
#include <string.h>

#include <kiln/port.h>

#include "machine_module.h"
#include "uart_driver.h"

// The most bytes that a driver holds on their way out, and by default on their way in.
enum { MOST_UNSENT = 8192, MOST_HIDDEN = 20 };

KILN_WEAK(machine_uart_fetch);

typedef struct Uart {
    KilnObject base;
    KilnValue next, storage;
    MachineUart driver;
    KilnQueue queue;
    KilnEvent wakeup;             // for select and asyncio, so that `event` stays the program's
    atomic_uint arrived, dropped; // the interrupt alone writes these
    unsigned taken;
    uint32_t timeout_ms, character_timeout_ms, capacity;
    bool is_open;
} Uart;

// However much happens while nobody waits, one signal is left.
static void wake_waiter(Uart *self) {
    kiln_take_signal(&self->wakeup);
    kiln_signal(&self->wakeup);
}

static void receive(MachineUart *driver, uint8_t byte) {
    Uart *self = (Uart *)((char *)driver - offsetof(Uart, driver));
    atomic_uint *counter = kiln_queue_put(&self->queue, &byte) ? &self->arrived : &self->dropped;
    *counter = *counter + 1;
    wake_waiter(self);
}

// What has been written leaves first, unless the transmitter is stuck. This is also the finalizer,
// so it runs no task, and goes by the real clock.
static void close_uart(void *object) {
    Uart *self = object;
    if (!self->is_open)
        return;
    uint64_t deadline =
        kiln_port_monotonic_ns() + MOST_UNSENT * machine_uart_byte_ns(&self->driver);
    while (!machine_uart_is_idle(&self->driver) && kiln_port_monotonic_ns() < deadline) {
    }
    machine_uart_close(&self->driver);
    self->is_open = false;
    wake_waiter(self);
}

static Uart *open_uart(KilnVm *vm, void *object) {
    if (!((Uart *)object)->is_open)
        kiln_raise(vm, &kiln_value_error, "the UART has been deinitialized");
    return object;
}

// ---- Settings -----------------------------------------------------------------------------------

enum { BAUDRATE, BITS, PARITY, STOP, TX, RX, TIMEOUT, TIMEOUT_CHAR, RXBUF };

static uint32_t setting(KilnVm *vm, const KilnArg *arg, const char *name, uint32_t kept,
                        int64_t least, int64_t most) {
    int64_t number = arg->value ? kiln_to_int(vm, arg->value) : kept;
    if (number < least || number > most)
        kiln_raise(vm, &kiln_value_error, "%s must be from %d to %d, not %R", name, (int)least,
                   (int)most, arg->value);
    return (uint32_t)number;
}

// The newest object for a UART takes it over, and the VM keeps that one.
static void take_over(KilnVm *vm, Uart *self) {
    KilnValue *link = &((Machine *)kiln_state(vm, &kiln_module_machine))->uarts;
    while (*link && ((const Uart *)*link)->driver.id != self->driver.id)
        link = &((Uart *)*link)->next;
    if (*link)
        close_uart((Uart *)*link);
    self->next = *link ? ((const Uart *)*link)->next : NULL;
    *link = kiln_value(self);
}

static KilnValue uart_init(KilnVm *vm, void *object, const KilnArg *args) {
    Uart *self = object;
    MachineUart wanted = self->driver;
    wanted.baudrate = setting(vm, &args[BAUDRATE], "baudrate", wanted.baudrate, 1, INT32_MAX);
    wanted.bits = (uint8_t)setting(vm, &args[BITS], "bits", wanted.bits, 5, 8);
    wanted.stop = (uint8_t)setting(vm, &args[STOP], "stop", wanted.stop, 1, 2);
    if (args[PARITY].value)
        wanted.parity =
            args[PARITY].value == KILN_NONE
                ? MACHINE_NO_PARITY
                : (uint8_t)(MACHINE_EVEN + setting(vm, &args[PARITY], "parity", 0, 0, 1));
    wanted.tx = is_given(args[TX].value) ? machine_to_pin(vm, args[TX].value) : wanted.tx;
    wanted.rx = is_given(args[RX].value) ? machine_to_pin(vm, args[RX].value) : wanted.rx;
    self->timeout_ms = setting(vm, &args[TIMEOUT], "timeout", self->timeout_ms, 0, INT32_MAX);
    self->character_timeout_ms =
        setting(vm, &args[TIMEOUT_CHAR], "timeout_char", self->character_timeout_ms, 0, INT32_MAX);
    self->capacity = setting(vm, &args[RXBUF], "rxbuf", self->capacity, 1, 1 << 20);
    size_t size = KILN_QUEUE_STORAGE(1, self->capacity);
    void *storage = kiln_memory(vm, size);

    take_over(vm, self);
    KilnEvent event = self->queue.event; // it may have a task
    kiln_queue_init(&self->queue, 1, storage, size);
    self->queue.event = event;
    self->storage = kiln_memory_value(storage);
    self->taken = self->arrived;
    self->driver = wanted;
    int error = machine_uart_open(&self->driver);
    if (error == ENODEV || error == EINVAL)
        kiln_raise(vm, &kiln_value_error,
                   error == ENODEV ? "UART(%d) does not exist"
                                   : "UART(%d) cannot use these settings or pins",
                   wanted.id);
    if (error)
        kiln_raise_errno(vm, error, NULL);
    self->is_open = true;
    return KILN_NONE;
}

static KilnValue uart_new(KilnVm *vm, void *object, const KilnArg *args) {
    Uart *self = object;
    uint8_t id = (uint8_t)setting(vm, args, "a UART's id", 0, 0, UINT8_MAX);
    self->driver =
        (MachineUart){.receive = receive, .baudrate = 9600, .id = id, .bits = 8, .stop = 1};
    self->capacity = 256;
    uart_init(vm, self, args + 1);
    return object;
}

static KilnValue uart_deinit(KilnVm *vm, void *object, const KilnArg *args) {
    close_uart(object);
    return KILN_NONE;
}

static void uart_print(KilnVm *vm, void *object, KilnWriter *out, KilnPrint kind) {
    static const char *const parities[] = {"None", "0", "1"};
    const MachineUart *driver = &((const Uart *)object)->driver;
    kiln_write_format(out, "UART(%d, baudrate=%u, bits=%d, parity=%s, stop=%d)", driver->id,
                      (unsigned)driver->baudrate, driver->bits, parities[driver->parity],
                      driver->stop);
}

// ---- Reading ------------------------------------------------------------------------------------

static uint64_t fetch(MachineUart *driver) {
    return &machine_uart_fetch ? machine_uart_fetch(driver)
                               : MOST_HIDDEN * machine_uart_byte_ns(driver);
}

// The clock is read before the queue, so that a stall between the two cannot pass for a silence.
static bool take(KilnVm *vm, Uart *self, uint8_t *byte, uint64_t patience_ns) {
    uint64_t now = kiln_now(vm), deadline = now + patience_ns;
    for (; open_uart(vm, self)->taken == self->arrived; now = kiln_now(vm)) {
        fetch(&self->driver);
        if (self->taken != self->arrived)
            break;
        if (now >= deadline)
            return false;
        kiln_sleep_until(vm, deadline - now < KILN_MS ? deadline : now + KILN_MS);
    }
    self->taken++;
    return kiln_queue_take(&self->queue, byte);
}

// How long to wait for a byte after the first: at least the time that one takes. Each byte of a
// line may take the whole timeout, as in MicroPython.
static uint64_t longest_gap_ns(Uart *self, bool is_line) {
    uint32_t asked_ms = self->character_timeout_ms;
    if (is_line && asked_ms < self->timeout_ms)
        asked_ms = self->timeout_ms;
    uint64_t least_ns = 13 * KILN_SECOND / self->driver.baudrate;
    return (asked_ms * KILN_MS > least_ns ? asked_ms * KILN_MS : least_ns) + fetch(&self->driver);
}

static void read_some(KilnWriter *out, Uart *self, uint64_t limit, int last) {
    uint64_t patience_ns = self->timeout_ms * KILN_MS, gap_ns = longest_gap_ns(self, last >= 0);
    kiln_safe_point(out->vm);
    for (uint8_t byte; out->size < limit && take(out->vm, self, &byte, patience_ns);) {
        kiln_write(out, &byte, 1);
        if (byte == last)
            return;
        patience_ns = gap_ns;
    }
}

static KilnValue read_bytes(KilnVm *vm, void *object, KilnValue size, int last) {
    uint64_t limit = is_given(size) ? (uint64_t)kiln_to_int(vm, size) : UINT64_MAX;
    KilnWriter out;
    kiln_writer_open(vm, &out);
    read_some(&out, open_uart(vm, object), limit, last);
    return out.size || !limit ? kiln_writer_bytes(&out) : KILN_NONE;
}

static KilnValue uart_read(KilnVm *vm, void *object, const KilnArg *args) {
    return read_bytes(vm, object, args[0].value, -1);
}

static KilnValue uart_readline(KilnVm *vm, void *object, const KilnArg *args) {
    return read_bytes(vm, object, args[0].value, '\n');
}

static KilnValue uart_readinto(KilnVm *vm, void *object, const KilnArg *args) {
    KilnBuffer buffer = args[0].as_buffer;
    uint64_t limit =
        (uint64_t)args[1].as_int < buffer.size ? (uint64_t)args[1].as_int : buffer.size;
    KilnWriter out;
    kiln_writer_open(vm, &out);
    read_some(&out, open_uart(vm, object), limit, -1);
    if (out.size)
        memcpy(buffer.data, out.data, out.size);
    return out.size || !limit ? kiln_unsigned(vm, out.size) : KILN_NONE;
}

static KilnValue uart_any(KilnVm *vm, void *object, const KilnArg *args) {
    Uart *self = open_uart(vm, object);
    fetch(&self->driver);
    return kiln_int(vm, self->arrived - self->taken);
}

static KilnValue uart_dropped(KilnVm *vm, void *object) {
    return kiln_int(vm, ((Uart *)object)->dropped);
}

static KilnValue uart_event(KilnVm *vm, void *object) {
    return kiln_event_value(vm, &((Uart *)object)->queue.event, object);
}

// ---- Writing ------------------------------------------------------------------------------------

static KilnText to_data(KilnVm *vm, KilnValue value) {
    KilnText data;
    if (kiln_is_instance(value, &kiln_str_type)) {
        data.data = kiln_to_text(vm, value, &data.size);
        return data;
    }
    KilnBuffer buffer = kiln_to_buffer(vm, value, false);
    return (KilnText){buffer.data, buffer.size};
}

static KilnValue uart_write(KilnVm *vm, void *object, const KilnArg *args) {
    KilnText data = to_data(vm, args[0].value);
    for (size_t i = 0; i < data.size; i++)
        while (!machine_uart_send(&open_uart(vm, object)->driver, (uint8_t)data.data[i]))
            kiln_safe_point(vm);
    return kiln_unsigned(vm, data.size);
}

static KilnValue uart_txdone(KilnVm *vm, void *object, const KilnArg *args) {
    return kiln_bool(machine_uart_is_idle(&open_uart(vm, object)->driver));
}

static KilnValue uart_flush(KilnVm *vm, void *object, const KilnArg *args) {
    while (uart_txdone(vm, object, NULL) == KILN_FALSE)
        kiln_safe_point(vm);
    return KILN_NONE;
}

// ---- As a stream, for select and asyncio --------------------------------------------------------

enum { STREAM_POLL = 3, POLL_IN = 1, POLL_OUT = 4, POLL_HANG_UP = 16 };

static KilnValue uart_ioctl(KilnVm *vm, void *object, const KilnArg *args) {
    Uart *self = object;
    if (args[0].as_int != STREAM_POLL)
        kiln_raise_errno(vm, EINVAL, NULL);
    if (!self->is_open)
        return kiln_int(vm, POLL_HANG_UP);
    int ready = (self->taken != self->arrived ? POLL_IN : 0) |
                (machine_uart_is_idle(&self->driver) ? POLL_OUT : 0);
    return kiln_int(vm, ready & args[1].as_int);
}

static KilnValue uart_wakeup(KilnVm *vm, void *object) {
    return kiln_event_value(vm, &((Uart *)object)->wakeup, object);
}

static KilnValue uart_read_now(KilnVm *vm, void *object, const KilnArg *args) {
    KilnWriter out;
    kiln_writer_open(vm, &out);
    for (uint8_t byte; out.size < (uint64_t)args[0].as_int && take(vm, object, &byte, 0);)
        kiln_write(&out, &byte, 1);
    return out.size || !args[0].as_int ? kiln_writer_bytes(&out) : KILN_NONE;
}

static KilnValue uart_write_now(KilnVm *vm, void *object, const KilnArg *args) {
    KilnText data = to_data(vm, args[0].value);
    MachineUart *driver = &open_uart(vm, object)->driver;
    size_t sent = 0;
    while (sent < data.size && machine_uart_send(driver, (uint8_t)data.data[sent]))
        sent++;
    return sent || !data.size ? kiln_unsigned(vm, sent) : KILN_NONE;
}

#define SETTINGS                                                                        \
    KILN_OPTIONAL("baudrate"), KILN_OPTIONAL("bits"), KILN_OPTIONAL("parity"),          \
        KILN_OPTIONAL("stop"), KILN_KEYWORDS, KILN_OPTIONAL("tx"), KILN_OPTIONAL("rx"), \
        KILN_OPTIONAL("timeout"), KILN_OPTIONAL("timeout_char"), KILN_OPTIONAL("rxbuf")

// clang-format off
KILN_TYPE(machine_uart_type, "machine.UART", Uart,
    .make_new = KILN_NATIVE(uart_new, KILN_ANY("id"), SETTINGS),
    .print = uart_print,
    .finalize = close_uart,
    .members = KILN_MEMBERS(
        KILN_METHOD("init", uart_init, SETTINGS),
        KILN_METHOD("deinit", uart_deinit),
        KILN_METHOD("any", uart_any),
        KILN_METHOD("read", uart_read, KILN_OPTIONAL("nbytes")),
        KILN_METHOD("readline", uart_readline, KILN_OPTIONAL("size")),
        KILN_METHOD("readinto", uart_readinto, KILN_BUFFER("buf"), KILN_INT_OR("nbytes", -1)),
        KILN_METHOD("write", uart_write, KILN_ANY("buf")),
        KILN_METHOD("flush", uart_flush),
        KILN_METHOD("txdone", uart_txdone),
        KILN_METHOD("ioctl", uart_ioctl, KILN_INT("request"), KILN_INT("arg")),
        KILN_METHOD("_read_now", uart_read_now, KILN_INT("nbytes")),
        KILN_METHOD("_write_now", uart_write_now, KILN_ANY("buf")),
        KILN_PROPERTY("_wakeup", uart_wakeup, NULL),
        KILN_PROPERTY("dropped", uart_dropped, NULL),
        KILN_PROPERTY("event", uart_event, NULL),
        KILN_HIDDEN_FIELD(Uart, next),
        KILN_HIDDEN_FIELD(Uart, storage)));
// clang-format on
