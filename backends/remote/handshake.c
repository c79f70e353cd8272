#include "handshake.h"

#include <signal.h>
#include <stdio.h>
#include <string.h>

#include "fiber.h"
#include "heap.h"
#include "messages.h"
#include "text.h"

enum {
    SLICE_MS = 20,
};

const struct preamble own_preamble = {PREAMBLE_MAGIC, {ISO_PROTOCOL_VERSION}};

// The packet that is being sent, and the last that was received.
static uint8_t outgoing[sizeof(struct iso_packet_header) + MAX_HANDSHAKE_PACKET];
static uint8_t incoming[MAX_HANDSHAKE_PACKET + 1];

const char *preamble_problem(const struct preamble *preamble) {
    static char text[96];
    if (memcmp(preamble->magic, own_preamble.magic, sizeof preamble->magic) != 0)
        return "it is not an isocall monitor";
    snprintf(text, sizeof text, "it speaks protocol version %u, and this monitor version %d",
             (unsigned)ISO_GET(preamble->version), ISO_PROTOCOL_VERSION);
    return ISO_GET(preamble->version) == ISO_PROTOCOL_VERSION ? NULL : text;
}

void digest_policy(const struct lineup *lineup, uint8_t digest[HASH_SIZE]) {
    struct hash *hash = heap_or_exit(hash_start());
    hash_add(hash, lineup->policy->table, lineup->policy->size);
    hash_finish(hash, digest);
}

// A few bytes always have room, unless the partner is stalled. Its next transfer then fails.
void handshake_keep_alive(const struct lineup *lineup, const struct partner *awaited) {
    static uint64_t next_ms;
    if (fiber_now_ms() < next_ms)
        return;
    next_ms = fiber_now_ms() + SLICE_MS;
    for (unsigned i = 0; i < lineup->count; i++) {
        const struct partner *partner = lineup->seats[i].partner;
        for (unsigned lane = 0; partner && lane < ISO_LANES; lane++) {
            struct stream *stream = partner->streams[lane];
            struct iso_packet_header wait = {.kind = HANDSHAKE_WAIT};
            if (!stream)
                continue;
            if (lane == ISO_LANE_CONTROL && partner != awaited &&
                stream->send(stream, &wait, sizeof wait) == 0)
                stream->problem = "it does not read what it is sent";
            stream->tend(stream);
        }
    }
}

// No program is running yet that could take a request to end, so that ends the monitor.
static void await(const struct lineup *lineup, const struct partner *partner, struct stream *stream,
                  bool has_output) {
    sigset_t mask;
    sigfillset(&mask);
    static const int requests[] = {SIGINT, SIGTERM, SIGQUIT, SIGHUP};
    for (size_t i = 0; i < ISO_COUNT(requests); i++)
        sigdelset(&mask, requests[i]);
    handshake_keep_alive(lineup, partner);
    struct stream_wait wait = stream->wait(stream, has_output);
    // What arrives while this side sends must stay where it is.
    if (has_output && (wait.event.events & POLLOUT))
        wait.event.events = POLLOUT;
    long ms = wait.ms >= 0 && wait.ms < SLICE_MS ? wait.ms : SLICE_MS;
    ppoll(&wait.event, 1, &(struct timespec){0, ms * 1000000}, &mask);
}

static const char *transfer(const struct lineup *lineup, const struct partner *partner,
                            struct stream *stream, uint8_t *data, size_t size, bool sends) {
    uint64_t deadline_ms = fiber_now_ms() + partner->peer.timeout_ms;
    for (size_t done = 0; done < size;) {
        ptrdiff_t moved = sends ? stream->send(stream, data + done, size - done)
                                : stream->receive(stream, data + done, size - done);
        if (moved == STREAM_FAILED)
            return stream->problem;
        done += (size_t)moved;
        if (moved > 0)
            deadline_ms = fiber_now_ms() + partner->peer.timeout_ms;
        else if (fiber_now_ms() >= deadline_ms)
            return "it did not answer within --timeout";
        else
            await(lineup, partner, stream, sends);
    }
    return NULL;
}

