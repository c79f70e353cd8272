// Streams over ENet's reliable packets.
//
// Each stream is a host of its own with one peer, on a connected socket. So it shares no window
// with another, and a process can take it over by itself.
#include <enet/enet.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "stream.h"

enum {
    MAX_PACKET = 32768,
    MAX_IN_FLIGHT = 2 * ENET_PROTOCOL_MAXIMUM_WINDOW_SIZE,
    MAX_WAITING = 1 << 20, // bytes that have arrived out of order
    // The monitors have their own heartbeats, and their own idea of how long is too long.
    PATIENCE_MS = 12 * 3600 * 1000,
    TIMEOUT_LIMIT = 1 << 20,
    SOCKET_BUFFER = 1 << 20,
};

struct enet {
    struct stream stream; // first, so that its functions can find the rest
    ENetHost *host;
    ENetPeer *peer;
    ENetPacket *packet; // the one that is being read
    size_t offset;
    size_t in_flight; // bytes that are not yet acknowledged
};

static ptrdiff_t give_up(struct enet *enet, const char *problem) {
    enet->stream.problem = enet->stream.problem ? enet->stream.problem : problem;
    return STREAM_FAILED;
}

static void configure(ENetPeer *peer) {
    enet_peer_timeout(peer, TIMEOUT_LIMIT, PATIENCE_MS, PATIENCE_MS);
    enet_peer_ping_interval(peer, PATIENCE_MS);
    // The throttle takes a busy monitor for a congested link, and would close the window.
    peer->packetThrottleDeceleration = 0;
}

// Sends what is due, and reads on until a packet has arrived.
static void service(struct enet *enet) {
    ENetEvent event = {0};
    while (!enet->stream.problem) {
        errno = 0; // and so it stays if ENet 1.3.17 fails on a datagram that is too big
        int status = enet_host_service(enet->host, enet->packet ? NULL : &event, 0);
        if (status < 0 && errno != 0 && errno != EAGAIN && errno != EINTR) {
            bool has_gone = errno == ECONNREFUSED && enet->peer->state == ENET_PEER_STATE_CONNECTED;
            give_up(enet, has_gone ? STREAM_CLOSED : strerror(errno));
        } else if (status <= 0) {
            return;
        } else if (event.type == ENET_EVENT_TYPE_DISCONNECT) {
            give_up(enet, STREAM_CLOSED);
        } else if (event.type == ENET_EVENT_TYPE_RECEIVE) {
            enet->packet = event.packet;
            enet->offset = 0;
            return;
        } else {
            configure(enet->peer);
        }
    }
}

static void note_acknowledged(ENetPacket *packet) {
    ((struct enet *)packet->userData)->in_flight -= packet->dataLength;
}

static bool has_room(const struct enet *enet) {
    return enet->peer->state == ENET_PEER_STATE_CONNECTED && enet->in_flight < MAX_IN_FLIGHT;
}

static ptrdiff_t enet_send(struct stream *stream, const void *data, size_t size) {
    struct enet *enet = (struct enet *)stream;
    if (!has_room(enet))
        service(enet);
    if (stream->problem || !has_room(enet))
        return stream->problem ? STREAM_FAILED : 0;
    size = size < MAX_PACKET ? size : MAX_PACKET;
    ENetPacket *packet = enet_packet_create(data, size, ENET_PACKET_FLAG_RELIABLE);
    if (!packet || enet_peer_send(enet->peer, 0, packet) != 0) {
        enet_packet_destroy(packet);
        return give_up(enet, strerror(ENOMEM));
    }
    packet->userData = enet;
    packet->freeCallback = note_acknowledged;
    enet->in_flight += size;
    enet_host_flush(enet->host);
    return (ptrdiff_t)size;
}

static ptrdiff_t enet_receive(struct stream *stream, void *data, size_t size) {
    struct enet *enet = (struct enet *)stream;
    if (!enet->packet)
        service(enet);
    if (!enet->packet)
        return stream->problem ? STREAM_FAILED : 0;
    size_t rest = enet->packet->dataLength - enet->offset;
    size = size < rest ? size : rest;
    if (size > 0)
        memcpy(data, enet->packet->data + enet->offset, size);
    enet->offset += size;
    if (size == rest) {
        enet_packet_destroy(enet->packet);
        enet->packet = NULL;
    }
    return (ptrdiff_t)size;
}

static struct stream_wait enet_wait(struct stream *stream, bool has_output) {
    const struct enet *enet = (struct enet *)stream;
    const ENetPeer *peer = enet->peer;
    struct stream_wait wait = {{enet->host->socket, POLLIN, 0}, -1};
    // A `send` may have read ahead.
    if (enet->packet || stream->problem || (has_output && has_room(enet)))
        wait.ms = 0;
    else if (enet->in_flight > 0 || peer->state != ENET_PEER_STATE_CONNECTED)
        wait.ms = 1 + (int)(peer->roundTripTime / 2); // to send again what was lost
    return wait;
}

