// os.stat_result: a `struct stat`, which also reads as a tuple of ten integers.
#include "os_module.h"

typedef struct {
    KilnObject base;
    struct stat status;
} Stat;

enum { ITEM_COUNT = 10, NS_PER_SECOND = 1000000000 };

KilnValue kiln_os_stat_result(KilnVm *vm, const struct stat *status) {
    Stat *self = kiln_new(vm, &kiln_os_stat_type);
    self->status = *status;
    return kiln_value(self);
}

KilnValue kiln_os_seconds(KilnVm *vm, struct timespec time) {
    return kiln_float(vm, (double)time.tv_sec + (double)time.tv_nsec * 1e-9);
}

// In Python's ints, because a file's date may be past what 64 bits of nanoseconds hold.
static KilnValue nanoseconds(KilnVm *vm, struct timespec time) {
    KilnValue whole =
        kiln_operate(vm, KILN_MULTIPLY, kiln_int(vm, time.tv_sec), kiln_int(vm, NS_PER_SECOND));
    return kiln_operate(vm, KILN_ADD, whole, kiln_int(vm, time.tv_nsec));
}

#define TIME_GETTER(getter, convert, member)                       \
    static KilnValue getter(KilnVm *vm, void *object) {            \
        return convert(vm, ((const Stat *)object)->status.member); \
    }

TIME_GETTER(accessed, kiln_os_seconds, st_atim)
TIME_GETTER(modified, kiln_os_seconds, st_mtim)
TIME_GETTER(changed, kiln_os_seconds, st_ctim)
TIME_GETTER(accessed_ns, nanoseconds, st_atim)
TIME_GETTER(modified_ns, nanoseconds, st_mtim)
TIME_GETTER(changed_ns, nanoseconds, st_ctim)

static KilnValue stat_tuple(KilnVm *vm, const Stat *self) {
    const struct stat *status = &self->status;
    KilnValue items[ITEM_COUNT] = {
        kiln_unsigned(vm, status->st_mode),   kiln_unsigned(vm, status->st_ino),
        kiln_unsigned(vm, status->st_dev),    kiln_unsigned(vm, status->st_nlink),
        kiln_unsigned(vm, status->st_uid),    kiln_unsigned(vm, status->st_gid),
        kiln_int(vm, status->st_size),        kiln_int(vm, status->st_atim.tv_sec),
        kiln_int(vm, status->st_mtim.tv_sec), kiln_int(vm, status->st_ctim.tv_sec)};
    return kiln_tuple(vm, ITEM_COUNT, items);
}

static void stat_print(KilnVm *vm, void *object, KilnWriter *out, KilnPrint kind) {
    KilnValue format = kiln_string(vm, "os.stat_result(st_mode=%d, st_ino=%d, st_dev=%d, "
                                       "st_nlink=%d, st_uid=%d, st_gid=%d, st_size=%d, "
                                       "st_atime=%d, st_mtime=%d, st_ctime=%d)");
    kiln_write_format(out, "%S", kiln_operate(vm, KILN_MODULO, format, stat_tuple(vm, object)));
}

static KilnValue stat_compare(KilnVm *vm, void *object, KilnOperator op, KilnValue other) {
    return kiln_operate(vm, op, stat_tuple(vm, object), other);
}

static size_t stat_length(KilnVm *vm, void *object) {
    return ITEM_COUNT;
}

static KilnValue stat_get_item(KilnVm *vm, void *object, KilnValue key) {
    return kiln_get_item(vm, stat_tuple(vm, object), key);
}

static KilnValue stat_iterate(KilnVm *vm, void *object) {
    return kiln_iterate(vm, stat_tuple(vm, object));
}

// clang-format off
KILN_TYPE(kiln_os_stat_type, "os.stat_result", Stat,
    .sealed = true,
    .print = stat_print,
    .compare = stat_compare,
    .length = stat_length,
    .get_item = stat_get_item,
    .iterate = stat_iterate,
    .members = KILN_MEMBERS(
        KILN_READONLY_FIELD("st_mode", Stat, status.st_mode),
        KILN_READONLY_FIELD("st_ino", Stat, status.st_ino),
        KILN_READONLY_FIELD("st_dev", Stat, status.st_dev),
        KILN_READONLY_FIELD("st_nlink", Stat, status.st_nlink),
        KILN_READONLY_FIELD("st_uid", Stat, status.st_uid),
        KILN_READONLY_FIELD("st_gid", Stat, status.st_gid),
        KILN_READONLY_FIELD("st_size", Stat, status.st_size),
        KILN_PROPERTY("st_atime", accessed, NULL),
        KILN_PROPERTY("st_mtime", modified, NULL),
        KILN_PROPERTY("st_ctime", changed, NULL),
        KILN_PROPERTY("st_atime_ns", accessed_ns, NULL),
        KILN_PROPERTY("st_mtime_ns", modified_ns, NULL),
        KILN_PROPERTY("st_ctime_ns", changed_ns, NULL)));
// clang-format on
