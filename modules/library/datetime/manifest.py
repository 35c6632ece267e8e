metadata(version="0.1.0", description="Dates, times and spans of time.", license="MIT")
require("time_calendar")
native("span.c", "moment.c", "iso.c")
package("datetime")
