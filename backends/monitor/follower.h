// isocall serve: follows each leader that has the key, in a process of its own.
#ifndef ISOCALL_FOLLOWER_H
#define ISOCALL_FOLLOWER_H

#include "runner.h"

// Returns the exit status, once a signal has asked it to end. Its runs end with it.
int follower_serve(struct lineup *lineup, const struct runner *runner);

#endif
