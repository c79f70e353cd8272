#include <errno.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "stream.h"

struct tcp {
    struct stream stream; // first, so that its functions can find the socket
    int socket;
};

static int socket_of(const struct stream *stream) {
    return ((const struct tcp *)stream)->socket;
}

static ptrdiff_t judge(struct stream *stream, ssize_t moved) {
    if (moved > 0)
        return moved;
    if (moved < 0 && (errno == EAGAIN || errno == EINTR))
        return 0;
    bool is_closed = moved == 0 || errno == ECONNRESET || errno == EPIPE;
    stream->problem = is_closed ? STREAM_CLOSED : strerror(errno);
    return STREAM_FAILED;
}

static ptrdiff_t tcp_send(struct stream *stream, const void *data, size_t size) {
    return judge(stream, send(socket_of(stream), data, size, MSG_NOSIGNAL));
}

static ptrdiff_t tcp_receive(struct stream *stream, void *data, size_t size) {
    return judge(stream, recv(socket_of(stream), data, size, 0));
}

static struct stream_wait tcp_wait(struct stream *stream, bool has_output) {
    return (struct stream_wait){{socket_of(stream), has_output ? POLLIN | POLLOUT : POLLIN, 0}, -1};
}

static void tcp_close(struct stream *stream, bool is_last) {
    (void)is_last;
    close(socket_of(stream));
    free(stream);
}

static int give_up(int socket) {
    int error = errno;
    close(socket);
    errno = error;
    return -1;
}

static struct stream *wrap(int socket) {
    if (socket < 0)
        return NULL;
    struct tcp *tcp = malloc(sizeof *tcp);
    if (!tcp) {
        give_up(socket);
        return NULL;
    }
    // The monitors make their own batches.
    setsockopt(socket, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    *tcp = (struct tcp){{tcp_send, tcp_receive, tcp_wait, .close = tcp_close}, socket};
    return &tcp->stream;
}

static int create(const struct address *address) {
    return socket(address->socket.ss_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
}

static struct stream *tcp_connect(const struct address *to) {
    int socket = create(to);
    if (socket >= 0 && connect(socket, (const struct sockaddr *)&to->socket, to->size) != 0 &&
        errno != EINPROGRESS)
        socket = give_up(socket);
    return wrap(socket);
}

static int tcp_listen(const struct address *on) {
    int socket = create(on);
    if (socket >= 0 && (setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) != 0 ||
                        bind(socket, (const struct sockaddr *)&on->socket, on->size) != 0 ||
                        listen(socket, SOMAXCONN) != 0))
        return give_up(socket);
    return socket;
}

// NOLINTNEXTLINE(readability-non-const-parameter): other transports replace the listener
static struct stream *tcp_accept(int *listener, struct address *from) {
    from->size = sizeof from->socket;
    return wrap(accept4(*listener, (struct sockaddr *)&from->socket, &from->size,
                        SOCK_NONBLOCK | SOCK_CLOEXEC));
}

const struct transport tcp_transport = {"tcp",       AF_UNSPEC,  SOCK_STREAM,
                                        tcp_connect, tcp_listen, tcp_accept};
