// The pins: seven ports, each an Arm PL061 with more registers for its pads.
//
// A port keeps no value for an input, and reads an output back as it was written. So the latches
// are in RAM, an open-drain 1 is an input, and a pin that drives its line reports its own edges.
#include "lm3s6965.h"

typedef volatile struct Port {
    uint32_t data[256]; // the index masks the bits that are read or written
    uint32_t dir, is, ibe, iev, im, ris, mis, icr, afsel;
    uint32_t reserved[55];
    uint32_t drive[3]; // 2, 4 and 8 mA: setting a bit in one clears it in the others
    uint32_t odr, pur, pdr, slr, den;
} Port;

enum { PORT_COUNT = 7 };

static const uint8_t interrupts[PORT_COUNT] = {0, 1, 2, 3, 4, 30, 31};
static uint8_t latches[PORT_COUNT], watched[PORT_COUNT];

static Port *port_of(unsigned number) {
    unsigned index = number / 8;
    return (Port *)register_at((index < 4 ? 0x40004000 : 0x40020000) + index * 0x1000);
}

static uint32_t bit_of(unsigned number) {
    return 1U << number % 8;
}

static void set_flag(uint8_t *flags, unsigned number, bool on) {
    flags[number / 8] = (uint8_t)((flags[number / 8] & ~bit_of(number)) | on << number % 8);
}

void lm3s_select_peripheral(unsigned number) {
    Port *port = port_of(number);
    uint32_t bit = bit_of(number);
    unsigned state = machine_mask_interrupts();
    port->pur |= bit;
    port->afsel |= bit;
    port->den |= bit;
    machine_restore_interrupts(state);
}

// ---- Levels -------------------------------------------------------------------------------------

// A pad is off after reset, and reads as 0. Once it is on, its level takes two cycles to come in,
// which reading the register back gives it.
bool machine_pin_read(const MachinePin *pin) {
    Port *port = port_of(pin->number);
    uint32_t bit = bit_of(pin->number);
    if (!(port->den & bit)) {
        unsigned state = machine_mask_interrupts();
        port->den |= bit;
        (void)port->den;
        machine_restore_interrupts(state);
    }
    return port->data[bit];
}

bool machine_pin_latch(const MachinePin *pin) {
    return latches[pin->number / 8] & bit_of(pin->number);
}

// Drives the line or lets go of it, as the mode and the latch ask, and leaves the pad enabled.
// Interrupts are masked.
static void apply(const MachinePin *pin, MachineMode mode) {
    Port *port = port_of(pin->number);
    uint32_t bit = bit_of(pin->number);
    bool before = machine_pin_read(pin), level = machine_pin_latch(pin);
    bool drives = mode == MACHINE_OUT || (mode == MACHINE_OPEN_DRAIN && !level);
    bool is_watched = watched[pin->number / 8] & bit;
    if (port->dir & bit)
        port->icr = bit;
    set_bits(&port->im, bit, is_watched && !drives);
    // Only an output takes a value, so the pad is off until a new one has its own.
    if (drives && !(port->dir & bit))
        port->den &= ~bit;
    set_bits(&port->dir, bit, drives);
    if (!drives)
        return;
    port->data[bit] = level ? bit : 0;
    port->den |= bit;
    if (is_watched && level != before)
        machine_pin_report_edge(pin->number, level ? MACHINE_RISING : MACHINE_FALLING);
}

static MachineMode mode_of(const MachinePin *pin) {
    Port *port = port_of(pin->number);
    uint32_t bit = bit_of(pin->number);
    if (port->afsel & bit)
        return port->odr & bit ? MACHINE_ALT_OPEN_DRAIN : MACHINE_ALT;
    return port->odr & bit ? MACHINE_OPEN_DRAIN : port->dir & bit ? MACHINE_OUT : MACHINE_IN;
}

void machine_pin_write(const MachinePin *pin, bool level) {
    unsigned state = machine_mask_interrupts();
    set_flag(latches, pin->number, level);
    apply(pin, mode_of(pin));
    machine_restore_interrupts(state);
}

// ---- Settings -----------------------------------------------------------------------------------

MachinePinAbilities machine_pin_abilities(const MachinePin *pin) {
    return (MachinePinAbilities){
        .modes = (1 << (pin->alternate_count ? MACHINE_MODE_COUNT : MACHINE_ALT)) - 1,
        .pulls = 1 << MACHINE_PULL_NONE | 1 << MACHINE_PULL_UP | 1 << MACHINE_PULL_DOWN,
        .drives = 1 << MACHINE_DRIVE_0 | 1 << MACHINE_DRIVE_1 | 1 << MACHINE_DRIVE_2,
        .interrupts = true};
}

MachinePinConfig machine_pin_config(const MachinePin *pin) {
    Port *port = port_of(pin->number);
    uint32_t bit = bit_of(pin->number);
    MachinePinConfig config = {.mode = mode_of(pin), .mux = 1};
    if ((port->pur | port->pdr) & bit)
        config.pull = port->pur & bit ? MACHINE_PULL_UP : MACHINE_PULL_DOWN;
    while (config.drive < MACHINE_DRIVE_2 && !(port->drive[config.drive] & bit))
        config.drive++;
    return config;
}

void machine_pin_configure(const MachinePin *pin, MachinePinConfig config) {
    Port *port = port_of(pin->number);
    uint32_t bit = bit_of(pin->number);
    unsigned state = machine_mask_interrupts();
    port->drive[config.drive] |= bit;
    set_bits(&port->pur, bit, config.pull == MACHINE_PULL_UP);
    set_bits(&port->pdr, bit, config.pull == MACHINE_PULL_DOWN);
    set_bits(&port->odr, bit,
             config.mode == MACHINE_OPEN_DRAIN || config.mode == MACHINE_ALT_OPEN_DRAIN);
    apply(pin, config.mode);
    set_bits(&port->afsel, bit, config.mode >= MACHINE_ALT);
    machine_restore_interrupts(state);
}

// ---- Edges --------------------------------------------------------------------------------------

static void on_interrupt(int interrupt) {
    unsigned first = 8 * (unsigned)(interrupt < 30 ? interrupt : interrupt - 25);
    Port *port = port_of(first);
    uint32_t pending = port->mis;
    port->icr = pending;
    uint32_t rose = (port->ibe & port->data[0xFF]) | (~port->ibe & port->iev);
    for (unsigned i = 0; i < 8; i++)
        if (pending >> i & 1)
            machine_pin_report_edge(first + i, rose >> i & 1 ? MACHINE_RISING : MACHINE_FALLING);
}

void machine_pin_watch(const MachinePin *pin, unsigned edges) {
    Port *port = port_of(pin->number);
    uint32_t bit = bit_of(pin->number);
    unsigned state = machine_mask_interrupts();
    set_flag(watched, pin->number, edges);
    set_bits(&port->ibe, bit, edges == MACHINE_BOTH_EDGES);
    set_bits(&port->iev, bit, edges == MACHINE_RISING);
    machine_pin_read(pin); // which enables the pad, and may make an edge
    port->icr = bit;
    set_bits(&port->im, bit, edges && !(port->dir & bit));
    cpu_attach(interrupts[pin->number / 8], on_interrupt);
    machine_restore_interrupts(state);
}
