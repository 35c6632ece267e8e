// Driving the simulated chip's pins from C while Python uses them.
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#include "simulated.h"

extern const MachinePin *const machine_board_LED, *const machine_board_BUTTON;
extern const MachinePin *const machine_board_DEBUG_DATA;

static KilnVm *open_vm(void) {
    KilnVm *vm = NULL;
    assert_int_equal(kiln_open(&vm, NULL), KILN_OK);
    assert_int_equal(kiln_run(vm, "from machine import Pin"), KILN_OK);
    return vm;
}

static int set_up(void **state) {
    simulated_reset();
    *state = open_vm();
    return 0;
}

static int tear_down(void **state) {
    return kiln_close(*state) == KILN_OK ? 0 : 1;
}

static int64_t evaluate(KilnVm *vm, const char *expression) {
    int64_t result = kiln_to_int(vm, kiln_eval(vm, expression));
    assert_null(kiln_error(vm));
    return result;
}

static void python_reads_what_c_drives(void **state) {
    KilnVm *vm = *state;
    assert_int_equal(kiln_run(vm, "button = Pin('BUTTON', Pin.IN, Pin.PULL_UP)"), KILN_OK);
    assert_int_equal(evaluate(vm, "button()"), 1);
    simulated_drive(machine_board_BUTTON, SIMULATED_LOW);
    assert_int_equal(evaluate(vm, "button()"), 0);
    simulated_drive(machine_board_BUTTON, SIMULATED_FLOATING);
    assert_int_equal(evaluate(vm, "button()"), 1);
}

static void c_sees_what_python_writes(void **state) {
    KilnVm *vm = *state;
    assert_int_equal(simulated_level(machine_board_LED), SIMULATED_FLOATING);
    assert_int_equal(kiln_run(vm, "led = Pin('LED', Pin.OUT, value=1)"), KILN_OK);
    assert_int_equal(simulated_level(machine_board_LED), SIMULATED_HIGH);
    assert_int_equal(kiln_run(vm, "led.toggle()"), KILN_OK);
    assert_int_equal(simulated_level(machine_board_LED), SIMULATED_LOW);
}

static void vms_share_the_pins_and_their_state(void **state) {
    KilnVm *other = open_vm();
    assert_ptr_equal(kiln_eval(other, "Pin('LED', Pin.OUT, value=1)"), machine_board_LED);
    assert_int_equal(kiln_close(other), KILN_OK);
    assert_ptr_equal(kiln_eval(*state, "Pin.board.LED"), machine_board_LED);
    assert_int_equal(evaluate(*state, "Pin('LED').value()"), 1);
}

static void c_can_hand_python_a_hidden_pin(void **state) {
    KilnVm *vm = *state;
    assert_null(kiln_eval(vm, "Pin('DEBUG_DATA')"));
    assert_true(kiln_is_instance(kiln_error(vm), &kiln_value_error));
    kiln_clear_error(vm);

    KilnValue args[] = {kiln_value(machine_board_DEBUG_DATA), kiln_int(vm, MACHINE_OUT)};
    assert_ptr_equal(kiln_call(vm, kiln_value(&machine_pin_type), 2, args), args[0]);
    assert_int_equal(simulated_level(machine_board_DEBUG_DATA), SIMULATED_LOW);
}

static void pins_keep_no_heap(void **state) {
    KilnVm *vm = *state;
    assert_int_equal(kiln_run(vm, "pins = [None] * 16\n"
                                  "def fill():\n"
                                  "    for n in range(16):\n"
                                  "        pins[n] = Pin(n, Pin.OUT)\n"),
                     KILN_OK);
    // The first call grows the VM's stack.
    assert_int_equal(kiln_run(vm, "fill()\npins[:] = [None] * 16"), KILN_OK);
    KilnValue fill = kiln_eval(vm, "fill");
    kiln_collect(vm);
    size_t before = kiln_heap_used(vm);
    size_t mark = kiln_arena_save(vm);
    assert_non_null(kiln_call(vm, fill, 0, NULL));
    kiln_arena_restore(vm, mark);
    kiln_collect(vm);
    assert_int_equal(kiln_heap_used(vm), before);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(python_reads_what_c_drives, set_up, tear_down),
        cmocka_unit_test_setup_teardown(c_sees_what_python_writes, set_up, tear_down),
        cmocka_unit_test_setup_teardown(vms_share_the_pins_and_their_state, set_up, tear_down),
        cmocka_unit_test_setup_teardown(c_can_hand_python_a_hidden_pin, set_up, tear_down),
        cmocka_unit_test_setup_teardown(pins_keep_no_heap, set_up, tear_down),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
