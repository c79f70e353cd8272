// --restart: whether, and when, the program starts again after a divergence.
#ifndef ISOCALL_RESTART_H
#define ISOCALL_RESTART_H

#include "runner.h"

struct restarts {
    unsigned total;
    unsigned in_a_row; // since the program was last healthy
};

// After a run that lasted so long. Returns true, having waited, if another is to follow.
bool restart_is_due(struct restarts *restarts, const struct options *options,
                    const struct outcome *outcome, uint64_t lasted_ms);

#endif
