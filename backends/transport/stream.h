// What a transport between machines supplies: ordered, reliable streams of bytes that never block.
// Two monitors use two of them, so that an abort does not queue behind data.
#ifndef ISOCALL_STREAM_H
#define ISOCALL_STREAM_H

#include <poll.h>
#include <stdbool.h>
#include <stddef.h>
#include <sys/socket.h>

enum {
    STREAM_FAILED = -1,
};

struct stream_wait {
    struct pollfd event;
    int ms; // after which `receive` is due even without the event; negative for never
};

struct stream {
    // These return how many bytes they moved, 0 if they would have to wait, or STREAM_FAILED.
    // What `send` has not taken must be offered again unchanged. Wait only after they return 0.
    ptrdiff_t (*send)(struct stream *, const void *data, size_t size);
    ptrdiff_t (*receive)(struct stream *, void *data, size_t size);
    struct stream_wait (*wait)(struct stream *, bool has_output);
    // Keeps a stream going that nobody reads from for now. May be NULL.
    void (*tend)(struct stream *);
    // `is_last` is false if another process carries on with its copy.
    void (*close)(struct stream *, bool is_last);
    const char *problem; // once it has failed
};

struct address {
    struct sockaddr_storage socket;
    socklen_t size;
};

// These return NULL or a negative number, with errno set, on failure.
struct transport {
    const char *scheme;
    int family, type; // of its sockets
    struct stream *(*connect)(const struct address *);
    int (*listen)(const struct address *);
    // Once the listener is readable. It may replace the listener.
    struct stream *(*accept)(int *listener, struct address *from);
};

extern const struct transport tcp_transport, enet_transport;

#define STREAM_CLOSED "it closed the connection"

#endif
