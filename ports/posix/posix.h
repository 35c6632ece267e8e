// What the files of the POSIX port share.
#ifndef KILN_POSIX_H
#define KILN_POSIX_H

#include <stdbool.h>

// Whether this thread is an alarm's, and so stands for an interrupt.
extern _Thread_local bool kiln_posix_is_alarm;

#endif
