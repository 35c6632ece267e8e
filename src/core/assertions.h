// Assertions: what the core believes about itself, written so that a build can check it.
//
// An assertion is true whatever a Python program does, so one that fails is a bug in C. Bad input
// is no case for one: that raises an exception. They are checked when KILN_OPTION_ASSERT is 1 (see
// options.h). Otherwise the condition is still compiled, so that it cannot go stale, but it is not
// evaluated and leaves no code. So it must have no effects. It should also be quick, since the
// stress builds run it a great many times.
#ifndef KILN_ASSERTIONS_H
#define KILN_ASSERTIONS_H

#include "core/options.h"

#include <kiln/module.h>

// Writes the place and the condition to the console and traps, so that a debugger stops there.
KN_NORETURN void kn_assertion_failed(const char *file, int line, const char *condition);

#define KN_ASSERT(condition)                                                                  \
    (KILN_OPTION_ASSERT && !(condition) ? kn_assertion_failed(__FILE__, __LINE__, #condition) \
                                        : (void)0)

// The value of `expression`, which may be evaluated only where `condition` holds.
#define KN_CHECKED(condition, expression) (KN_ASSERT(condition), (expression))

#endif
