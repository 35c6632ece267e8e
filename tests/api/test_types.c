// Classes and functions that are written in C.
#include "support.h"

typedef struct Vector {
    KilnObject base;
    int32_t items[3];
    double scale;
    uint8_t level;
    KilnValue on_change;
} Vector;

static const KilnType vector_type;
static int finalized, cleaned_up;

static KilnValue vector_new(KilnVm *vm, void *object, const KilnArg *args) {
    Vector *self = object;
    for (int i = 0; i < 3; i++)
        self->items[i] = (int32_t)args[i].as_int;
    self->scale = args[3].as_float;
    return object;
}

static void vector_print(KilnVm *vm, void *object, KilnWriter *out, KilnPrint kind) {
    const int32_t *items = ((const Vector *)object)->items;
    kiln_write_format(out, kind == KILN_PRINT_REPR ? "Vector(%d, %d, %d)" : "%d %d %d", items[0],
                      items[1], items[2]);
}

static int sum_of(const void *object) {
    const int32_t *items = ((const Vector *)object)->items;
    return items[0] + items[1] + items[2];
}

static KilnValue vector_sum(KilnVm *vm, void *object, const KilnArg *args) {
    return kiln_float(vm, sum_of(object) * ((const Vector *)object)->scale);
}

static KilnValue vector_binary(KilnVm *vm, KilnOperator op, KilnValue left, KilnValue right) {
    bool is_reflected = !kiln_is_instance(left, &vector_type);
    KilnValue factor = is_reflected ? left : right;
    if (op != KILN_MULTIPLY || !kiln_is_instance(factor, &kiln_int_type))
        return KILN_NOT_IMPLEMENTED;
    const Vector *self = kiln_to_object(vm, is_reflected ? right : left, &vector_type);
    Vector *result = kiln_new(vm, &vector_type);
    for (int i = 0; i < 3; i++)
        result->items[i] = self->items[i] * (int32_t)kiln_to_int(vm, factor);
    return kiln_value(result);
}

static KilnValue vector_unary(KilnVm *vm, void *object, KilnOperator op) {
    return op == KILN_NEGATE ? vector_binary(vm, KILN_MULTIPLY, object, kiln_int(vm, -1))
                             : KILN_NOT_IMPLEMENTED;
}

static KilnValue vector_compare(KilnVm *vm, void *object, KilnOperator op, KilnValue other) {
    return kiln_is_instance(other, &vector_type) ? kiln_ordered(op, sum_of(object) - sum_of(other))
                                                 : KILN_NOT_IMPLEMENTED;
}

static size_t vector_length(KilnVm *vm, void *object) {
    return 3;
}

static KilnValue vector_get(KilnVm *vm, void *object, KilnValue key) {
    return kiln_int(vm, ((const Vector *)object)->items[kiln_to_index(vm, key, 3)]);
}

static void vector_set(KilnVm *vm, void *object, KilnValue key, KilnValue value) {
    Vector *self = object;
    self->items[kiln_to_index(vm, key, 3)] = (int32_t)kiln_to_int(vm, value);
    if (self->on_change)
        kiln_call(vm, self->on_change, 1, &key);
}

static KilnBuffer vector_buffer(KilnVm *vm, void *object) {
    return (KilnBuffer){((Vector *)object)->items, sizeof((Vector *)object)->items, true};
}

static KilnValue get_x(KilnVm *vm, void *object) {
    return vector_get(vm, object, kiln_int(vm, 0));
}

static void set_x(KilnVm *vm, void *object, KilnValue value) {
    vector_set(vm, object, kiln_int(vm, 0), value);
}

static KilnValue vector_zero(KilnVm *vm, void *type, const KilnArg *args) {
    return kiln_value(kiln_new(vm, type));
}

static KilnValue vector_axes(KilnVm *vm, void *object, const KilnArg *args) {
    return kiln_string(vm, "xyz");
}

static void vector_finalize(void *object) {
    finalized++;
}

static const Vector unit = {KILN_STATIC(vector_type), .items = {1, 1, 1}, .scale = 1};

// clang-format off
static KILN_TYPE(vector_type, "shapes.Vector", Vector,
    .make_new = KILN_NATIVE(vector_new, KILN_INT("x"), KILN_INT_OR("y", 0), KILN_INT_OR("z", 0),
                            KILN_KEYWORDS, KILN_FLOAT_OR("scale", 1.0)),
    .call = KILN_NATIVE(vector_sum),
    .print = vector_print,
    .unary = vector_unary,
    .binary = vector_binary,
    .compare = vector_compare,
    .length = vector_length,
    .get_item = vector_get,
    .set_item = vector_set,
    .buffer = vector_buffer,
    .finalize = vector_finalize,
    .members = KILN_MEMBERS(
        KILN_METHOD("sum", vector_sum),
        KILN_CLASS_METHOD("zero", vector_zero),
        KILN_FUNCTION("axes", vector_axes),
        KILN_PROPERTY("x", get_x, set_x),
        KILN_FIELD("scale", Vector, scale),
        KILN_FIELD("level", Vector, level),
        KILN_FIELD("on_change", Vector, on_change),
        KILN_READONLY_FIELD("z", Vector, items[2]),
        KILN_CONSTANT("HUGE", INT64_MIN),
        KILN_OBJECT("UNIT", &unit),
        KILN_NAMESPACE("units", KILN_MEMBERS(
            KILN_FLOAT_CONSTANT("INCH", 25.4),
            KILN_STRING_CONSTANT("NAME", "mm")))));
