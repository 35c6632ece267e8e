// The FPGA's two LEDs, which are pins 0 and 1, and its two buttons. None has a setting to change.
#include "cortex_m.h"

#define LEDS REGISTER(0x40028000)
#define BUTTONS REGISTER(0x40028008)

enum { LED_COUNT = 2 };

static bool is_led(const MachinePin *pin) {
    return pin->number < LED_COUNT;
}

// What has been written to the buttons, to no effect.
static uint32_t button_latches;

static volatile uint32_t *latches_of(const MachinePin *pin) {
    return is_led(pin) ? &LEDS : &button_latches;
}

MachinePinConfig machine_pin_config(const MachinePin *pin) {
    return (MachinePinConfig){.mode = is_led(pin) ? MACHINE_OUT : MACHINE_IN};
}

MachinePinAbilities machine_pin_abilities(const MachinePin *pin) {
    return (MachinePinAbilities){.modes = 1 << machine_pin_config(pin).mode,
                                 .pulls = 1 << MACHINE_PULL_NONE,
                                 .drives = 1 << MACHINE_DRIVE_0};
}

void machine_pin_configure(const MachinePin *pin, MachinePinConfig config) {
}

bool machine_pin_read(const MachinePin *pin) {
    return is_led(pin) ? machine_pin_latch(pin) : BUTTONS >> (pin->number - LED_COUNT) & 1;
}

bool machine_pin_latch(const MachinePin *pin) {
    return *latches_of(pin) >> pin->number & 1;
}

void machine_pin_write(const MachinePin *pin, bool level) {
    unsigned state = machine_mask_interrupts();
    set_bits(latches_of(pin), 1U << pin->number, level);
    machine_restore_interrupts(state);
}

void machine_pin_watch(const MachinePin *pin, unsigned edges) {
}
