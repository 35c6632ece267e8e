// ISO 8601, both ways.
#include "datetime_module.h"

#include <kiln/unicode.h>

#include <string.h>

// ---- Writing ------------------------------------------------------------------------------------

static void write_date(KilnWriter *out, const Moment *moment) {
    kiln_write_format(out, "%04d-%02d-%02d", moment->year, moment->month, moment->day);
}

static void write_offset(KilnWriter *out, int64_t offset, const char *colon) {
    int64_t size = offset < 0 ? -offset : offset;
    int seconds = (int)(size / SECOND), fraction = (int)(size % SECOND);
    kiln_write_format(out, "%c%02d%s%02d", offset < 0 ? '-' : '+', seconds / 3600, colon,
                      seconds / 60 % 60);
    if (seconds % 60 || fraction)
        kiln_write_format(out, fraction ? "%s%02d.%06d" : "%s%02d", colon, seconds % 60, fraction);
}

static size_t clock_size(KilnVm *vm, const Moment *moment, const char *timespec) {
    static const struct {
        const char *name;
        uint8_t size;
    } sizes[] = {
        {"hours", 2}, {"minutes", 5}, {"seconds", 8}, {"milliseconds", 12}, {"microseconds", 15}};
    if (strcmp(timespec, "auto") == 0)
        timespec = moment->microsecond ? "microseconds" : "seconds";
    for (size_t i = 0; i < sizeof sizes / sizeof sizes[0]; i++)
        if (strcmp(timespec, sizes[i].name) == 0)
            return sizes[i].size;
    kiln_raise(vm, &kiln_value_error, "Unknown timespec value");
}

static KilnValue finish_with_clock(KilnWriter *out, const Moment *moment, const char *timespec) {
    size_t end = out->size + clock_size(out->vm, moment, timespec);
    kiln_write_format(out, "%02d:%02d:%02d.%06u", moment->hour, moment->minute, moment->second,
                      (unsigned)moment->microsecond);
    out->size = end;
    int64_t offset;
    if (kiln_datetime_offset_of(out->vm, moment, &offset))
        write_offset(out, offset, ":");
    return kiln_writer_str(out);
}

KilnValue kiln_datetime_write_date(KilnVm *vm, void *moment, const KilnArg *args) {
    KilnWriter out;
    kiln_writer_open(vm, &out);
    write_date(&out, moment);
    return kiln_writer_str(&out);
}

KilnValue kiln_datetime_write_time(KilnVm *vm, void *moment, const KilnArg *args) {
    KilnWriter out;
    kiln_writer_open(vm, &out);
    return finish_with_clock(&out, moment, args[0].as_string);
}

KilnValue kiln_datetime_write_both(KilnVm *vm, void *moment, const KilnArg *args) {
    KilnValue given = args[0].value;
    if (given && (!kiln_is_instance(given, &kiln_str_type) || kiln_length(vm, given) != 1))
        kiln_raise(vm, &kiln_type_error, "isoformat() argument 1 must be a unicode character");
    KilnText separator = {"T", 1};
    if (given)
        separator.data = kiln_to_text(vm, given, &separator.size);
    KilnWriter out;
    kiln_writer_open(vm, &out);
    write_date(&out, moment);
    kiln_write(&out, separator.data, separator.size);
    return finish_with_clock(&out, moment, args[1].as_string);
}

KilnValue kiln_datetime_write_offset(KilnVm *vm, void *span, const KilnArg *args) {
    KilnWriter out;
    kiln_writer_open(vm, &out);
    write_offset(&out, kiln_datetime_to_offset(vm, span), args[0].as_string);
    return kiln_writer_str(&out);
}

// ---- Reading ------------------------------------------------------------------------------------

// The text is read for its shape first, and the ranges are checked afterwards.
typedef struct Reading {
    const char *at, *end;
    bool is_bad;
    bool by_week; // `date` is the year, the week and the weekday
    char sign;    // of the offset: '+', '-', 'Z' or none
    int64_t date[3], clock[4], offset[4];
} Reading;

static bool skip(Reading *reading, char wanted) {
    bool is_there = reading->at < reading->end && *reading->at == wanted;
    reading->at += is_there;
    return is_there;
}

static bool at_digit(const Reading *reading) {
    return reading->at < reading->end && *reading->at >= '0' && *reading->at <= '9';
}

static int64_t read_number(Reading *reading, int digits) {
    int64_t number = 0;
    for (; digits && at_digit(reading); digits--)
        number = number * 10 + (*reading->at++ - '0');
    reading->is_bad |= digits != 0;
    return number;
}

// It takes all the text that is left.
static void read_date(Reading *reading) {
    reading->date[0] = read_number(reading, 4);
    bool has_dashes = skip(reading, '-');
    reading->by_week = skip(reading, 'W');
    reading->date[1] = read_number(reading, 2);
    reading->date[2] = 1;
    if (!reading->by_week || reading->at < reading->end) {
        reading->is_bad |= skip(reading, '-') != has_dashes;
        reading->date[2] = read_number(reading, reading->by_week ? 1 : 2);
    }
    reading->is_bad |= reading->at < reading->end;
}