// clang-format on

typedef struct Countdown {
    KilnObject base;
    int64_t left;
} Countdown;

static KilnValue countdown_new(KilnVm *vm, void *object, const KilnArg *args) {
    ((Countdown *)object)->left = args[0].as_int;
    return object;
}

static KilnValue countdown_next(KilnVm *vm, void *object) {
    Countdown *self = object;
    return self->left > 0 ? kiln_int(vm, self->left--) : NULL;
}

static KILN_TYPE(countdown_type, "Countdown", Countdown, .sealed = true, .next = countdown_next,
                 .make_new = KILN_NATIVE(countdown_new, KILN_INT("start")));

static KilnValue describe(KilnVm *vm, void *state, const KilnArg *args) {
    KilnWriter out;
    kiln_writer_open(vm, &out);
    kiln_write_format(&out, "%s %s %zu %d %S", args[0].as_string,
                      args[1].value ? "given" : "absent", args[2].as_rest.count, args[3].as_bool,
                      args[4].value ? args[4].value : KILN_NONE);
    return kiln_writer_str(&out);
}

static KilnValue fill(KilnVm *vm, void *state, const KilnArg *args) {
    memset(args[0].as_buffer.data, 1, args[0].as_buffer.size);
    return kiln_call(vm, args[1].value, 0, NULL);
}

static void clean_up(void *data) {
    cleaned_up++;
}

static KilnValue guarded(KilnVm *vm, void *state, const KilnArg *args) {
    KilnCleanup cleanup;
    kiln_defer(vm, &cleanup, clean_up, NULL);
    KilnValue result = kiln_call(vm, args[0].value, 0, NULL);
    kiln_finish(vm, &cleanup);
    return result;
}

static KILN_EXCEPTION(shape_error, "shapes.ShapeError", kiln_value_error);

static KilnValue refuse(KilnVm *vm, void *state, const KilnArg *args) {
    return kiln_fail(vm, &shape_error, "%R is a %T", args[0].value, args[0].value);
}

static KILN_NAMED_TUPLE(size_type, "shapes.size", "width height");

static KilnValue paper(KilnVm *vm, void *state, const KilnArg *args) {
    return kiln_named_tuple(vm, &size_type, (KilnValue[]){kiln_int(vm, 210), kiln_int(vm, 297)});
}

// clang-format off
KILN_MODULE(shapes, .members = KILN_MEMBERS(
    KILN_CLASS(vector_type),
    KILN_CLASS(countdown_type),
    KILN_CLASS(shape_error),
    KILN_FUNCTION("describe", describe, KILN_STRING("name"), KILN_POSITIONAL, KILN_OPTIONAL("extra"),
                  KILN_REST("rest"), KILN_BOOL_OR("loud", true), KILN_REST_KEYWORDS("others")),
    KILN_FUNCTION("fill", fill, KILN_BUFFER("target"), KILN_CALLABLE("then")),
    KILN_FUNCTION("guarded", guarded, KILN_CALLABLE("body")),
    KILN_FUNCTION("refuse", refuse, KILN_ANY("value")),
    KILN_FUNCTION("paper", paper)));
// clang-format on

static KilnVm *with_shapes(void **state) {
    RUN(*state, "from shapes import *\nv = Vector(1, 2, z=3, scale=0.5)");
    return *state;
}

static void a_type_has_members_of_every_kind(void **state) {
    KilnVm *vm = with_shapes(state);
    EXPECT(vm, "v, str(v), v(), v.sum(), v.x, v.z", "(Vector(1, 2, 3), '1 2 3', 3.0, 3.0, 1, 3)");
    EXPECT(vm, "Vector.zero(), v.axes(), Vector.HUGE == -2 ** 63",
           "(Vector(0, 0, 0), 'xyz', True)");
    EXPECT(vm, "Vector.units.INCH, v.units.NAME, Vector", "(25.4, 'mm', <class 'shapes.Vector'>)");
    RUN(vm, "v.x = 7; v.scale = 2; v.level = 255");
    EXPECT(vm, "v(), v.level, v.on_change", "(24.0, 255, None)");
    assert_non_null(strstr(failure(vm, "v.level = 256"), "OverflowError"));
    assert_non_null(strstr(failure(vm, "v.z = 0"), "AttributeError"));
    EXPECT(vm, "paper(), paper().height, paper() == (210, 297)",
           "(shapes.size(width=210, height=297), 297, True)");
}

