// What the monitor tells the operator, always on standard error, as text or as lines of JSON.
#ifndef ISOCALL_MESSAGES_H
#define ISOCALL_MESSAGES_H

#include <stdbool.h>

enum exit_status {
    EXIT_DIVERGENCE = 120,
    EXIT_LOST = 121,
    EXIT_CANNOT_START = 125,
    EXIT_CANNOT_EXECUTE = 126,
    EXIT_NOT_FOUND = 127,
    EXIT_SIGNAL_BASE = 128,
};

enum event {
    EVENT_ERROR,
    EVENT_REFUSAL,
    EVENT_STATIC,
    EVENT_DIVERGENCE,
    EVENT_RESTART,
    EVENT_GIVE_UP,
    EVENT_LOST,
    EVENT_KEY,
    EVENT_LISTEN,
    EVENT_FOLLOW,
    EVENT_STRANGER,
    EVENT_DIVERSIFY,
};

extern bool messages_are_json;
// Unless it is NULL, `fail` calls this before it exits.
extern void (*messages_on_failure)(enum exit_status, const char *message);

// `details` are more lines of text, or more members of the object, each after a comma.
void tell_in_detail(enum event event, const char *message, const char *details);
__attribute__((format(printf, 2, 3))) void tell(enum event event, const char *format, ...);
// An error that the monitor outlives.
#define say(...) tell(EVENT_ERROR, __VA_ARGS__)
// The kernel kills every variant as the monitor exits.
__attribute__((format(printf, 2, 3))) _Noreturn void fail(enum exit_status status,
                                                          const char *format, ...);

#endif
