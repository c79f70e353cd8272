// Cooperative threads. Each runs until it sleeps, so what they share needs no lock.
#ifndef ISOCALL_FIBER_H
#define ISOCALL_FIBER_H

#include <stdbool.h>
#include <stdint.h>

#define FIBER_NEVER UINT64_MAX

struct fiber;

// It starts at the next fibers_run, and is freed when `run` returns. NULL without memory.
struct fiber *fiber_create(void (*run)(void *), void *argument);
// Returns false once the deadline has passed, and true if the fiber was woken first.
bool fiber_sleep(uint64_t deadline_ms);
// Does nothing to a fiber that is not sleeping, or to NULL.
void fiber_wake(struct fiber *fiber);
struct fiber *fiber_current(void);
uint64_t fiber_now_ms(void);

// From outside any fiber: runs all that can. Returns the time by which it must be called again.
uint64_t fibers_run(void);
bool fibers_are_ready(void);

#endif
