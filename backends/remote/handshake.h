// What two monitors say before a run, as docs/protocol.md describes it.
//
//   door.h     `serve` lets in the streams of a leader that has the key
//   recruit.h  the leader invites its followers          enlist.h   a follower accepts
//   statics.h  both compare their static files
#ifndef ISOCALL_HANDSHAKE_H
#define ISOCALL_HANDSHAKE_H

#include "hash.h"
#include "partner.h"
#include "tls.h"

#define PREAMBLE_MAGIC "ISOCALL"

struct preamble { // before TLS, and the same in every version
    char magic[8];
    uint8_t version[4];
};

enum handshake_kind {
    HANDSHAKE_JOIN = ISO_PACKET_FIRST_OF_HANDSHAKE, // on each lane, with its number
    HANDSHAKE_HELLO,
    HANDSHAKE_ARGUMENT, // the first is argv[0]
    HANDSHAKE_VARIABLE,
    HANDSHAKE_FOLDER,
    HANDSHAKE_FILE, // with the number of its folder
    HANDSHAKE_LAUNCH,
    HANDSHAKE_WELCOME,
    HANDSHAKE_START,   // with the ABI of each variant
    HANDSHAKE_REFUSAL, // with an exit status, and a text
    HANDSHAKE_WAIT,
};

enum {
    MAX_HANDSHAKE_PACKET = 256 * 1024, // twice what the kernel allows one argument
    RUN_ID_SIZE = 16,
};

struct join {
    struct iso_packet_header header;
    uint8_t run[RUN_ID_SIZE]; // at random, the same on both lanes
};

struct hello {
    uint8_t specs[ISO_DIGEST_SIZE], policy[HASH_SIZE];
    uint8_t count, index, leader_pid[4], timeout_ms[8], lag_ms[8];
    uint8_t blocked_signals[8], ignored_signals[8];
};

struct welcome { // followed by a bit for each static file that the follower has too
    uint8_t abi, timeout_ms[8];
};

struct packet {
    enum handshake_kind kind;
    uint32_t number;
    size_t size;
    const uint8_t *payload; // with a zero after it; valid until the next is received
};

extern const struct preamble own_preamble;

// Returns NULL, or what is wrong with the other side; that text lasts until the next call.
const char *preamble_problem(const struct preamble *preamble);
void digest_policy(const struct lineup *lineup, uint8_t digest[HASH_SIZE]);

// These block. They return NULL, or why the stream has failed.
const char *handshake_write(const struct lineup *lineup, const struct partner *partner,
                            struct stream *stream, const void *data, size_t size);
const char *handshake_read(const struct lineup *lineup, const struct partner *partner,
                           struct stream *stream, void *data, size_t size);

// These use the control lane. They exit with a message if it fails, or if the partner refuses.
void handshake_send(const struct lineup *lineup, const struct partner *partner,
                    struct packet packet);
void handshake_send_text(const struct lineup *lineup, const struct partner *partner,
                         enum handshake_kind kind, const char *text);
struct packet handshake_receive(const struct lineup *lineup, const struct partner *partner);
// Exits, since no run can start with that partner.
_Noreturn void handshake_give_up(const struct partner *partner, const char *problem);
// The same, since the protocol does not allow what the partner has sent.
_Noreturn void handshake_reject(const struct partner *partner);
// Tells every partner but the one that is being waited for, if any, that this side is still there.
void handshake_keep_alive(const struct lineup *lineup, const struct partner *awaited);
// A follower's last words. Returns once its leader has had them, or is gone.
void handshake_refuse(const struct lineup *lineup, int status, const char *text);

static inline void handshake_require(const struct partner *partner, bool is_allowed) {
    if (!is_allowed)
        handshake_reject(partner);
}

#endif
