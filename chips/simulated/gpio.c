// The simulated chip's pin driver. Its registers are an array, indexed by the numbers in
// cpu_pins.csv, and a line's level is worked out from them whenever it is read.
#include "simulated.h"

#include <stdatomic.h>

enum { PAD_COUNT = 24 };

// Each register is atomic, so that a thread may drive an input while a VM reads it. Zero is the
// state at power-on.
typedef struct Pad {
    atomic_uchar mode, pull, drive, mux;
    atomic_bool latch;
    atomic_bool kept;     // the level before the last change, which PULL_HOLD keeps
    atomic_uchar outside; // a SimulatedLevel
} Pad;

static Pad pads[PAD_COUNT];

static SimulatedLevel level_of(bool high) {
    return high ? SIMULATED_HIGH : SIMULATED_LOW;
}

// No peripheral is simulated, so nothing inside the chip drives a pin in an ALT mode.
static bool drives_line(const Pad *pad) {
    if (pad->drive == MACHINE_DRIVE_OFF)
        return false;
    return pad->mode == MACHINE_OUT || (pad->mode == MACHINE_OPEN_DRAIN && !pad->latch);
}

SimulatedLevel simulated_level(const MachinePin *pin) {
    const Pad *pad = &pads[pin->number];
    if (drives_line(pad))
        return level_of(pad->latch);
    SimulatedLevel outside = pad->outside;
    if (outside != SIMULATED_FLOATING)
        return outside;
    switch ((MachinePull)pad->pull) {
    case MACHINE_PULL_NONE: return SIMULATED_FLOATING;
    case MACHINE_PULL_DOWN: return SIMULATED_LOW;
    case MACHINE_PULL_HOLD: return level_of(pad->kept);
    default: return SIMULATED_HIGH;
    }
}

static Pad *pad_to_change(const MachinePin *pin) {
    Pad *pad = &pads[pin->number];
    pad->kept = machine_pin_read(pin);
    return pad;
}

void simulated_drive(const MachinePin *pin, SimulatedLevel level) {
    pad_to_change(pin)->outside = (unsigned char)level;
}

static void set_config(Pad *pad, MachinePinConfig config) {
    pad->pull = config.pull;
    pad->drive = config.drive;
    pad->mux = config.mux;
    pad->mode = config.mode;
}

void simulated_reset(void) {
    for (Pad *pad = pads; pad < pads + PAD_COUNT; pad++) {
        set_config(pad, (MachinePinConfig){0});
        pad->latch = false;
        pad->kept = false;
        pad->outside = SIMULATED_FLOATING;
    }
}

MachinePinAbilities machine_pin_abilities(const MachinePin *pin) {
    return (MachinePinAbilities){(1 << MACHINE_MODE_COUNT) - 1, (1 << MACHINE_PULL_COUNT) - 1,
                                 (1 << MACHINE_DRIVE_COUNT) - 1, false};
}

MachinePinConfig machine_pin_config(const MachinePin *pin) {
    const Pad *pad = &pads[pin->number];
    return (MachinePinConfig){pad->mode, pad->pull, pad->drive, pad->mux};
}

void machine_pin_configure(const MachinePin *pin, MachinePinConfig config) {
    set_config(pad_to_change(pin), config);
}

bool machine_pin_read(const MachinePin *pin) {
    return simulated_level(pin) == SIMULATED_HIGH;
}

bool machine_pin_latch(const MachinePin *pin) {
    return pads[pin->number].latch;
}

void machine_pin_write(const MachinePin *pin, bool level) {
    pad_to_change(pin)->latch = level;
}
