// The reports of heap.h, in a heap that has no room left.
#include "support.h"

#include <kiln/heap.h>

static Output output;
static KilnValue kept;

static void report(KilnVm *vm, void *data) {
    kiln_print_types(vm, 1);
    kiln_print_lines(vm, 1);
    kiln_print_holders(vm, kiln_items(vm, kept).items[0], NULL);
}

static void prepare(KilnVm *vm, void *data) {
    kiln_record_lines(vm, true);
    KilnValue item = kiln_dict(vm);
    kept = kiln_tuple(vm, 1, &item);
    kiln_keep(vm, kept);
}

static void reports_need_no_room(void **state) {
    static char buffer[48 << 10];
    KilnConfig config = {.buffer = buffer,
                         .buffer_size = sizeof buffer,
                         .write = collect_output,
                         .context = &output};
    KilnVm *vm;
    assert_int_equal(kiln_open(&vm, &config), KILN_OK);
    assert_int_equal(kiln_protect(vm, prepare, NULL), KILN_OK);
    RUN(vm, "def fill():\n"
            "    global chain\n"
            "    try:\n"
            "        while True: chain = (chain,)\n"
            "    except MemoryError: pass\n"
            "chain = None");
    KilnValue fill = kiln_eval(vm, "fill");
    for (int i = 0; i < 3; i++)
        assert_non_null(kiln_call(vm, fill, 0, NULL));
    assert_in_range(kiln_heap_free(vm), 0, 1000);
    assert_int_equal(kiln_protect(vm, report, NULL), KILN_OK);
    const char *text = output.streams[KILN_STDOUT];
    assert_non_null(strstr(text, "  tuple\n"));
    assert_non_null(strstr(text, ":4\n"));
    assert_non_null(strstr(text, "kiln_keep(): tuple\n  [0] -> dict\n"));
    assert_int_equal(kiln_close(vm), KILN_OK);
}

static void a_size_has_storage_but_no_items(void **state) {
    KilnVm *vm = *state;
    size_t empty = kiln_size_of(kiln_eval(vm, "[]"));
    assert_in_range(kiln_size_of(kiln_eval(vm, "[bytes(9999)] * 100")) - empty,
                    100 * sizeof(KilnValue), 200 * sizeof(KilnValue));
    assert_in_range(kiln_size_of(kiln_eval(vm, "bytearray(5000)")), 5000, 5200);
    assert_int_equal(kiln_size_of(kiln_int(vm, 1)), sizeof(KilnValue));
    assert_int_equal(kiln_size_of(NULL), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reports_need_no_room),
        IN_A_VM(a_size_has_storage_but_no_items),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
