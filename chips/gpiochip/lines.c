// Finding a line among the GPIO chips.
#include "gpiochip.h"

#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <linux/gpio.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

static bool find_on_chip(int chip, const char *path, const char *name, uint32_t *offset) {
    for (*offset = 0;; ++*offset) {
        struct gpio_v2_line_info line = {.offset = *offset};
        char place[64];
        if (ioctl(chip, GPIO_V2_GET_LINEINFO_IOCTL, &line) != 0)
            return false;
        snprintf(place, sizeof place, "%s:%u", path + strlen("/dev/"), (unsigned)*offset);
        if (strcmp(name, place) == 0 || (*name && strncmp(name, line.name, sizeof line.name) == 0))
            return true;
    }
}

int gpiochip_open_line(const char *name, uint32_t *offset) {
    glob_t paths = {0};
    int found = -1, error = ENODEV;
    glob("/dev/gpiochip*", 0, NULL, &paths);
    for (size_t i = 0; found < 0 && i < paths.gl_pathc; i++) {
        int chip = open(paths.gl_pathv[i], O_RDWR | O_CLOEXEC);
        if (chip < 0)
            error = errno;
        else if (find_on_chip(chip, paths.gl_pathv[i], name, offset))
            found = chip;
        else
            close(chip);
    }
    globfree(&paths);
    errno = error;
    return found;
}
