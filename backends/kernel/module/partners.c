#include "partners.h"

#include <linux/file.h>
#include <linux/slab.h>
#include <net/inet_connection_sock.h>
#include <net/tcp.h>

#include "run.h"

enum {
    PIECE = 16384,         // the most that a TLS record holds
    PIECES_IN_A_TURN = 16, // so that a busy lane starves neither the other nor the variants
    LONGEST_PAUSE_MS = 1000,
    TESTIMONY_MS = 2 * GRACE_MS, // a follower's grace, and its time to kill
};

#define for_each_partner(partner, run)                                                             \
    for (unsigned index_ = 0; index_ < ISO_MAX_VARIANTS; index_++)                                 \
        if (((partner) = READ_ONCE((run)->variants[index_].partner)) != NULL)

static uint64_t now_ms(void) {
    return (uint64_t)ktime_to_ms(ktime_get());
}

static void stir(struct partner *partner) {
    if (READ_ONCE(partner->is_running))
        queue_work(system_highpri_wq, &partner->turn);
}

static void stir_in(struct partner *partner, uint64_t ms) {
    if (partner->is_running)
        hrtimer_start(&partner->timer, ms_to_ktime(ms), HRTIMER_MODE_REL);
}

static enum hrtimer_restart see_time(struct hrtimer *timer) {
    stir(container_of(timer, struct partner, timer));
    return HRTIMER_NORESTART;
}

static int see_socket(wait_queue_entry_t *watch, unsigned mode, int flags, void *events) {
    (void)mode, (void)flags, (void)events;
    stir(container_of(watch, struct lane, watch)->partner);
    return 0;
}

static bool sleep_task(void *owner, unsigned ms) {
    return task_sleep(owner, ms);
}

static void wake_task(void *owner) {
    task_wake(owner);
}

static void notify(struct iso_peer *peer, bool is_urgent) {
    struct partner *partner = (struct partner *)peer;
    if (is_urgent)
        stir(partner);
    else if (!partner->has_batch)
        stir_in(partner, ISO_BATCH_MS);
    partner->has_batch = true;
}

static const struct iso_peer_host host = {sleep_task, wake_task, notify, kernel_resize};

static const char *explain(int error) {
    if (error == 0 || error == -ECONNRESET || error == -EPIPE)
        return "it closed the connection";
    return error == -EBADMSG || error == -EMSGSIZE || error == -EINVAL || error == -EIO
               ? "its TLS records are damaged"
               : "its connection has failed";
}

// Returns NULL, or why the lane has failed.
static const char *receive_lane(struct partner *partner, enum iso_lane lane) {
    for (unsigned i = 0; i < PIECES_IN_A_TURN; i++) {
        struct kvec room = {iso_peer_inlet(&partner->peer, lane, PIECE), PIECE};
        if (!room.iov_base)
            return NULL;
        struct msghdr message = {0};
        int moved =
            kernel_recvmsg(partner->lanes[lane].socket, &message, &room, 1, PIECE, MSG_DONTWAIT);
        if (moved <= 0)
            return moved == -EAGAIN ? NULL : explain(moved);
        iso_peer_take(&partner->peer, lane, (size_t)moved);
        partner->received_bytes += (uint64_t)moved;
    }
    stir(partner);
    return NULL;
}

static const char *send_lane(struct partner *partner, enum iso_lane lane) {
    const uint8_t *data = NULL;
    for (size_t size; (size = iso_peer_outlet(&partner->peer, lane, &data)) > 0;) {
        struct msghdr message = {.msg_flags = MSG_DONTWAIT | MSG_NOSIGNAL};
        struct kvec bytes = {(void *)data, size};
        int moved = kernel_sendmsg(partner->lanes[lane].socket, &message, &bytes, 1, size);
        if (moved <= 0)
            return moved == -EAGAIN ? NULL : explain(moved);
        iso_peer_sent(&partner->peer, lane, (size_t)moved);
        partner->sent_bytes += (uint64_t)moved;
        partner->batches += lane == ISO_LANE_DATA;
    }
    return NULL;
}

