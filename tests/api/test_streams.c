// What `io` needs of the VM: bytes and descriptors of the console, and finalizers for types in C.
#include "support.h"

#include <kiln/console.h>

static size_t exact_bytes;

// The port of a PC has no need of this, and leaves it out.
int kiln_port_write_bytes(KilnStream stream, const void *data, size_t size) {
    exact_bytes += size;
    return 0;
}

static void output_goes_to_a_descriptor_unless_the_host_takes_it(void **state) {
    assert_int_equal(kiln_output_descriptor(*state, KILN_STDERR),
                     kiln_port_descriptor(KILN_STDERR));
    kiln_output_bytes(*state, KILN_STDOUT, "abc", 3);
    assert_int_equal(exact_bytes, 3);
    Output output = {0};
    KilnConfig config = {.write = collect_output, .context = &output};
    KilnVm *vm;
    assert_int_equal(kiln_open(&vm, &config), KILN_OK);
    assert_int_equal(kiln_output_descriptor(vm, KILN_STDERR), -1);
    kiln_output_bytes(vm, KILN_STDOUT, "\xfe\n", 2);
    assert_string_equal(failure(vm, "print('a\\udcff')"), "");
    assert_string_equal(output.streams[KILN_STDOUT], "\xfe\na\xff\n");
    assert_non_null(strstr(failure(vm, "print('\\ud800')"), "UnicodeEncodeError"));
    assert_int_equal(kiln_close(vm), KILN_OK);
}

static KilnValue clear_log(KilnVm *vm, void *object, const KilnArg *args) {
    return kiln_call_method(vm, kiln_get_attr(vm, kiln_value(object), "log"), "clear", 0, NULL);
}

static KILN_TYPE(mortal_type, "Mortal", KilnObject, KILN_TAKES_ATTRIBUTES,
                 .members = KILN_MEMBERS(KILN_METHOD("__del__", clear_log)));

static void make_mortal(KilnVm *vm, void *log) {
    size_t mark = kiln_arena_save(vm);
    void *mortal = kiln_new(vm, &mortal_type);
    kiln_set_attr(vm, kiln_value(mortal), "log", log);
    kiln_watch(vm, mortal);
    kiln_arena_restore(vm, mark);
}

static void a_watched_instance_has_its_del_called(void **state) {
    KilnVm *vm = *state;
    KilnValue log = kiln_eval(vm, "[1]");
    assert_int_equal(kiln_protect(vm, make_mortal, (void *)log), KILN_OK);
    kiln_collect(vm);
    assert_int_equal(kiln_length(vm, log), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_A_VM(output_goes_to_a_descriptor_unless_the_host_takes_it),
        IN_A_VM(a_watched_instance_has_its_del_called),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
