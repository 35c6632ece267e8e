// What the LM3S6965's drivers share. A pin's number is 8 times its port, from A, plus its bit.
#ifndef LM3S6965_H
#define LM3S6965_H

#include "cortex_m.h"

enum { LM3S_HERTZ = 50000000 };

// Hands a pin to its one peripheral, and pulls it up so that a loose wire is quiet.
void lm3s_select_peripheral(unsigned number);

#endif
