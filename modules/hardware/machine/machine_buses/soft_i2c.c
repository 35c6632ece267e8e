// machine.SoftI2C: an I2C controller on any two pins. Between steps it holds the clock low.
#include <errno.h>

#include "bus.h"

typedef struct I2c {
    KilnObject base;
    const MachinePin *scl, *sda;
    uint32_t hertz, timeout_us;
} I2c;

typedef struct Bus {
    const I2c *i2c;
    Transfer transfer;
} Bus;

// ---- Bits and bytes -----------------------------------------------------------------------------

static void begin(KilnVm *vm, Bus *bus, const I2c *i2c) {
    bus->i2c = i2c;
    machine_begin_transfer(vm, &bus->transfer, i2c->hertz);
}

static void end(Bus *bus) {
    machine_end_transfer(&bus->transfer);
    machine_check_driver(bus->transfer.vm, bus->i2c->scl);
}

// Sets the data line, and lets the clock rise. A device may hold it low for a while.
static void raise_clock(const Bus *bus, bool data) {
    KilnVm *vm = bus->transfer.vm;
    machine_pin_write(bus->i2c->sda, data);
    machine_wait_half_period(&bus->transfer);
    machine_pin_write(bus->i2c->scl, true);
    for (uint64_t start = kiln_now(vm); !machine_pin_read(bus->i2c->scl);) {
        if (kiln_now(vm) - start > bus->i2c->timeout_us * KILN_US) {
            machine_pin_write(bus->i2c->sda, true);
            kiln_raise_errno(vm, ETIMEDOUT, NULL);
        }
        machine_wait_half_period(&bus->transfer);
    }
    machine_wait_half_period(&bus->transfer);
}

static void start(const Bus *bus) {
    raise_clock(bus, true);
    machine_pin_write(bus->i2c->sda, false);
    machine_wait_half_period(&bus->transfer);
    machine_pin_write(bus->i2c->scl, false);
}

static void stop(const Bus *bus) {
    raise_clock(bus, false);
    machine_pin_write(bus->i2c->sda, true);
    machine_wait_half_period(&bus->transfer);
}

// Eight bits and then the acknowledgement. Sending a 1 leaves the line to the device.
static unsigned exchange(const Bus *bus, unsigned sent) {
    unsigned seen = 0;
    for (int bit = 8; bit >= 0; bit--) {
        raise_clock(bus, sent >> bit & 1);
        seen = seen << 1 | machine_pin_read(bus->i2c->sda);
        machine_pin_write(bus->i2c->scl, false);
    }
    return seen;
}

// Returns how many bytes were acknowledged, and stops at the first that is not.
static size_t send(const Bus *bus, const void *data, size_t size) {
    size_t count = 0;
    while (count < size && !(exchange(bus, ((const uint8_t *)data)[count] * 2U + 1) & 1))
        count++;
    return count;
}

static void fetch(const Bus *bus, KilnBuffer buffer, bool refuses_last) {
    for (size_t i = 0; i < buffer.size; i++)
        ((uint8_t *)buffer.data)[i] =
            (uint8_t)(exchange(bus, 0x1FE | (refuses_last && i + 1 == buffer.size)) >> 1);
}

static bool call_device(const Bus *bus, int64_t address, bool reads) {
    if (address < 0 || address > 0x7F)
        kiln_raise(bus->transfer.vm, &kiln_value_error, "an I2C address is from 0 to 127, not %lld",
                   (long long)address);
    start(bus);
    return send(bus, &(uint8_t){(uint8_t)(address << 1 | reads)}, 1);
}

static void require(const Bus *bus, bool was_acknowledged, int error) {
    if (!was_acknowledged) {
        stop(bus);
        kiln_raise_errno(bus->transfer.vm, error, NULL);
    }
}

static void finish(Bus *bus, bool stops) {
    if (stops)
        stop(bus);
    end(bus);
}

// ---- Whole transfers ----------------------------------------------------------------------------

static KilnValue i2c_scan(KilnVm *vm, void *object, const KilnArg *args) {
    KilnValue found = kiln_list(vm, 0, NULL);
    Bus bus;
    begin(vm, &bus, object);
    for (int address = 0x08; address < 0x78; address++) {
        bool answered = call_device(&bus, address, false);
        stop(&bus);
        if (answered)
            kiln_append(vm, found, kiln_int(vm, address));
    }
    end(&bus);
    return found;
}

