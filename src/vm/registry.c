// The modules that are linked, as two linker sections list them: the C halves, and what the build
// recorded. The order of their entries differs between compilers, so nothing may depend on it.
#include "vm/import.h"

#include <string.h>

// An empty entry in each section makes sure that it exists.
KN_RETAIN __attribute__((used, section("kiln_modules"))) static const KilnModule *const no_module =
    NULL;
KN_RETAIN __attribute__((used, section("kiln_records"))) static const KnRecord *const no_record =
    NULL;

extern const KilnModule *const __start_kiln_modules[], *const __stop_kiln_modules[];
extern const KnRecord *const __start_kiln_records[], *const __stop_kiln_records[];

const KilnModule *kn_next_native(size_t *position) {
    while (__start_kiln_modules + *position < __stop_kiln_modules) {
        const KilnModule *native = __start_kiln_modules[(*position)++];
        if (native)
            return native;
    }
    return NULL;
}

const KnRecord *kn_next_record(size_t *position) {
    while (__start_kiln_records + *position < __stop_kiln_records) {
        const KnRecord *record = __start_kiln_records[(*position)++];
        if (record)
            return record;
    }
    return NULL;
}

bool kiln_is_frozen_file(KilnValue file_name) {
    const KnRecord *record;
    for (size_t position = 0; (record = kn_next_record(&position));)
        if (record->code && kiln_value(record->code->unit->file_name) == file_name)
            return true;
    return false;
}

#define JOIN(field) (joined->field = joined->field ? joined->field : record->field)

bool kn_find_linked(const char *name, KnRecord *joined) {
    *joined = (KnRecord){0};
    const KnRecord *record;
    for (size_t position = 0; (record = kn_next_record(&position));) {
        if (strcmp(record->name, name) == 0) {
            JOIN(name), JOIN(native), JOIN(code), JOIN(depends), JOIN(is_package);
            JOIN(init), JOIN(start), JOIN(stop), JOIN(final);
        }
    }
    const KilnModule *native;
    for (size_t position = 0; !joined->native && (native = kn_next_native(&position));) {
        if (strcmp(native->name, name) == 0) {
            joined->name = native->name;
            joined->native = native;
        }
    }
    return joined->name != NULL;
}
