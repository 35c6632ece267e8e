// What the layers share, and the two classes that only call other streams' methods: RawIOBase and
// BufferedRWPair. See layers.h.
#include "layers.h"

#include <errno.h>

ptrdiff_t kiln_io_count(KilnVm *vm, ptrdiff_t result) {
    if (result < 0 && result != -EAGAIN)
        kiln_raise_errno(vm, (int)-result, NULL);
    return result < 0 ? WOULD_BLOCK : result;
}

ptrdiff_t kiln_io_count_from(KilnVm *vm, KilnValue result, size_t most) {
    if (result == KILN_NONE)
        return WOULD_BLOCK;
    int64_t count = kiln_to_int(vm, result);
    if (count < 0 || (uint64_t)count > most)
        kiln_raise(vm, &kiln_os_error,
                   "raw stream returned invalid length %R (should have been between 0 and %zu)",
                   result, most);
    return (ptrdiff_t)count;
}

bool kiln_io_ask(KilnVm *vm, KilnValue stream, const char *question) {
    return kiln_to_bool(vm, kiln_call_method(vm, stream, question, 0, NULL));
}

// Makes two calls, and raises the last error, with any earlier one as its context.
static void call_both(KilnVm *vm, KilnValue first, const char *first_method, KilnValue second,
                      const char *second_method) {
    KilnValue earlier = kiln_io_try(vm, first, first_method);
    KilnValue later = kiln_io_try(vm, second, second_method);
    if (earlier && later && earlier != later)
        kiln_set_attr(vm, later, "__context__", earlier);
    if (earlier || later)
        kiln_raise_value(vm, later ? later : earlier);
}

void kiln_io_close_layer(KilnVm *vm, KilnValue layer, KilnValue below) {
    if (!kiln_io_is_closed(vm, below))
        call_both(vm, layer, "flush", below, "close");
}

typedef struct {
    KilnValue stream, value;
    const char *name;
} Attribute;

static void find_attribute(KilnVm *vm, void *data) {
    Attribute *attribute = data;
    attribute->value = kiln_find_attr(vm, attribute->stream, kiln_string(vm, attribute->name));
}

// A stream that has been detached raises ValueError for its name.
void kiln_io_print_attribute(KilnWriter *out, void *stream, const char *name) {
    KilnVm *vm = out->vm;
    Attribute attribute = {.stream = kiln_value(stream), .name = name};
    if (kiln_protect(vm, find_attribute, &attribute) != KILN_OK) {
        if (!kiln_is_instance(kiln_error(vm), &kiln_value_error))
            kiln_raise_value(vm, kiln_error(vm));
        kiln_clear_error(vm);
    }
    kiln_check_stack(vm); // the name may be the stream
    if (attribute.value)
        kiln_write_format(out, " %s=%R", name, attribute.value);
}

// ---- RawIOBase ----------------------------------------------------------------------------------

static KilnValue raw_read(KilnVm *vm, void *object, const KilnArg *args) {
    size_t limit = kiln_io_limit(vm, args[0].value);
    if (limit == NO_LIMIT)
        return kiln_call_method(vm, kiln_value(object), "readall", 0, NULL);
    KilnValue space = kiln_call(vm, kiln_value(&kiln_bytearray_type), 1, &args[0].value);
    KilnValue result = kiln_call_method(vm, kiln_value(object), "readinto", 1, &space);
    KilnBuffer bytes = kiln_to_buffer(vm, space, false);
    ptrdiff_t count = kiln_io_count_from(vm, result, bytes.size);
    return count == WOULD_BLOCK ? KILN_NONE : kiln_bytes(vm, bytes.data, (size_t)count);
}

KilnValue kiln_io_read_all(KilnVm *vm, KilnValue stream) {
    KilnValue size = kiln_int(vm, BUFFER_SIZE);
    KilnWriter out;
    kiln_writer_open(vm, &out);
    for (size_t mark = kiln_arena_save(vm);; kiln_arena_restore(vm, mark)) {
        KilnValue piece = kiln_call_method(vm, stream, "read", 1, &size);
        if (piece == KILN_NONE)
            return out.size ? kiln_writer_bytes(&out) : KILN_NONE;
        KilnBuffer bytes = kiln_to_buffer(vm, piece, false);
        if (!bytes.size)
            return kiln_writer_bytes(&out);
        kiln_write(&out, bytes.data, bytes.size);
    }
}

