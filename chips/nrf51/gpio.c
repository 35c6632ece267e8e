// The pins, each with one register for its settings. Edges would need the GPIOTE block, for which
// there is no driver.
#include "nrf51.h"

// The field DRIVE. In open drain, a 1 is disconnected.
enum { CNF_HIGH_DRIVE = 3 << 8, CNF_OPEN_DRAIN = 6 << 8, CNF_HIGH_LOW = 1 << 8 };

MachinePinAbilities machine_pin_abilities(const MachinePin *pin) {
    return (MachinePinAbilities){
        .modes = 1 << MACHINE_IN | 1 << MACHINE_OUT | 1 << MACHINE_OPEN_DRAIN,
        .pulls = 1 << MACHINE_PULL_NONE | 1 << MACHINE_PULL_UP | 1 << MACHINE_PULL_DOWN,
        .drives = 1 << MACHINE_DRIVE_0 | 1 << MACHINE_DRIVE_1};
}

MachinePinConfig machine_pin_config(const MachinePin *pin) {
    uint32_t bits = GPIO_PIN_CNF[pin->number];
    MachinePinConfig config = {.drive = bits & CNF_HIGH_LOW ? MACHINE_DRIVE_1 : MACHINE_DRIVE_0};
    if (bits & CNF_OUTPUT)
        config.mode = (bits & CNF_OPEN_DRAIN) == CNF_OPEN_DRAIN ? MACHINE_OPEN_DRAIN : MACHINE_OUT;
    if (bits & CNF_PULL_UP)
        config.pull = (bits & CNF_PULL_UP) == CNF_PULL_UP ? MACHINE_PULL_UP : MACHINE_PULL_DOWN;
    return config;
}

void machine_pin_configure(const MachinePin *pin, MachinePinConfig config) {
    GPIO_PIN_CNF[pin->number] = (config.mode == MACHINE_IN ? 0 : CNF_OUTPUT) |
                                (config.mode == MACHINE_OPEN_DRAIN ? CNF_OPEN_DRAIN : 0) |
                                (config.pull == MACHINE_PULL_UP ? CNF_PULL_UP : 0) |
                                (config.pull == MACHINE_PULL_DOWN ? CNF_PULL_DOWN : 0) |
                                (config.drive == MACHINE_DRIVE_1 ? CNF_HIGH_DRIVE : 0);
}

// A pin's input buffer is off after reset.
bool machine_pin_read(const MachinePin *pin) {
    GPIO_PIN_CNF[pin->number] &= ~(uint32_t)CNF_DISCONNECT;
    return GPIO_IN >> pin->number & 1;
}

bool machine_pin_latch(const MachinePin *pin) {
    return GPIO_OUT >> pin->number & 1;
}

void machine_pin_write(const MachinePin *pin, bool level) {
    *(level ? &GPIO_OUTSET : &GPIO_OUTCLR) = 1U << pin->number;
}

void machine_pin_watch(const MachinePin *pin, unsigned edges) {
}
