// Pin over a chip of this file's own, which has few settings and records what it is told.
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <string.h>

#include <cmocka.h>

#include "chip_driver.h"
#include "pin_driver.h"

static const MachinePin only_pin = {
    .base = KILN_STATIC(machine_pin_type), .rom = &only_pin, .name = "PA5", .number = 5};
const KilnMember machine_names_on_board[] = {KILN_END};
const KilnMember machine_names_on_cpu[] = {KILN_OBJECT("PA5", &only_pin), KILN_END};
const MachinePin *const machine_numbered_pins[] = {&only_pin, NULL};

static struct {
    MachinePinConfig config;
    bool latch;
    char log[8]; // a letter for each change: `c` to the configuration, `w` to the latch
} chip;

MachinePinAbilities machine_pin_abilities(const MachinePin *pin) {
    return (MachinePinAbilities){.modes = 1 << MACHINE_IN | 1 << MACHINE_OUT | 1 << MACHINE_ALT,
                                 .pulls = 1 << MACHINE_PULL_NONE | 1 << MACHINE_PULL_UP,
                                 .drives = 1 << MACHINE_DRIVE_0};
}

MachinePinConfig machine_pin_config(const MachinePin *pin) {
    return chip.config;
}

void machine_pin_configure(const MachinePin *pin, MachinePinConfig config) {
    chip.config = config;
    chip.log[strlen(chip.log)] = 'c';
}

// Like some real chips, this one cannot sense a line that it drives.
bool machine_pin_read(const MachinePin *pin) {
    return false;
}

bool machine_pin_latch(const MachinePin *pin) {
    return chip.latch;
}

void machine_pin_write(const MachinePin *pin, bool level) {
    chip.latch = level;
    chip.log[strlen(chip.log)] = 'w';
}

void machine_pin_watch(const MachinePin *pin, unsigned edges) {
    fail_msg("this chip has no interrupts");
}

uint32_t machine_frequency(void) {
    return 0;
}

void machine_reset(void) {
}

bool machine_map_memory(uintptr_t *address) {
    return false;
}

static int set_up(void **state) {
    memset(&chip, 0, sizeof chip);
    KilnVm *vm = NULL;
    assert_int_equal(kiln_open(&vm, NULL), KILN_OK);
    *state = vm;
    assert_int_equal(kiln_run(vm, "from machine import Pin"), KILN_OK);
    return 0;
}

static int tear_down(void **state) {
    return kiln_close(*state) == KILN_OK ? 0 : 1;
}

static void a_missing_setting_is_named_and_changes_nothing(void **state) {
    static const char *const cases[][2] = {
        {"Pin(5, Pin.OPEN_DRAIN, value=1)",
         "ValueError: Pin(PA5) has no mode=OPEN_DRAIN on this chip"},
        {"Pin(5, Pin.OUT, Pin.PULL_UP_47K)",
         "ValueError: Pin(PA5) has no pull=PULL_UP_47K on this chip"},
        {"Pin(5).drive(Pin.POWER_6)", "ValueError: Pin(PA5) has no drive=DRIVE_6 on this chip"},
        {"Pin(5, Pin.ALT, value=1)",
         "ValueError: Pin(PA5) needs an alt= for the mode ALT: see its af_list()"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        assert_int_equal(kiln_run(*state, cases[i][0]), KILN_ERROR);
        assert_string_equal(kiln_error_text(*state), cases[i][1]);
    }
    assert_string_equal(chip.log, "");
}

static void naming_a_pin_leaves_the_hardware_alone(void **state) {
    assert_int_equal(kiln_run(*state, "Pin('PA5').init()"), KILN_OK);
    assert_string_equal(chip.log, "");
}

static void a_new_output_gets_its_value_first(void **state) {
    KilnVm *vm = *state;
    assert_int_equal(kiln_to_int(vm, kiln_eval(vm, "Pin(5, Pin.OUT, value=1).value()")), 1);
    assert_string_equal(chip.log, "wc");
}

static void an_output_lets_go_before_its_value_changes(void **state) {
    assert_int_equal(kiln_run(*state, "Pin(5, Pin.OUT).init(Pin.IN, value=1)"), KILN_OK);
    assert_string_equal(chip.log, "ccw");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(a_missing_setting_is_named_and_changes_nothing, set_up,
                                        tear_down),
        cmocka_unit_test_setup_teardown(naming_a_pin_leaves_the_hardware_alone, set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_new_output_gets_its_value_first, set_up, tear_down),
        cmocka_unit_test_setup_teardown(an_output_lets_go_before_its_value_changes, set_up,
                                        tear_down),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