// The control lane comes first. A partner's last words, such as an abort, may be on it.
static void on_each_lane(struct partner *partner,
                         const char *(*move)(struct partner *, enum iso_lane)) {
    for (unsigned lane = 0; lane < ISO_LANES; lane++) {
        const char *problem = move(partner, lane);
        if (problem) {
            receive_lane(partner, ISO_LANE_CONTROL);
            iso_peer_lose(&partner->peer, problem);
        }
    }
}

// A follower may yet find that its variant has not ended alike, so its leader awaits its farewell.
static bool is_overdue(struct partner *partner) {
    const struct iso_variant *home = &partner->home->core;
    partner->idle_since_ms = partner->idle_since_ms ? partner->idle_since_ms : now_ms();
    uint64_t allowed_ms = partner->home->run->is_aborted ? TESTIMONY_MS : home->lag_ms;
    return allowed_ms > 0 &&
           now_ms() - partner->idle_since_ms > allowed_ms + partner->peer.timeout_ms;
}

static void heed(struct partner *partner) {
    struct run *run = partner->home->run;
    const struct iso_peer *peer = &partner->peer;
    if (peer->has_aborted && !partner->has_said_farewell)
        run_abort(run, peer->culprit);
    bool has_parted = partner->has_said_farewell || (peer->has_left && !READ_ONCE(run->task_count));
    if (peer->loss && !has_parted)
        run_lose(run, partner->index, peer->loss);
}

static void tell_news(struct partner *partner) {
    struct run *run = partner->home->run;
    struct iso_peer *peer = &partner->peer;
    spin_lock(&run->lock);
    bool has_diverged = run->has_diverged, is_empty = run->task_count == 0;
    spin_unlock(&run->lock);
    if (READ_ONCE(run->is_all_killed))
        iso_peer_halt(peer);
    if (has_diverged && !partner->has_said_farewell)
        iso_peer_abort(peer, run->culprit);
    if (is_empty && peer->leads && !partner->has_said_farewell && !peer->loss) {
        partner->has_said_farewell = true;
        iso_peer_leave(peer, has_diverged ? &partner->home->testimony : NULL);
    }
    if (is_empty && !peer->leads && !peer->has_left && is_overdue(partner))
        iso_peer_lose(peer, "it did not say how its variant has ended");
}

static void take_turn(struct work_struct *turn) {
    struct partner *partner = container_of(turn, struct partner, turn);
    struct run *run = partner->home->run;
    struct iso_peer *peer = &partner->peer;
    mutex_lock(&partner->home->lock);
    if (!partner->is_running) {
        mutex_unlock(&partner->home->lock);
        return;
    }
    on_each_lane(partner, receive_lane);
    heed(partner);
    tell_news(partner);
    uint64_t now = now_ms(), next_ms = iso_peer_tick(peer, now, atomic_read(&run->suspended) > 0);
    on_each_lane(partner, send_lane);
    heed(partner);
    partner->has_batch = false;
    if (!peer->loss)
        stir_in(partner, clamp_t(uint64_t, next_ms - iso_min(next_ms, now), 1, LONGEST_PAUSE_MS));
    WRITE_ONCE(partner->is_settled, peer->loss || peer->has_left);
    mutex_unlock(&partner->home->lock);
    if (run_is_over(run))
        wake_up_interruptible(&run->news);
}

static void close_lanes(struct partner *partner) {
    for (unsigned i = 0; i < ISO_LANES; i++) {
        if (partner->lanes[i].socket)
            sockfd_put(partner->lanes[i].socket);
        partner->lanes[i].socket = NULL;
    }
}

static bool is_encrypted(const struct socket *socket) {
    const struct tcp_ulp_ops *layer =
        sk_is_tcp(socket->sk) ? inet_csk(socket->sk)->icsk_ulp_ops : NULL;
    return layer && !strcmp(layer->name, "tls");
}

