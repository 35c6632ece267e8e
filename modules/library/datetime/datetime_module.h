// datetime: the values and their arithmetic. Each class of the Python half derives from one of the
// types here, which holds its fields and does what programs do in bulk: making, comparing, hashing,
// adding, and ISO 8601. The Python half names its classes with _adopt(), so that results have them.
#ifndef KILN_DATETIME_MODULE_H
#define KILN_DATETIME_MODULE_H

#include "calendar.h"

// In microseconds.
#define SECOND INT64_C(1000000)
#define DAY (DAY_SECONDS * SECOND)

// A timedelta. Only `days` may be negative.
typedef struct Span {
    KilnObject base;
    int32_t days, seconds, microseconds;
} Span;

// A timezone.
typedef struct FixedZone {
    KilnObject base;
    KilnValue offset, name; // a Span of less than a day, and a str or NULL
} FixedZone;

// A date, a time or a datetime. What one of them lacks is zero.
typedef struct Moment {
    KilnObject base;
    KilnValue zone; // NULL for None
    int64_t wall;   // all of the rest but `fold`, as microseconds from the start of ordinal 0
    uint32_t microsecond;
    uint16_t year;
    uint8_t month, day, hour, minute, second, fold;
} Moment;

typedef enum Kind { KIND_SPAN, KIND_TZINFO, KIND_ZONE, KIND_DATE, KIND_TIME, KIND_DATETIME } Kind;

extern const KilnType kiln_datetime_span_type, kiln_datetime_zone_type, kiln_datetime_date_type,
    kiln_datetime_time_type, kiln_datetime_datetime_type;

// The Python half's class of a kind.
const KilnType *kiln_datetime_class(KilnVm *vm, Kind kind);

// A timedelta. The microseconds may be any number.
KilnValue kiln_datetime_span(KilnVm *vm, int64_t days, int64_t microseconds);
// A zone's offset in microseconds. It raises unless the value is a timedelta of less than a day.
int64_t kiln_datetime_to_offset(KilnVm *vm, KilnValue value);
// Returns false if the moment is naive.
bool kiln_datetime_offset_of(KilnVm *vm, const Moment *moment, int64_t *offset);

// An instance of `class`, which is of that kind. One that the program defined is called.
KilnValue kiln_datetime_moment(KilnVm *vm, const KilnType *class, Kind kind, int64_t wall,
                               KilnValue zone, bool fold);
// These check the ranges, and give the share of Moment.wall.
int64_t kiln_datetime_of_date(KilnVm *vm, int64_t year, int64_t month, int64_t day);
int64_t kiln_datetime_of_clock(KilnVm *vm, const int64_t parts[4]);

static inline int64_t within_day(const Span *span) {
    return span->seconds * SECOND + span->microseconds;
}

// Most values are whole days or seconds, so the low bits alone would say little.
static inline intptr_t spread(uint64_t microseconds) {
    return (intptr_t)(microseconds * UINT64_C(0x9E3779B97F4A7C15) >> 34);
}

// ---- Methods that iso.c defines -----------------------------------------------------------------

KilnValue kiln_datetime_write_date(KilnVm *vm, void *moment, const KilnArg *args);
KilnValue kiln_datetime_write_time(KilnVm *vm, void *moment, const KilnArg *args);
KilnValue kiln_datetime_write_both(KilnVm *vm, void *moment, const KilnArg *args);
KilnValue kiln_datetime_write_offset(KilnVm *vm, void *span, const KilnArg *args);
KilnValue kiln_datetime_read_date(KilnVm *vm, void *class, const KilnArg *args);
KilnValue kiln_datetime_read_time(KilnVm *vm, void *class, const KilnArg *args);
KilnValue kiln_datetime_read_both(KilnVm *vm, void *class, const KilnArg *args);

#endif
