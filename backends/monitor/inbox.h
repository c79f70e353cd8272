// Signals that are sent to the monitor itself.
#ifndef ISOCALL_INBOX_H
#define ISOCALL_INBOX_H

#include <signal.h>
#include <stdbool.h>
#include <stdint.h>

// From now on all signals that can be caught wait here. The monitor's own faults still end it.
void inbox_open(void);
// Readable while one is waiting.
int inbox_descriptor(void);
// Returns the number of the next, or a negative one if none has come by then.
int inbox_await(siginfo_t *info, uint64_t deadline_ms);
// Whether it is one with which a person or a service manager ends a program.
bool inbox_asks_to_end(const siginfo_t *info);
// Not if it is about the monitor's own children or files.
bool inbox_is_for_program(const siginfo_t *info);
// Whether a process gets it too, without the monitor's help.
bool inbox_reaches_by_itself(const siginfo_t *info, pid_t pid);
// Stops the monitor once it has been asked to and the program has. `number` is a signal that has
// come, or 0. Returns whether it still waits for the program to stop.
bool inbox_follow_job_control(int number, bool is_program_stopped);

#endif
