// What the monitor tells the operator, always on standard error.
#ifndef ISOCALL_MESSAGES_H
#define ISOCALL_MESSAGES_H

enum exit_status {
    EXIT_DIVERGENCE = 120,
    EXIT_CANNOT_START = 125,
    EXIT_CANNOT_EXECUTE = 126,
    EXIT_NOT_FOUND = 127,
    EXIT_SIGNAL_BASE = 128,
};

__attribute__((format(printf, 1, 2))) void say(const char *format, ...);
// The kernel kills every variant as the monitor exits.
__attribute__((format(printf, 2, 3))) _Noreturn void fail(enum exit_status status,
                                                          const char *format, ...);

#endif
