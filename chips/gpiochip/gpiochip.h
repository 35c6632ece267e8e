// What the Linux drivers share.
#ifndef KILN_GPIOCHIP_H
#define KILN_GPIOCHIP_H

#define _DEFAULT_SOURCE

#include "chip_driver.h"
#include "pin_driver.h"

// ---- lines.c ------------------------------------------------------------------------------------

// Opens the chip that has the line of this name, and returns its descriptor, or -1 with errno set.
// "gpiochip1:4" names a line by its place.
int gpiochip_open_line(const char *name, uint32_t *offset);

// ---- watcher.c ----------------------------------------------------------------------------------

// One thread stands in for the interrupts: it calls `ready`, with interrupts masked, whenever the
// descriptor is readable. These two are called with interrupts masked.
typedef struct Watch {
    int descriptor;
    void (*ready)(struct Watch *watch);
    struct Watch *next;
} Watch;

// Returns 0 or an errno.
int gpiochip_watch(Watch *watch);
void gpiochip_unwatch(Watch *watch);

#endif
