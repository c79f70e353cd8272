// Signals that are sent to the monitor itself.
#ifndef ISOCALL_INBOX_H
#define ISOCALL_INBOX_H

#include <signal.h>
#include <stdbool.h>
#include <stdint.h>

// From now on all signals that can be caught wait here. The monitor's own faults still end it.
void inbox_open(void);
// Returns the number of the next, or a negative one if none has come by then.
int inbox_await(siginfo_t *info, uint64_t deadline_ms);
// Whether it is one with which a person or a service manager ends a program.
bool inbox_asks_to_end(const siginfo_t *info);

#endif
