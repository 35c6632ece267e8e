// heapq's core. The order of the comparisons decides where equal items land, and programs
// print their heaps, so it is the documented one: a hole sinks to a leaf, and the item rises.
#include <kiln/module.h>

// Whether item `first` is less than item `second`. The comparison may change the list.
static bool precedes(KilnVm *vm, KilnValue heap, size_t first, size_t second) {
    KilnValues before = kiln_items(vm, heap);
    bool less = kiln_compare(vm, KILN_LESS, before.items[first], before.items[second]);
    if (kiln_items(vm, heap).count != before.count)
        kiln_raise(vm, &kiln_runtime_error, "list changed size during iteration");
    return less;
}

static void swap(KilnVm *vm, KilnValue heap, size_t first, size_t second) {
    const KilnValue *items = kiln_items(vm, heap).items;
    KilnValue moved = items[first];
    kiln_list_store(vm, heap, first, items[second]);
    kiln_list_store(vm, heap, second, moved);
}

static void rise(KilnVm *vm, KilnValue heap, size_t position, size_t top) {
    for (size_t parent; position > top && precedes(vm, heap, position, parent = (position - 1) / 2);
         position = parent)
        swap(vm, heap, position, parent);
}

static void sink(KilnVm *vm, KilnValue heap, size_t top) {
    size_t count = kiln_items(vm, heap).count, position = top;
    for (size_t child; (child = 2 * position + 1) < count; position = child) {
        child += child + 1 < count && !precedes(vm, heap, child, child + 1);
        swap(vm, heap, position, child);
    }
    rise(vm, heap, position, top);
}

static KilnValues occupied(KilnVm *vm, KilnValue heap) {
    KilnValues all = kiln_items(vm, heap);
    if (!all.count)
        kiln_raise(vm, &kiln_index_error, "index out of range");
    return all;
}

static KilnValue replace_top(KilnVm *vm, KilnValue heap, KilnValue item) {
    KilnValue top = kiln_hold(vm, occupied(vm, heap).items[0]);
    kiln_list_store(vm, heap, 0, item);
    sink(vm, heap, 0);
    return top;
}

static KilnValue heappush(KilnVm *vm, void *state, const KilnArg *args) {
    KilnValue heap = args[0].value;
    kiln_append(vm, heap, args[1].value);
    rise(vm, heap, kiln_items(vm, heap).count - 1, 0);
    return KILN_NONE;
}

static KilnValue heappop(KilnVm *vm, void *state, const KilnArg *args) {
    KilnValue heap = args[0].value;
    size_t count = occupied(vm, heap).count;
    KilnValue last = kiln_list_pop(vm, heap);
    return count == 1 ? last : replace_top(vm, heap, last);
}

static KilnValue heapreplace(KilnVm *vm, void *state, const KilnArg *args) {
    return replace_top(vm, args[0].value, args[1].value);
}

static KilnValue heappushpop(KilnVm *vm, void *state, const KilnArg *args) {
    KilnValue heap = args[0].value, item = args[1].value;
    KilnValues all = kiln_items(vm, heap);
    return all.count && kiln_compare(vm, KILN_LESS, all.items[0], item)
               ? replace_top(vm, heap, item)
               : item;
}

static KilnValue heapify(KilnVm *vm, void *state, const KilnArg *args) {
    for (size_t top = kiln_items(vm, args[0].value).count / 2; top--;)
        sink(vm, args[0].value, top);
    return KILN_NONE;
}

#define HEAP KILN_INSTANCE("heap", kiln_list_type)

// clang-format off
KILN_MODULE(_heapq, .members = KILN_MEMBERS(
    KILN_FUNCTION("heappush", heappush, HEAP, KILN_ANY("item"), KILN_POSITIONAL),
    KILN_FUNCTION("heappop", heappop, HEAP, KILN_POSITIONAL),
    KILN_FUNCTION("heapreplace", heapreplace, HEAP, KILN_ANY("item"), KILN_POSITIONAL),
    KILN_FUNCTION("heappushpop", heappushpop, HEAP, KILN_ANY("item"), KILN_POSITIONAL),
    KILN_FUNCTION("heapify", heapify, HEAP, KILN_POSITIONAL)));
// clang-format on
