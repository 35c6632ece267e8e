#ifndef START_H
#define START_H

#include <stdint.h>

extern volatile uint64_t milliseconds;

void send(char byte);

#endif
