// machine.SoftSPI: an SPI controller on any three pins.
#include <string.h>

#include "bus.h"

enum { MSB, LSB };

typedef struct Spi {
    KilnObject base;
    const MachinePin *sck, *mosi, *miso; // either of the last two may be NULL
    uint32_t baudrate;
    bool polarity, phase, lowest_first;
} Spi;

// With phase 0 a bit is read at the clock's first edge, and with phase 1 at its second.
static bool exchange_bit(const Spi *self, const Transfer *transfer, bool sent) {
    if (self->phase)
        machine_pin_write(self->sck, !self->polarity);
    if (self->mosi)
        machine_pin_write(self->mosi, sent);
    machine_wait_half_period(transfer);
    bool received = self->miso && machine_pin_read(self->miso);
    machine_pin_write(self->sck, self->polarity == self->phase);
    machine_wait_half_period(transfer);
    if (!self->phase)
        machine_pin_write(self->sck, self->polarity);
    return received;
}

// `to` may be NULL, or the same as `from`.
static KilnValue exchange(KilnVm *vm, const Spi *self, KilnBuffer from, uint8_t *to) {
    if (to && !self->miso)
        kiln_raise(vm, &kiln_value_error, "this bus has no miso pin to read from");
    Transfer transfer;
    machine_begin_transfer(vm, &transfer, self->baudrate);
    for (size_t i = 0; i < from.size; i++) {
        unsigned sent = ((const uint8_t *)from.data)[i], received = 0;
        for (unsigned turn = 0; turn < 8; turn++) {
            unsigned bit = self->lowest_first ? turn : 7 - turn;
            received |= (unsigned)exchange_bit(self, &transfer, sent >> bit & 1) << bit;
        }
        if (to)
            to[i] = (uint8_t)received;
    }
    machine_end_transfer(&transfer);
    machine_check_driver(vm, self->sck);
    return KILN_NONE;
}

static KilnValue spi_write(KilnVm *vm, void *object, const KilnArg *args) {
    return exchange(vm, object, args[0].as_buffer, NULL);
}

static KilnValue read_into(KilnVm *vm, const Spi *self, KilnBuffer buffer, int64_t filler) {
    if (buffer.size)
        memset(buffer.data, (uint8_t)filler, buffer.size);
    return exchange(vm, self, buffer, buffer.data);
}

static KilnValue spi_readinto(KilnVm *vm, void *object, const KilnArg *args) {
    return read_into(vm, object, args[0].as_buffer, args[1].as_int);
}

static KilnValue spi_read(KilnVm *vm, void *object, const KilnArg *args) {
    KilnBuffer buffer = machine_new_buffer(vm, args[0].as_int);
    read_into(vm, object, buffer, args[1].as_int);
    return kiln_bytes(vm, buffer.data, buffer.size);
}

static KilnValue spi_write_readinto(KilnVm *vm, void *object, const KilnArg *args) {
    if (args[0].as_buffer.size != args[1].as_buffer.size)
        kiln_raise(vm, &kiln_value_error, "buffers must be the same length");
    return exchange(vm, object, args[0].as_buffer, args[1].as_buffer.data);
}

enum { BAUDRATE, POLARITY, PHASE, BITS, FIRSTBIT, SCK, MOSI, MISO };

static bool choose(KilnVm *vm, const KilnArg *arg, const char *name, bool kept) {
    int64_t choice = arg->value ? kiln_to_int(vm, arg->value) : kept;
    if (choice != 0 && choice != 1)
        kiln_raise(vm, &kiln_value_error, "%s must be 0 or 1, not %R", name, arg->value);
    return choice;
}

static KilnValue spi_init(KilnVm *vm, void *object, const KilnArg *args) {
    Spi *self = object, wanted = *self;
    if (args[BITS].as_int != 8)
        kiln_raise(vm, &kiln_value_error, "bits must be 8");
    if (!is_given(args[SCK].value) && !self->sck)
        kiln_raise(vm, &kiln_value_error, "SoftSPI needs sck, and mosi or miso or both");
    if (args[BAUDRATE].value)
        wanted.baudrate = machine_to_rate(vm, args[BAUDRATE].value, "baudrate");
    wanted.polarity = choose(vm, &args[POLARITY], "polarity", self->polarity);
    wanted.phase = choose(vm, &args[PHASE], "phase", self->phase);
    wanted.lowest_first = choose(vm, &args[FIRSTBIT], "firstbit", self->lowest_first);
    KilnValue sck = is_given(args[SCK].value) ? args[SCK].value : kiln_value(self->sck);
    wanted.sck = machine_take_pin(vm, sck, MACHINE_OUT, wanted.polarity);
    if (is_given(args[MOSI].value))
        wanted.mosi = machine_take_pin(vm, args[MOSI].value, MACHINE_OUT, false);
    if (is_given(args[MISO].value))
        wanted.miso = machine_take_pin(vm, args[MISO].value, MACHINE_IN, false);
    wanted.base = self->base; // the collector may have been at it
    *self = wanted;
    return KILN_NONE;
}

static KilnValue spi_new(KilnVm *vm, void *object, const KilnArg *args) {
    ((Spi *)object)->baudrate = 500000;
    spi_init(vm, object, args);
    return object;
}

// It holds no hardware, and the pins stay as they are.
static KilnValue spi_deinit(KilnVm *vm, void *object, const KilnArg *args) {
    return KILN_NONE;
}

static void spi_print(KilnVm *vm, void *object, KilnWriter *out, KilnPrint kind) {
    const Spi *self = object;
    kiln_write_format(out, "SoftSPI(baudrate=%u, polarity=%d, phase=%d, sck=%s)",
                      (unsigned)self->baudrate, self->polarity, self->phase, self->sck->name);
}

#define SETTINGS                                                                                 \
    KILN_OPTIONAL("baudrate"), KILN_KEYWORDS, KILN_OPTIONAL("polarity"), KILN_OPTIONAL("phase"), \
        KILN_INT_OR("bits", 8), KILN_OPTIONAL("firstbit"), KILN_OPTIONAL("sck"),                 \
        KILN_OPTIONAL("mosi"), KILN_OPTIONAL("miso")

// clang-format off
KILN_TYPE(machine_spi_type, "machine.SoftSPI", Spi,
    .make_new = KILN_NATIVE(spi_new, SETTINGS),
    .print = spi_print,
    .members = KILN_MEMBERS(
        KILN_METHOD("init", spi_init, SETTINGS),
        KILN_METHOD("deinit", spi_deinit),
        KILN_METHOD("read", spi_read, KILN_INT("nbytes"), KILN_INT_OR("write", 0)),
        KILN_METHOD("readinto", spi_readinto, KILN_BUFFER("buf"), KILN_INT_OR("write", 0)),
        KILN_METHOD("write", spi_write, KILN_BYTES("buf")),
        KILN_METHOD("write_readinto", spi_write_readinto, KILN_BYTES("write_buf"),
                    KILN_BUFFER("read_buf")),
        KILN_CONSTANT("MSB", MSB),
        KILN_CONSTANT("LSB", LSB)));
// clang-format on
