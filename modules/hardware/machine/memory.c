// mem8, mem16 and mem32: the chip's address space, by subscript.
#include "chip_driver.h"
#include "machine_module.h"

static volatile void *place_of(KilnVm *vm, const MachineMemory *self, KilnValue key) {
    int64_t address = kiln_to_int(vm, key);
    if (address < INT32_MIN || address > UINT32_MAX || address % self->size)
        kiln_raise(vm, &kiln_value_error, "%R is not a 32-bit address that is aligned to %d bytes",
                   key, self->size);
    uintptr_t place = (uint32_t)address;
    if (!machine_map_memory(&place))
        kiln_raise(vm, &kiln_value_error, "this board has no memory at 0x%08x", (unsigned)address);
    return (volatile void *)place;
}

static KilnValue load(KilnVm *vm, void *object, KilnValue key) {
    const MachineMemory *self = object;
    volatile void *place = place_of(vm, self, key);
    return kiln_int(vm, self->size == 1   ? *(volatile uint8_t *)place
                        : self->size == 2 ? *(volatile uint16_t *)place
                                          : *(volatile uint32_t *)place);
}

static void store(KilnVm *vm, void *object, KilnValue key, KilnValue value) {
    const MachineMemory *self = object;
    uint32_t bits = (uint32_t)kiln_to_int(vm, value);
    volatile void *place = place_of(vm, self, key);
    if (self->size == 1)
        *(volatile uint8_t *)place = (uint8_t)bits;
    else if (self->size == 2)
        *(volatile uint16_t *)place = (uint16_t)bits;
    else
        *(volatile uint32_t *)place = bits;
}

static void print(KilnVm *vm, void *object, KilnWriter *out, KilnPrint kind) {
    kiln_write_format(out, "<%d-bit memory>", 8 * ((const MachineMemory *)object)->size);
}

static KILN_TYPE(memory_type, "machine.mem", MachineMemory, .sealed = true, .print = print,
                 .get_item = load, .set_item = store);

const MachineMemory machine_memories[3] = {
    {KILN_STATIC(memory_type), 1}, {KILN_STATIC(memory_type), 2}, {KILN_STATIC(memory_type), 4}};
