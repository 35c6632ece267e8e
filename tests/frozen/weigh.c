// Prints the bytes that an open VM takes, its own struct included; those that importing the frozen
// module `large` keeps; and those of an instance with three attributes.
#include <kiln/kiln.h>

#include <stdio.h>

enum { INSTANCES = 100 };

static char buffer[64 * 1024];

static size_t live_bytes(KilnVm *vm) {
    kiln_collect(vm);
    return sizeof buffer - kiln_heap_free(vm);
}

static bool works(KilnVm *vm, KilnValue module) {
    KilnValue one = kiln_int(vm, 1);
    KilnValue instance = kiln_call_method(vm, module, "Class_9", 0, NULL);
    return kiln_to_int(vm, kiln_call_method(vm, instance, "method_99", 1, &one)) == 300 &&
           kiln_to_int(vm, kiln_call_method(vm, module, "function_99", 1, &one)) == 200;
}

// The first instance pays for the shapes.
static size_t instance_bytes(KilnVm *vm) {
    KilnValue module = kiln_import(vm, "points");
    kiln_call_method(vm, module, "fill", 1, &(KilnValue){kiln_int(vm, 1)});
    size_t before = live_bytes(vm);
    kiln_call_method(vm, module, "fill", 1, &(KilnValue){kiln_int(vm, 1 + INSTANCES)});
    return (live_bytes(vm) - before + INSTANCES / 2) / INSTANCES;
}

int main(void) {
    KilnVm *vm = NULL;
    if (kiln_open(&vm, &(KilnConfig){.buffer = buffer, .buffer_size = sizeof buffer}) != KILN_OK)
        return 1;
    size_t open = sizeof buffer - kiln_heap_free(vm);
    kiln_import(vm, "points"); // The first import also pays for sys.modules.
    size_t before = live_bytes(vm);
    KilnValue module = kiln_import(vm, "large");
    size_t after = live_bytes(vm);
    bool passed = module && works(vm, module);
    printf("%zu %zu %zu\n", open, after - before, instance_bytes(vm));
    passed &= kiln_report_error(vm) == 0;
    kiln_close(vm);
    return passed ? 0 : 1;
}