static void read_clock(Reading *reading, int64_t parts[4]) {
    parts[0] = read_number(reading, 2);
    bool has_colons = !at_digit(reading);
    for (size_t i = 1; i < 3; i++) {
        if (has_colons ? !skip(reading, ':') : !at_digit(reading))
            return;
        parts[i] = read_number(reading, 2);
    }
    if (!skip(reading, '.') && !skip(reading, ','))
        return;
    reading->is_bad |= !at_digit(reading);
    for (int weight = SECOND / 10; at_digit(reading); weight /= 10)
        parts[3] += weight * read_number(reading, 1);
}

// Likewise.
static void read_time(Reading *reading) {
    read_clock(reading, reading->clock);
    if (skip(reading, 'Z') || skip(reading, '+') || skip(reading, '-'))
        reading->sign = reading->at[-1];
    if (reading->sign && reading->sign != 'Z')
        read_clock(reading, reading->offset);
    reading->is_bad |= reading->at < reading->end;
}

static int64_t date_of(KilnVm *vm, const Reading *reading) {
    int64_t year = reading->date[0], week = reading->date[1], weekday = reading->date[2];
    if (!reading->by_week)
        return kiln_datetime_of_date(vm, year, reading->date[1], reading->date[2]);
    int64_t ordinal = kiln_calendar_iso_monday(year) + 7 * (week - 1) + weekday - 1;
    if (week < 1 || weekday < 1 || weekday > 7 || ordinal >= kiln_calendar_iso_monday(year + 1))
        kiln_raise(vm, &kiln_value_error, "the year %d has no week %d with a day %d", (int)year,
                   (int)week, (int)weekday);
    CalendarDate date = kiln_calendar_date(ordinal);
    return kiln_datetime_of_date(vm, date.year, date.month, date.day);
}

static KilnValue zone_of(KilnVm *vm, const Reading *reading) {
    if (!reading->sign)
        return NULL;
    const int64_t *parts = reading->offset;
    int64_t size = ((parts[0] * 60 + parts[1]) * 60 + parts[2]) * SECOND + parts[3];
    const KilnType *class = kiln_datetime_class(vm, KIND_ZONE);
    if (!size)
        return kiln_get_attr(vm, kiln_value(class), "utc");
    KilnValue offset = kiln_datetime_span(vm, 0, reading->sign == '-' ? -size : size);
    kiln_datetime_to_offset(vm, offset);
    FixedZone *zone = kiln_new(vm, class);
    zone->offset = offset;
    return kiln_value(zone);
}

static KilnValue finish(KilnVm *vm, void *class, Kind kind, const Reading *reading,
                        KilnValue text) {
    if (reading->is_bad)
        kiln_raise(vm, &kiln_value_error, "Invalid isoformat string: %R", text);
    int64_t wall = kind == KIND_TIME ? 0 : date_of(vm, reading);
    wall += kiln_datetime_of_clock(vm, reading->clock);
    return kiln_datetime_moment(vm, class, kind, wall, zone_of(vm, reading), false);
}

KilnValue kiln_datetime_read_date(KilnVm *vm, void *class, const KilnArg *args) {
    KilnText text = args[0].as_text;
    Reading reading = {.at = text.data, .end = text.data + text.size};
    read_date(&reading);
    return finish(vm, class, KIND_DATE, &reading, args[0].value);
}

KilnValue kiln_datetime_read_time(KilnVm *vm, void *class, const KilnArg *args) {
    KilnText text = args[0].as_text;
    Reading reading = {.at = text.data, .end = text.data + text.size};
    skip(&reading, 'T');
    read_time(&reading);
    return finish(vm, class, KIND_TIME, &reading, args[0].value);
}

static Reading read_both(KilnText text, size_t date_size) {
    Reading reading = {.at = text.data,
                       .end = text.data + (date_size < text.size ? date_size : text.size)};
    read_date(&reading);
    reading.end = text.data + text.size;
    if (!reading.is_bad && reading.at < reading.end) {
        kiln_read_code_point(&reading.at);
        read_time(&reading);
    }
    return reading;
}

// Any character may part the two, a digit or a dash too. So a week is tried with a day and without.
KilnValue kiln_datetime_read_both(KilnVm *vm, void *class, const KilnArg *args) {
    KilnText text = args[0].as_text;
    bool has_dashes = text.size > 4 && text.data[4] == '-';
    Reading reading = read_both(text, has_dashes ? 10 : 8);
    if (reading.is_bad)
        reading = read_both(text, has_dashes ? 8 : 7);
    return finish(vm, class, KIND_DATETIME, &reading, args[0].value);
}
