// The local time zone and the process's clock, from the C library.
#define _DEFAULT_SOURCE
#define _POSIX_C_SOURCE 200809L

#include "calendar.h"

#include <time.h>

CalendarZone kiln_calendar_zone(KilnVm *vm, int64_t seconds) {
    time_t moment = (time_t)seconds;
    struct tm local;
    if (moment != seconds || !localtime_r(&moment, &local))
        kiln_raise(vm, &kiln_overflow_error, "timestamp out of range for platform time_t");
    bool is_summer = local.tm_isdst > 0;
#ifdef _WIN32
    int64_t offset = _mkgmtime(&local) - moment;
    const char *name = _tzname[is_summer];
#else
    int64_t offset = local.tm_gmtoff;
    const char *name = local.tm_zone;
#endif
    return (CalendarZone){(int32_t)offset, name, is_summer};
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
            .members = KILN_MEMBERS(CALENDAR_MEMBERS, KILN_FUNCTION("process_time", process_time),
                                    KILN_FUNCTION("process_time_ns", process_time_ns),
                                    KILN_FUNCTION("tzset", reread_zone)));