static KilnValue raw_readall(KilnVm *vm, void *object, const KilnArg *args) {
    return kiln_io_read_all(vm, kiln_value(object));
}

static KilnValue raw_missing(KilnVm *vm, void *object, const KilnArg *args) {
    kiln_raise_value(vm, kiln_value(&kiln_not_implemented_error));
}

// clang-format off
KILN_SUBTYPE(kiln_io_raw_base_type, "io.RawIOBase", kiln_io_base_type,
    .members = KILN_MEMBERS(
        KILN_METHOD("read", raw_read, KILN_OPTIONAL("size")),
        KILN_METHOD("readall", raw_readall),
        KILN_METHOD("readinto", raw_missing, KILN_ANY("buffer")),
        KILN_METHOD("write", raw_missing, KILN_ANY("data"))));
// clang-format on

// ---- BufferedRWPair -----------------------------------------------------------------------------

typedef struct {
    KilnObject base;
    KilnValue reader, writer;
} Pair;

static const Pair *ready_pair(KilnVm *vm, const Pair *self) {
    if (!self->writer)
        kiln_raise(vm, &kiln_value_error, "I/O operation on uninitialized object");
    return self;
}

static KilnValue pair_init(KilnVm *vm, void *object, const KilnArg *args) {
    Pair *self = object;
    KilnValue parts[] = {args[0].value, kiln_int(vm, args[2].as_int)};
    self->reader = kiln_call(vm, kiln_value(&kiln_io_reader_type), 2, parts);
    kiln_barrier(vm, self->reader);
    parts[0] = args[1].value;
    self->writer = kiln_call(vm, kiln_value(&kiln_io_writer_type), 2, parts);
    kiln_barrier(vm, self->writer);
    return KILN_NONE;
}

static KilnValue pair_close(KilnVm *vm, void *object, const KilnArg *args) {
    const Pair *self = ready_pair(vm, object);
    call_both(vm, self->writer, "close", self->reader, "close");
    return KILN_NONE;
}

static KilnValue pair_isatty(KilnVm *vm, void *object, const KilnArg *args) {
    const Pair *self = ready_pair(vm, object);
    return kiln_bool(kiln_io_ask(vm, self->writer, "isatty") ||
                     kiln_io_ask(vm, self->reader, "isatty"));
}

static KilnValue pair_closed(KilnVm *vm, void *object) {
    return kiln_bool(kiln_io_is_closed(vm, ready_pair(vm, object)->writer));
}

#define FROM(half, name)                                                                      \
    static KilnValue pair_##name(KilnVm *vm, void *object, const KilnArg *args) {             \
        return kiln_call_method(vm, ready_pair(vm, object)->half, #name, args->as_rest.count, \
                                args->as_rest.items);                                         \
    }
#define PASSED_ON(name) KILN_METHOD(#name, pair_##name, KILN_REST("args"))

// clang-format off
FROM(reader, read) FROM(reader, read1) FROM(reader, readinto) FROM(reader, readinto1)
FROM(reader, peek) FROM(reader, readable) FROM(reader, readline)
FROM(writer, write) FROM(writer, flush) FROM(writer, writable)

KILN_TYPE(kiln_io_pair_type, "_io.BufferedRWPair", Pair,
    KILN_TAKES_ATTRIBUTES,
    .barriers = true,
    .parent = &kiln_io_binary_base_type,
    .members = KILN_MEMBERS(
        KILN_METHOD("__init__", pair_init, KILN_ANY("reader"), KILN_ANY("writer"),
                    KILN_INT_OR("buffer_size", BUFFER_SIZE)),
        PASSED_ON(read), PASSED_ON(read1), PASSED_ON(readinto), PASSED_ON(readinto1),
        PASSED_ON(peek), PASSED_ON(readable), PASSED_ON(readline),
        PASSED_ON(write), PASSED_ON(flush), PASSED_ON(writable),
        KILN_METHOD("close", pair_close),
        KILN_METHOD("isatty", pair_isatty),
        KILN_PROPERTY("closed", pair_closed, NULL),
        KILN_HIDDEN_FIELD(Pair, reader),
        KILN_HIDDEN_FIELD(Pair, writer)));
// clang-format on
