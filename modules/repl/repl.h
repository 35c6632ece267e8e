// The prompt, for a launcher: see kiln/console.h. A process has one console, so one VM at a time.
#ifndef REPL_H
#define REPL_H

#include <kiln/kiln.h>

enum { REPL_SOFT_RESET = -1 };

// Runs `__main__`, unless a tool in the raw mode has asked for this VM, and then serves the console
// while the tasks run. It reports every error itself. Returns an exit status of 0 to 255, after a
// SystemExit or at the end of input; or REPL_SOFT_RESET, for the launcher to close the VM, open
// another and call this again.
int repl_run(KilnVm *vm);

// Likewise, as a desktop's Python does it: there is no `__main__` to run, and Ctrl-D ends it.
int repl_interact(KilnVm *vm);

#endif