static void read_from(Bus *bus, int64_t address, KilnBuffer buffer, bool stops) {
    require(bus, call_device(bus, address, true), ENODEV);
    fetch(bus, buffer, true);
    finish(bus, stops);
}

static KilnValue i2c_readfrom_into(KilnVm *vm, void *object, const KilnArg *args) {
    Bus bus;
    begin(vm, &bus, object);
    read_from(&bus, args[0].as_int, args[1].as_buffer, args[2].as_bool);
    return KILN_NONE;
}

static KilnValue i2c_readfrom(KilnVm *vm, void *object, const KilnArg *args) {
    KilnBuffer buffer = machine_new_buffer(vm, args[1].as_int);
    i2c_readfrom_into(vm, object, (KilnArg[]){args[0], {.as_buffer = buffer}, args[2]});
    return kiln_bytes(vm, buffer.data, buffer.size);
}

static KilnValue write_to(KilnVm *vm, const I2c *self, const KilnArg *args, KilnValues pieces) {
    for (size_t i = 0; i < pieces.count; i++)
        kiln_to_buffer(vm, pieces.items[i], false); // so that a mistake sends nothing
    Bus bus;
    begin(vm, &bus, self);
    require(&bus, call_device(&bus, args[0].as_int, false), ENODEV);
    size_t offered = 0, taken = 0;
    for (size_t i = 0; i < pieces.count && taken == offered; i++) {
        KilnBuffer piece = kiln_to_buffer(vm, pieces.items[i], false);
        offered += piece.size;
        taken += send(&bus, piece.data, piece.size);
    }
    finish(&bus, args[2].as_bool);
    return kiln_unsigned(vm, taken);
}

static KilnValue i2c_writeto(KilnVm *vm, void *object, const KilnArg *args) {
    return write_to(vm, object, args, (KilnValues){&args[1].value, 1});
}

static KilnValue i2c_writevto(KilnVm *vm, void *object, const KilnArg *args) {
    return write_to(vm, object, args, kiln_to_values(vm, args[1].value));
}

// ---- A device's memory --------------------------------------------------------------------------

enum { ADDRESS, PLACE, DATA, PLACE_BITS };

static void point_at(KilnVm *vm, Bus *bus, const I2c *self, const KilnArg *args) {
    int64_t bits = args[PLACE_BITS].as_int;
    uint8_t place[4];
    if (bits < 8 || bits > 32 || bits % 8 ||
        !kiln_int_to_bytes(vm, kiln_int(vm, args[PLACE].as_int), place, (size_t)bits / 8, false,
                           false))
        kiln_raise(vm, &kiln_value_error, "addrsize must be 8, 16, 24 or 32, and hold memaddr");
    begin(vm, bus, self);
    require(bus, call_device(bus, args[ADDRESS].as_int, false), ENODEV);
    require(bus, send(bus, place, (size_t)bits / 8) == (size_t)bits / 8, EIO);
}

static KilnValue i2c_readfrom_mem_into(KilnVm *vm, void *object, const KilnArg *args) {
    Bus bus;
    point_at(vm, &bus, object, args);
    read_from(&bus, args[ADDRESS].as_int, args[DATA].as_buffer, true);
    return KILN_NONE;
}

static KilnValue i2c_readfrom_mem(KilnVm *vm, void *object, const KilnArg *args) {
    KilnBuffer buffer = machine_new_buffer(vm, args[DATA].as_int);
    i2c_readfrom_mem_into(vm, object,
                          (KilnArg[]){args[0], args[1], {.as_buffer = buffer}, args[3]});
    return kiln_bytes(vm, buffer.data, buffer.size);
}

static KilnValue i2c_writeto_mem(KilnVm *vm, void *object, const KilnArg *args) {
    KilnBuffer data = args[DATA].as_buffer;
    Bus bus;
    point_at(vm, &bus, object, args);
    require(&bus, send(&bus, data.data, data.size) == data.size, EIO);
    finish(&bus, true);
    return KILN_NONE;
}

// ---- Single steps -------------------------------------------------------------------------------

