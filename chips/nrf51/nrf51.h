// What the nRF51's drivers share. The manifest defines NRF51_TX, NRF51_RX and NRF51_LOW.
#ifndef NRF51_H
#define NRF51_H

#include "cortex_m.h"

#define GPIO_OUT REGISTER(0x50000504)
#define GPIO_OUTSET REGISTER(0x50000508)
#define GPIO_OUTCLR REGISTER(0x5000050C)
#define GPIO_IN REGISTER(0x50000510)
#define GPIO_DIRSET REGISTER(0x50000518)
#define GPIO_PIN_CNF register_at(0x50000700)

enum { CNF_OUTPUT = 1, CNF_DISCONNECT = 2, CNF_PULL_DOWN = 1 << 2, CNF_PULL_UP = 3 << 2 };

#endif
