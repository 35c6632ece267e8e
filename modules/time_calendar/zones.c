// The local time zone and the process's clock, from the C library.
#define _DEFAULT_SOURCE
#define _POSIX_C_SOURCE 200809L

#include <kiln/module.h>

#include <time.h>

// (seconds east of UTC, the zone's name, whether it is summer time) at a moment.
static KilnValue zone_at(KilnVm *vm, void *state, const KilnArg *args) {
    time_t moment = (time_t)args[0].as_int;
    struct tm local;
    if (moment != args[0].as_int || !localtime_r(&moment, &local))
        kiln_raise(vm, &kiln_overflow_error, "timestamp out of range for platform time_t");
    bool is_summer = local.tm_isdst > 0;
#ifdef _WIN32
    int64_t offset = _mkgmtime(&local) - moment;
    const char *name = _tzname[is_summer];
#else
    int64_t offset = local.tm_gmtoff;
    const char *name = local.tm_zone;
#endif
    KilnValue items[] = {kiln_int(vm, offset), kiln_string(vm, name), kiln_int(vm, is_summer)};
    return kiln_tuple(vm, 3, items);
}

static KilnValue process_time_ns(KilnVm *vm, void *state, const KilnArg *args) {
    struct timespec used;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &used);
    return kiln_int(vm, used.tv_sec * INT64_C(1000000000) + used.tv_nsec);
}

static KilnValue process_time(KilnVm *vm, void *state, const KilnArg *args) {
    return kiln_float(vm, kiln_to_float(vm, process_time_ns(vm, state, args)) / 1e9);
}

static KilnValue reread_zone(KilnVm *vm, void *state, const KilnArg *args) {
    tzset();
    return KILN_NONE;
}

KILN_MODULE(_calendar,
            .members = KILN_MEMBERS(KILN_FUNCTION("zone_at", zone_at, KILN_INT("seconds")),
                                    KILN_FUNCTION("process_time", process_time),
                                    KILN_FUNCTION("process_time_ns", process_time_ns),
                                    KILN_FUNCTION("tzset", reread_zone)));