static void a_type_has_operators_and_protocols(void **state) {
    KilnVm *vm = with_shapes(state);
    EXPECT(vm, "v * 2, 2 * -v", "(Vector(2, 4, 6), Vector(-2, -4, -6))");
    EXPECT(vm, "v + 1", "TypeError: unsupported operand type(s) for +: 'Vector' and 'int'");
    EXPECT(vm, "v > Vector(5), v == Vector(6), v == 6", "(True, True, False)");
    EXPECT(vm, "len(v), v[-1], list(v), 2 in v", "(3, 3, [1, 2, 3], True)");
    EXPECT(vm, "list(Countdown(3)), len(bytes(v))", "([3, 2, 1], 12)");
    EXPECT(vm, "fill(v, lambda: hex(v.x))", "'0x1010101'");
    assert_non_null(strstr(failure(vm, "hash(v)"), "unhashable"));
    assert_non_null(strstr(failure(vm, "del v[0]"), "TypeError"));
}

static void a_static_instance_cannot_be_written(void **state) {
    KilnVm *vm = with_shapes(state);
    EXPECT(vm, "Vector.UNIT(), Vector.UNIT is v.UNIT", "(3.0, True)");
    assert_non_null(strstr(failure(vm, "Vector.UNIT.scale = 2"), "AttributeError"));
}

static void arguments_are_bound_as_declared(void **state) {
    KilnVm *vm = with_shapes(state);
    EXPECT(vm, "describe('a')", "'a absent 0 1 None'");
    EXPECT(vm, "describe('a', None, 1, 2, loud=[], name=3)", "\"a given 2 0 {'name': 3}\"");
    EXPECT(vm, "Vector()", "TypeError: Vector() missing required argument 'x'");
    EXPECT(vm, "Vector(1, 'a')", "TypeError: Vector() argument 'y' must be int, not str");
    EXPECT(vm, "Vector(1, x=1)", "TypeError: Vector() got multiple values for argument 'x'");
    EXPECT(vm, "Vector(1, w=1)", "TypeError: Vector() got an unexpected keyword argument 'w'");
    EXPECT(vm, "Vector(1, 2, 3, 4)",
           "TypeError: Vector() takes at most 3 positional arguments (4 given)");
    EXPECT(vm, "v.sum(1)", "TypeError: Vector.sum() takes no positional arguments (1 given)");
    EXPECT(vm, "fill(b'', print)",
           "TypeError: fill() argument 'target' must be a read-write bytes-like object, not bytes");
}

static void python_subclasses_a_c_type(void **state) {
    KilnVm *vm = with_shapes(state);
    RUN(vm, "class Named(Vector):\n"
            "    def __init__(self, name):\n"
            "        super().__init__(len(name), scale=2)\n"
            "        self.name = name\n"
            "    def sum(self): return super().sum() + 0.25\n"
            "n = Named('four'); n.x += 1; n.level = 9");
    EXPECT(vm, "n.name, n.sum(), n(), n.level, type(Named.zero()).__name__",
           "('four', 10.25, 10.0, 9, 'Named')");
    assert_non_null(strstr(failure(vm, "class Late(Countdown): pass"), "TypeError"));
    assert_non_null(strstr(failure(vm, "Named.__new__(Named).sum()"), "Error"));
}

static void a_field_keeps_its_value_alive(void **state) {
    KilnVm *vm = with_shapes(state);
    RUN(vm, "class Log:\n"
            "    def note(self, key): seen.append(key)\n"
            "seen = []; v.on_change = Log().note");
    kiln_collect(vm);
    RUN(vm, "garbage = [[n] for n in range(200)]; v[1] = 0");
    EXPECT(vm, "seen", "[1]");
}

static void finalizers_run_once(void **state) {
    finalized = 0;
    open_vm(state);
    KilnVm *vm = with_shapes(state);
    RUN(vm, "for n in range(10): Vector(n)");
    kiln_collect(vm);
    assert_int_equal(finalized, 10);
    assert_int_equal(close_vm(state), 0);
    assert_int_equal(finalized, 11);
}

static void errors_run_clean_ups(void **state) {
    KilnVm *vm = with_shapes(state);
    cleaned_up = 0;
    EXPECT(vm, "guarded(lambda: 5)", "5");
    EXPECT(vm, "guarded(lambda: guarded(lambda: refuse(v)))",
           "shapes.ShapeError: Vector(1, 2, 3) is a Vector");
    assert_int_equal(cleaned_up, 3);
    RUN(vm, "data = bytearray(4)");
    assert_non_null(strstr(failure(vm, "fill(data, data.clear)"), "BufferError"));
    RUN(vm, "data.clear()");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_A_VM(a_type_has_members_of_every_kind),    IN_A_VM(a_type_has_operators_and_protocols),
        IN_A_VM(a_static_instance_cannot_be_written), IN_A_VM(arguments_are_bound_as_declared),
        IN_A_VM(python_subclasses_a_c_type),          IN_A_VM(a_field_keeps_its_value_alive),
        cmocka_unit_test(finalizers_run_once),        IN_A_VM(errors_run_clean_ups),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