static KilnValue i2c_start(KilnVm *vm, void *object, const KilnArg *args) {
    Bus bus;
    begin(vm, &bus, object);
    start(&bus);
    end(&bus);
    return KILN_NONE;
}

static KilnValue i2c_stop(KilnVm *vm, void *object, const KilnArg *args) {
    Bus bus;
    begin(vm, &bus, object);
    finish(&bus, true);
    return KILN_NONE;
}

static KilnValue i2c_readinto(KilnVm *vm, void *object, const KilnArg *args) {
    Bus bus;
    begin(vm, &bus, object);
    fetch(&bus, args[0].as_buffer, args[1].as_bool);
    end(&bus);
    return KILN_NONE;
}

static KilnValue i2c_write(KilnVm *vm, void *object, const KilnArg *args) {
    Bus bus;
    begin(vm, &bus, object);
    size_t taken = send(&bus, args[0].as_buffer.data, args[0].as_buffer.size);
    end(&bus);
    return kiln_unsigned(vm, taken);
}

// ---- The class ----------------------------------------------------------------------------------

static KilnValue i2c_init(KilnVm *vm, void *object, const KilnArg *args) {
    I2c *self = object;
    self->hertz = args[2].value ? machine_to_rate(vm, args[2].value, "freq") : 400000;
    self->timeout_us = args[3].value ? machine_to_rate(vm, args[3].value, "timeout") : 50000;
    self->scl = machine_take_pin(vm, args[0].value, MACHINE_OPEN_DRAIN, true);
    self->sda = machine_take_pin(vm, args[1].value, MACHINE_OPEN_DRAIN, true);
    return KILN_NONE;
}

static KilnValue i2c_new(KilnVm *vm, void *object, const KilnArg *args) {
    i2c_init(vm, object, args);
    return object;
}

static void i2c_print(KilnVm *vm, void *object, KilnWriter *out, KilnPrint kind) {
    const I2c *self = object;
    kiln_write_format(out, "SoftI2C(scl=%s, sda=%s, freq=%u)", self->scl->name, self->sda->name,
                      (unsigned)self->hertz);
}

#define SETTINGS                                                               \
    MACHINE_PIN_PARAMETER("scl"), MACHINE_PIN_PARAMETER("sda"), KILN_KEYWORDS, \
        KILN_OPTIONAL("freq"), KILN_OPTIONAL("timeout")
#define OF_DEVICE(data) KILN_INT("addr"), data, KILN_BOOL_OR("stop", true)
#define OF_MEMORY(data) \
    KILN_INT("addr"), KILN_INT("memaddr"), data, KILN_KEYWORDS, KILN_INT_OR("addrsize", 8)

// clang-format off
KILN_TYPE(machine_i2c_type, "machine.SoftI2C", I2c,
    .make_new = KILN_NATIVE(i2c_new, SETTINGS),
    .print = i2c_print,
    .members = KILN_MEMBERS(
        KILN_METHOD("init", i2c_init, SETTINGS),
        KILN_TYPED("list[int]", KILN_METHOD("scan", i2c_scan)),
        KILN_METHOD("readfrom", i2c_readfrom, OF_DEVICE(KILN_INT("nbytes"))),
        KILN_METHOD("readfrom_into", i2c_readfrom_into, OF_DEVICE(KILN_BUFFER("buf"))),
        KILN_METHOD("writeto", i2c_writeto, OF_DEVICE(KILN_ANY("buf"))),
        KILN_METHOD("writevto", i2c_writevto, OF_DEVICE(KILN_ANY("vector"))),
        KILN_METHOD("readfrom_mem", i2c_readfrom_mem, OF_MEMORY(KILN_INT("nbytes"))),
        KILN_METHOD("readfrom_mem_into", i2c_readfrom_mem_into, OF_MEMORY(KILN_BUFFER("buf"))),
        KILN_METHOD("writeto_mem", i2c_writeto_mem, OF_MEMORY(KILN_BYTES("buf"))),
        KILN_METHOD("start", i2c_start),
        KILN_METHOD("stop", i2c_stop),
        KILN_METHOD("readinto", i2c_readinto, KILN_BUFFER("buf"), KILN_BOOL_OR("nack", true)),
        KILN_METHOD("write", i2c_write, KILN_BYTES("buf"))));
// clang-format on
