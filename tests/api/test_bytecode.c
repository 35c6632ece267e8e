// The disassembler, which is for those who work on the compiler.
#include "support.h"

#include "bytecode/code.h"

static void disassemble(KilnVm *vm, void *result) {
    KilnWriter out;
    kiln_writer_open(vm, &out);
    kn_disassemble(&out, (const Code *)*(KilnValue *)result);
    *(KilnValue *)result = kiln_writer_str(&out);
}

static void it_names_instructions_and_their_operands(void **state) {
    KilnVm *vm = *state;
    RUN(vm, "def outer(items):\n"
            "    try:\n"
            "        return lambda: items.total + 250\n"
            "    except KeyError:\n"
            "        while items < 7: items = len(items)");
    KilnValue listing = kiln_eval(vm, "outer.__code__");
    assert_non_null(listing);
    assert_int_equal(kiln_protect(vm, disassemble, &listing), KILN_OK);
    const char *words[] = {"<lambda>", "GET_ATTR", "'total'", "ADD_K", "250", "RETURN"};
    for (size_t i = 0; i < sizeof words / sizeof *words; i++)
        assert_non_null(strstr(kiln_to_string(vm, listing), words[i]));
}

int main(void) {
    const struct CMUnitTest tests[] = {IN_A_VM(it_names_instructions_and_their_operands)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
