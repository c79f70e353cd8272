#include "restart.h"

#include <stdio.h>

#include "fiber.h"
#include "inbox.h"
#include "messages.h"

enum {
    MAX_DOUBLINGS = 6,
};

// Other signals, such as one to reload, are dropped: there is no program to take them.
static bool is_asked_to_end_within(uint64_t wait_ms) {
    uint64_t deadline_ms = fiber_now_ms() + wait_ms;
    siginfo_t info;
    for (;;) {
        bool has_signal = inbox_await(&info, deadline_ms) > 0;
        if (has_signal && inbox_asks_to_end(&info))
            return true;
        if (!has_signal && fiber_now_ms() >= deadline_ms)
            return false;
    }
}

static void announce(const struct restarts *restarts, uint64_t wait_ms) {
    char message[96], details[96];
    double seconds = (double)wait_ms / 1000;
    snprintf(message, sizeof message, "restart %u follows in %g s", restarts->total, seconds);
    snprintf(details, sizeof details, ", \"restart\": %u, \"delay\": %.3f", restarts->total,
             seconds);
    tell_in_detail(EVENT_RESTART, message, messages_are_json ? details : "");
}

bool restart_is_due(struct restarts *restarts, const struct options *options,
                    const struct outcome *outcome, uint64_t lasted_ms) {
    if (!options->restarts || !outcome->is_aborted)
        return false;
    if (lasted_ms >= options->restart_delay_ms << MAX_DOUBLINGS)
        restarts->in_a_row = 0;
    if (options->restart_limit != 0 && restarts->in_a_row >= options->restart_limit) {
        tell(EVENT_GIVE_UP, "no restart: --restart-limit is %u", options->restart_limit);
        return false;
    }
    if (!outcome->was_asked_to_end) {
        uint64_t wait_ms = options->restart_delay_ms << iso_min(restarts->in_a_row, MAX_DOUBLINGS);
        restarts->in_a_row++;
        restarts->total++;
        announce(restarts, wait_ms);
        if (!is_asked_to_end_within(wait_ms))
            return true;
    }
    tell(EVENT_GIVE_UP, "no restart: a signal has asked the run to end");
    return false;
}