const char *handshake_write(const struct lineup *lineup, const struct partner *partner,
                            struct stream *stream, const void *data, size_t size) {
    return transfer(lineup, partner, stream, (uint8_t *)data, size, true);
}

const char *handshake_read(const struct lineup *lineup, const struct partner *partner,
                           struct stream *stream, void *data, size_t size) {
    return transfer(lineup, partner, stream, data, size, false);
}

void handshake_give_up(const struct partner *partner, const char *problem) {
    fail(EXIT_CANNOT_START, "cannot start a run with %s: %s", partner->name, problem);
}

static void check(const struct partner *partner, const char *problem) {
    if (problem)
        handshake_give_up(partner, problem);
}

void handshake_reject(const struct partner *partner) {
    handshake_give_up(partner, "it sent a packet that the protocol does not allow");
}

static const char *send_packet(const struct lineup *lineup, const struct partner *partner,
                               struct packet packet) {
    struct iso_packet_header *header = (void *)outgoing;
    if (packet.size > MAX_HANDSHAKE_PACKET)
        return "an argument or a variable is too long to be sent";
    header->kind = (uint8_t)packet.kind;
    ISO_PUT(header->size, packet.size);
    ISO_PUT(header->number, packet.number);
    if (packet.size > 0)
        memcpy(header + 1, packet.payload, packet.size);
    return handshake_write(lineup, partner, partner->streams[ISO_LANE_CONTROL], outgoing,
                           sizeof *header + packet.size);
}

void handshake_send(const struct lineup *lineup, const struct partner *partner,
                    struct packet packet) {
    check(partner, send_packet(lineup, partner, packet));
    handshake_keep_alive(lineup, partner);
}

void handshake_send_text(const struct lineup *lineup, const struct partner *partner,
                         enum handshake_kind kind, const char *text) {
    handshake_send(lineup, partner, (struct packet){kind, 0, strlen(text), (const uint8_t *)text});
}

struct packet handshake_receive(const struct lineup *lineup, const struct partner *partner) {
    struct stream *stream = partner->streams[ISO_LANE_CONTROL];
    struct iso_packet_header header;
    size_t size = 0;
    do {
        handshake_keep_alive(lineup, partner);
        check(partner, handshake_read(lineup, partner, stream, &header, sizeof header));
        size = ISO_GET(header.size);
        check(partner, size > MAX_HANDSHAKE_PACKET ? "it sent a packet that is too big" : NULL);
        check(partner, handshake_read(lineup, partner, stream, incoming, size));
    } while (header.kind == HANDSHAKE_WAIT);
    incoming[size] = '\0';
    uint32_t number = (uint32_t)ISO_GET(header.number);
    if (header.kind == HANDSHAKE_REFUSAL) {
        iso_make_printable((char *)incoming, false);
        bool is_about_program = number == EXIT_CANNOT_EXECUTE || number == EXIT_NOT_FOUND;
        fail(is_about_program ? (enum exit_status)number : EXIT_CANNOT_START,
             "%s refuses the run: %.1024s", partner->name, incoming);
    }
    return (struct packet){header.kind, number, size, incoming};
}

// A socket that is closed with bytes unread takes what it has just sent down with it.
void handshake_refuse(const struct lineup *lineup, int status, const char *text) {
    const struct partner *leader = lineup->seats[ISO_LEADER].partner;
    struct packet refusal = {HANDSHAKE_REFUSAL, (uint32_t)status, strlen(text),
                             (const uint8_t *)text};
    uint64_t deadline_ms = fiber_now_ms() + leader->peer.timeout_ms;
    const char *problem = send_packet(lineup, leader, refusal);
    while (!problem && fiber_now_ms() < deadline_ms)
        problem = handshake_read(lineup, leader, leader->streams[ISO_LANE_CONTROL], incoming,
                                 sizeof incoming);
}
