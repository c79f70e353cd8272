// What the monitors of other machines mean for a run.
#include "partner.h"
#include "run.h"

enum {
    TESTIMONY_MS = 2 * GRACE_MS, // a follower's grace, and its time to kill
};

struct iso_peer *run_peer(const struct run *run, unsigned variant) {
    struct partner *partner = run->is_started ? run->lineup->seats[variant].partner : NULL;
    return partner ? &partner->peer : NULL;
}

void run_tell_abort(const struct run *run) {
    for (unsigned i = 0; i < run->lineup->count; i++)
        if (run_peer(run, i))
            iso_peer_abort(run_peer(run, i), run->culprit);
}

void run_halt_peers(const struct run *run) {
    for (unsigned i = 0; i < run->lineup->count; i++)
        if (run_peer(run, i))
            iso_peer_halt(run_peer(run, i));
}

static bool is_awaited(const struct iso_peer *peer) {
    return peer && !peer->leads && !peer->has_left && !peer->loss;
}

// A follower may yet find that its variant has not ended alike.
bool run_awaits_farewell(const struct run *run) {
    for (unsigned i = 0; i < run->lineup->count; i++)
        if (is_awaited(run_peer(run, i)) && (!run->loss || run->has_diverged))
            return true;
    return false;
}

static bool is_overdue(struct run *run, const struct iso_peer *peer) {
    if (run->serving > 0 || !is_awaited(peer))
        return false;
    run->idle_since_ms = run->idle_since_ms ? run->idle_since_ms : fiber_now_ms();
    uint64_t allowed_ms = run->is_aborted ? TESTIMONY_MS : run->lineup->lag_ms;
    return allowed_ms > 0 && fiber_now_ms() - run->idle_since_ms > allowed_ms + peer->timeout_ms;
}

void run_heed_peers(struct run *run) {
    for (unsigned i = 0; i < run->lineup->count; i++) {
        struct iso_peer *peer = run_peer(run, i);
        if (!peer)
            continue;
        if (peer->has_aborted)
            run_abort(run, peer->culprit);
        if (is_overdue(run, peer))
            iso_peer_lose(peer, "it did not say how its variant has ended");
        if (peer->loss && !run->loss && !(peer->has_left && run->serving == 0))
            run_lose(run, i, peer->loss);
    }
}

bool run_is_suspended(const struct run *run) {
    const struct iso_peer *leader = run_peer(run, ISO_LEADER);
    return run->suspended > 0 || (leader && leader->is_suspended);
}
