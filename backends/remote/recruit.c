#include "recruit.h"

#include <errno.h>
#include <string.h>
#include <sys/random.h>

#include "handshake.h"
#include "heap.h"
#include "key.h"
#include "messages.h"
#include "statics.h"

static struct url urls[ISO_MAX_VARIANTS];

void recruit_prepare(const struct lineup *lineup) {
    const struct options *options = lineup->options;
    bool is_first = true;
    for (unsigned i = 0; i < lineup->count; i++) {
        if (lineup->seats[i].is_local)
            continue;
        if (!options->key)
            fail(EXIT_CANNOT_START, "%s needs --key, with the file that its 'isocall serve' has",
                 options->programs[i]);
        if (is_first)
            key_load(options->key);
        is_first = false;
        url_resolve(&urls[i], options->programs[i]);
    }
}

// Returns a stream to a monitor of this version, or NULL with the problem.
static struct stream *reach(const struct lineup *lineup, const struct partner *partner,
                            const struct transport *transport, const struct address *address,
                            const char **problem) {
    struct stream *stream = transport->connect(address);
    if (!stream) {
        *problem = strerror(errno);
        return NULL;
    }
    struct preamble theirs;
    *problem = handshake_write(lineup, partner, stream, &own_preamble, sizeof own_preamble);
    if (!*problem)
        *problem = handshake_read(lineup, partner, stream, &theirs, sizeof theirs);
    if (!*problem)
        *problem = preamble_problem(&theirs);
    if (!*problem)
        return stream;
    stream->close(stream, true);
    return NULL;
}

// Both lanes go to the first of the host's addresses that answers.
static void connect_lanes(const struct lineup *lineup, struct partner *partner,
                          const struct url *url) {
    struct join join = {.header = {.kind = HANDSHAKE_JOIN, .size = {RUN_ID_SIZE}}};
    if (getrandom(join.run, sizeof join.run, 0) != sizeof join.run)
        fail(EXIT_CANNOT_START, "cannot get random bytes: %s", strerror(errno));
    for (size_t lane = 0, address = 0; lane < ISO_LANES;) {
        const char *problem = NULL;
        struct stream *stream =
            reach(lineup, partner, url->transport, &url->addresses[address], &problem);
        if (stream) {
            stream = partner->streams[lane] = heap_or_exit(tls_wrap(stream, true));
            ISO_PUT(join.header.number, lane++);
            problem = handshake_write(lineup, partner, stream, &join, sizeof join);
        }
        if (problem && (lane > 0 || ++address == url->count))
            handshake_give_up(partner, problem);
    }
}

static void invite(const struct lineup *lineup, unsigned index) {
    const struct partner *partner = lineup->seats[index].partner;
    struct hello hello = {.count = (uint8_t)lineup->count, .index = (uint8_t)index};
    memcpy(hello.specs, iso_digest, sizeof hello.specs);
    digest_policy(lineup, hello.policy);
    ISO_PUT(hello.leader_pid, (uint64_t)lineup->leader_pid);
    ISO_PUT(hello.timeout_ms, partner->peer.timeout_ms);
    ISO_PUT(hello.lag_ms, lineup->lag_ms);
    ISO_PUT(hello.blocked_signals, lineup->signals.blocked);
    ISO_PUT(hello.ignored_signals, lineup->signals.ignored);
    handshake_send(lineup, partner,
                   (struct packet){HANDSHAKE_HELLO, 0, sizeof hello, (const uint8_t *)&hello});
    handshake_send_text(lineup, partner, HANDSHAKE_ARGUMENT, lineup->name);
    for (char *const *word = lineup->arguments; *word; word++)
        handshake_send_text(lineup, partner, HANDSHAKE_ARGUMENT, *word);
    for (char *const *word = lineup->environment; *word; word++)
        handshake_send_text(lineup, partner, HANDSHAKE_VARIABLE, *word);
    statics_offer(lineup, partner);
    handshake_send(lineup, partner, (struct packet){.kind = HANDSHAKE_LAUNCH});
}

static void await_welcome(const struct lineup *lineup, struct seat *seat) {
    struct packet packet = handshake_receive(lineup, seat->partner);
    const struct welcome *welcome = (const void *)packet.payload;
    handshake_require(seat->partner, packet.kind == HANDSHAKE_WELCOME &&
                                         packet.size >= sizeof *welcome &&
                                         welcome->abi < ISO_ABI_COUNT);
    seat->abi = iso_abis[welcome->abi];
    partner_set_heartbeat(seat->partner, ISO_GET(welcome->timeout_ms));
    statics_take_answer(seat->partner, (const uint8_t *)(welcome + 1),
                        packet.size - sizeof *welcome);
}

void recruit_followers(struct lineup *lineup) {
    const struct options *options = lineup->options;
    struct seat *seats = lineup->seats;
    for (unsigned i = 0, recruited = 0; i < lineup->count; i++) {
        if (seats[i].is_local)
            continue;
        if (recruited++ == 0)
            statics_prepare();
        seats[i].partner = partner_create(options->programs[i], false, options_timeout(options));
        connect_lanes(lineup, seats[i].partner, &urls[i]);
        invite(lineup, i);
    }
    uint8_t abis[ISO_MAX_VARIANTS];
    for (unsigned i = 0; i < lineup->count; i++) {
        if (seats[i].partner)
            await_welcome(lineup, &seats[i]);
        abis[i] = seats[i].abi->id;
    }
    // A follower that has started takes no more packets of the handshake.
    struct lineup waiting = *lineup;
    for (unsigned i = 0; i < lineup->count; i++) {
        if (seats[i].partner)
            handshake_send(&waiting, seats[i].partner,
                           (struct packet){HANDSHAKE_START, 0, lineup->count, abis});
        waiting.seats[i].partner = NULL;
    }
}