static int open_lanes(struct partner *partner, const struct control_partner *request) {
    for (unsigned i = 0; i < ISO_LANES; i++) {
        int error = 0;
        struct lane *lane = &partner->lanes[i];
        lane->partner = partner;
        lane->socket = sockfd_lookup(request->sockets[i], &error);
        if (!lane->socket || !is_encrypted(lane->socket))
            return lane->socket ? -EPROTONOSUPPORT : error;
        init_waitqueue_func_entry(&lane->watch, see_socket);
    }
    return 0;
}

// A leader talks to each follower that is elsewhere, and such a follower is alone on its machine.
static struct variant *home_of(struct run *run, unsigned index) {
    struct variant *home = NULL;
    for (unsigned i = 0; i < (index == ISO_LEADER ? run->count : 1); i++) {
        if (run->variants[i].is_local && home)
            return NULL;
        home = run->variants[i].is_local ? &run->variants[i] : home;
    }
    return home;
}

int partner_connect(struct run *run, const struct control_partner *request) {
    if (request->variant >= run->count || !request->timeout_ms || !request->heartbeat_ms)
        return -EINVAL;
    struct variant *variant = &run->variants[request->variant],
                   *home = home_of(run, request->variant);
    if (variant->is_local || variant->partner || !home)
        return -EINVAL;
    struct partner *partner = kzalloc(sizeof *partner, GFP_KERNEL_ACCOUNT);
    int error = partner ? open_lanes(partner, request) : -ENOMEM;
    if (error && partner) {
        close_lanes(partner);
        kfree(partner);
    }
    if (error)
        return error;
    partner->peer.host = &host;
    partner->peer.leads = request->variant == ISO_LEADER;
    partner->peer.timeout_ms = request->timeout_ms;
    partner->peer.heartbeat_ms = request->heartbeat_ms;
    partner->peer.testimony = &variant->testimony;
    partner->index = request->variant;
    partner->home = home;
    INIT_WORK(&partner->turn, take_turn);
    hrtimer_init(&partner->timer, CLOCK_MONOTONIC, HRTIMER_MODE_REL);
    partner->timer.function = see_time;
    for (unsigned i = 0; i < ISO_LANES; i++)
        add_wait_queue(&partner->lanes[i].socket->wq.wait, &partner->lanes[i].watch);
    smp_store_release(&variant->partner, partner);
    return 0;
}

void partners_start(struct run *run) {
    struct partner *partner;
    for_each_partner(partner, run) {
        WRITE_ONCE(partner->is_running, true);
        stir(partner);
    }
}

void partners_stir(struct run *run) {
    struct partner *partner;
    for_each_partner(partner, run)
        stir(partner);
}

void partners_heed(struct variant *home) {
    struct partner *partner;
    for_each_partner(partner, home->run)
        if (partner->home == home)
            heed(partner);
}

void partners_stop(struct run *run) {
    struct partner *partner;
    for_each_partner(partner, run) {
        mutex_lock(&partner->home->lock);
        WRITE_ONCE(partner->is_running, false);
        iso_peer_lose(&partner->peer, "the launcher has gone");
        mutex_unlock(&partner->home->lock);
        for (unsigned i = 0; i < ISO_LANES; i++)
            remove_wait_queue(&partner->lanes[i].socket->wq.wait, &partner->lanes[i].watch);
        hrtimer_cancel(&partner->timer);
        cancel_work_sync(&partner->turn);
        close_lanes(partner);
    }
}

void partners_free(struct run *run) {
    struct partner *partner;
    // A task may have stirred one as it was being stopped. Such a turn does nothing.
    for_each_partner(partner, run)
        cancel_work_sync(&partner->turn);
    for_each_partner(partner, run) {
        WRITE_ONCE(run->variants[partner->index].partner, NULL);
        iso_peer_free(&partner->peer);
        kfree(partner);
    }
}
