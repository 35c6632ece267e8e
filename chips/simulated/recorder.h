// Between the simulated pins and what records them.
#ifndef SIMULATED_RECORDER_H
#define SIMULATED_RECORDER_H

#include "simulated.h"

enum { SIMULATED_PAD_COUNT = 24 };

// Interrupts are masked. The level may be what it was.
void simulated_record_level(unsigned number, SimulatedLevel level);

#endif