static void enet_tend(struct stream *stream) {
    service((struct enet *)stream);
}

static void enet_close(struct stream *stream, bool is_last) {
    struct enet *enet = (struct enet *)stream;
    if (is_last)
        enet_peer_disconnect_now(enet->peer, 0);
    enet_packet_destroy(enet->packet);
    enet_host_destroy(enet->host);
    free(enet);
}

// Takes over the socket, even if it fails.
static struct enet *create(int socket, const struct address *other) {
    struct enet *enet = calloc(1, sizeof *enet);
    ENetHost *host = enet && enet_initialize() == 0 ? enet_host_create(NULL, 1, 1, 0, 0) : NULL;
    if (!host || connect(socket, (const struct sockaddr *)&other->socket, other->size) != 0) {
        int error = errno;
        enet_host_destroy(host);
        free(enet);
        close(socket);
        errno = error;
        return NULL;
    }
    enet_socket_destroy(host->socket);
    host->socket = socket;
    host->maximumPacketSize = MAX_PACKET;
    host->maximumWaitingData = MAX_WAITING;
    enet_socket_set_option(socket, ENET_SOCKOPT_RCVBUF, SOCKET_BUFFER);
    enet->stream = (struct stream){enet_send, enet_receive, enet_wait, enet_tend, enet_close, NULL};
    enet->host = host;
    enet->peer = &host->peers[0];
    return enet;
}

static int create_socket(void) {
    return socket(AF_INET, SOCK_DGRAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
}

static ENetAddress convert(const struct address *address) {
    const struct sockaddr_in *inet = (const struct sockaddr_in *)&address->socket;
    return (ENetAddress){inet->sin_addr.s_addr, ntohs(inet->sin_port)};
}

static struct stream *enet_connect(const struct address *to) {
    int socket = create_socket();
    struct enet *enet = socket < 0 ? NULL : create(socket, to);
    if (!enet)
        return NULL;
    ENetAddress address = convert(to);
    if (!enet_host_connect(enet->host, &address, 1, 0))
        give_up(enet, strerror(ENOMEM));
    return &enet->stream;
}

// Only a socket that shares before it binds can join others, so a second `serve` still fails.
static int bind_socket(const struct address *on, bool joins) {
    int socket = create_socket();
    if (socket < 0)
        return -1;
    if (setsockopt(socket, SOL_SOCKET, SO_REUSEPORT, &(int){joins}, sizeof(int)) == 0 &&
        bind(socket, (const struct sockaddr *)&on->socket, on->size) == 0 &&
        setsockopt(socket, SOL_SOCKET, SO_REUSEPORT, &(int){1}, sizeof(int)) == 0)
        return socket;
    int error = errno;
    close(socket);
    errno = error;
    return -1;
}

static int enet_listen(const struct address *on) {
    return bind_socket(on, false);
}

// Datagrams of others that were already waiting in the socket must not take the one peer.
static int drop_others(ENetHost *host, ENetEvent *event) {
    (void)event;
    return host->receivedAddress.host != host->address.host ||
           host->receivedAddress.port != host->address.port;
}

// For the one peer of a stream that has been closed, and so from no stranger.
static bool is_late(const ENetProtocolHeader *header) {
    return (ntohs(header->peerID) & ENET_PROTOCOL_MAXIMUM_PEER_ID) == 0;
}

// The socket with the first datagram becomes the stream's, and a new one listens in its place.
static struct stream *enet_accept(int *listener, struct address *from) {
    struct address own = {.size = sizeof own.socket};
    from->size = sizeof from->socket;
    ENetProtocolHeader header;
    ssize_t size = recvfrom(*listener, &header, sizeof header, MSG_PEEK,
                            (struct sockaddr *)&from->socket, &from->size);
    if (size < 0 || getsockname(*listener, (struct sockaddr *)&own.socket, &own.size) != 0)
        return NULL;
    if (size == sizeof header && is_late(&header)) {
        recv(*listener, NULL, 0, 0);
        errno = EAGAIN;
        return NULL;
    }
    int socket = *listener, next = bind_socket(&own, true);
    if (next < 0)
        return NULL;
    *listener = next;
    struct enet *enet = create(socket, from);
    if (!enet)
        return NULL;
    enet->host->address = convert(from);
    enet->host->intercept = drop_others;
    service(enet);
    if (enet->peer->state == ENET_PEER_STATE_DISCONNECTED)
        give_up(enet, "it sent a datagram that opens no ENet connection");
    return &enet->stream;
}

const struct transport enet_transport = {"enet",       AF_INET,     SOCK_DGRAM,
                                         enet_connect, enet_listen, enet_accept};
