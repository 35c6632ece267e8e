#include "core/assertions.h"

#include <kiln/port.h>

#include <string.h>

static void say(const char *text) {
    kiln_port_write(KILN_STDERR, text, strlen(text));
}

void kn_assertion_failed(const char *file, int line, const char *condition) {
    char digits[12] = {0}, *first = digits + sizeof digits - 1;
    for (; line > 0; line /= 10)
        *--first = (char)('0' + line % 10);
    kiln_port_write(KILN_STDOUT, "", 0); // flushes what the program has printed
    say(file);
    say(":");
    say(first);
    say(": assertion failed: ");
    say(condition);
    say("\n");
    __builtin_trap();
}
