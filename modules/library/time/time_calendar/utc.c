// A board without an operating system has one time zone. zones.c has the others.
#include "calendar.h"

CalendarZone kiln_calendar_zone(KilnVm *vm, int64_t seconds) {
    return (CalendarZone){.name = "UTC"};
}

KILN_MODULE(_calendar, .members = KILN_MEMBERS(CALENDAR_MEMBERS));
