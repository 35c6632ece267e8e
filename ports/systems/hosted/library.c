// What the ports for POSIX and for Windows share: memory and a console, from the C library.
#include <kiln/console.h>
#include <kiln/port.h>

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

void *kiln_port_allocate(size_t size) {
    return malloc(size);
}

void kiln_port_release(void *block, size_t size) {
    free(block);
}

int kiln_port_descriptor(KilnStream stream) {
    return stream == KILN_STDERR ? 2 : 1;
}

int kiln_port_write(KilnStream stream, const char *text, size_t size) {
    FILE *file = stream == KILN_STDERR ? stderr : stdout;
    // The two streams often share a destination, where their order should hold. A failure here
    // stays on stdout, for its own next write or flush to report.
    if (file == stderr)
        fflush(stdout);
    errno = 0;
    if (size > 0)
        fwrite(text, 1, size, file);
    else
        fflush(file);
    if (!ferror(file))
        return 0;
    clearerr(file);
    return errno ? errno : EIO;
}
