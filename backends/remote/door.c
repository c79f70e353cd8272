#include "door.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "fiber.h"
#include "handshake.h"
#include "messages.h"

enum {
    MAX_VISITORS = 128,
    LINGER_MS = 1000, // for one that is refused to learn why
    REST_MS = 50,     // after the listener has failed, as for want of descriptors
    MAX_LINES_A_SECOND = 100,
};

enum stage {
    STAGE_FREE,
    STAGE_REFUSED,
    STAGE_PREAMBLE,
    STAGE_ANSWER,
    STAGE_JOIN,
    STAGE_JOINED, // it waits for its other lane
};

struct visitor {
    struct stream *stream;
    uint64_t arrival, deadline_ms; // the first counts visitors
    size_t done;                   // bytes of this stage
    enum stage stage;
    struct preamble preamble;
    struct join join;
    char name[URL_SIZE];
};

static const struct transport *transport;
static int listener = -1;
static uint64_t patience_ms, resting_until_ms, arrivals;
static struct visitor visitors[MAX_VISITORS];

void door_open(const char *where, uint64_t timeout_ms) {
    struct url url;
    url_resolve(&url, where);
    transport = url.transport;
    patience_ms = timeout_ms;
    for (size_t i = 0; i < url.count && listener < 0; i++)
        listener = transport->listen(&url.addresses[i]);
    struct address own = {.size = sizeof own.socket};
    if (listener < 0 || getsockname(listener, (struct sockaddr *)&own.socket, &own.size) != 0)
        fail(EXIT_CANNOT_START, "cannot listen on %s: %s", where, strerror(errno));
    char name[URL_SIZE];
    url_format(name, transport, &own);
    tell(EVENT_LISTEN, "listening on %s", name);
}

static void dismiss(struct visitor *visitor, bool is_last) {
    if (visitor->stream)
        visitor->stream->close(visitor->stream, is_last);
    *visitor = (struct visitor){0};
}

// Strangers must not be able to fill the disk with the log.
static void refuse(struct visitor *visitor, const char *why) {
    static uint64_t second;
    static unsigned lines;
    uint64_t now_ms = fiber_now_ms();
    lines = now_ms / 1000 == second ? lines + 1 : 1;
    second = now_ms / 1000;
    if (visitor->stage != STAGE_REFUSED && lines <= MAX_LINES_A_SECOND)
        tell(EVENT_STRANGER, "refused %s: %s", visitor->name, why);
    visitor->stage = STAGE_REFUSED;
    visitor->deadline_ms = now_ms + LINGER_MS;
}

// Those that are refused or have joined are not read from any more, so they cannot be polled.
static bool is_polled(const struct visitor *visitor) {
    return visitor->stage > STAGE_REFUSED && visitor->stage < STAGE_JOINED;
}

// Any stranger can get as far as STAGE_JOIN, so up to there a visitor's progress earns it nothing.
static unsigned standing(const struct visitor *visitor) {
    return is_polled(visitor) ? STAGE_PREAMBLE : visitor->stage;
}

// Of those with the least standing, the oldest makes way.
static struct visitor *make_room(void) {
    struct visitor *least = &visitors[0];
    for (struct visitor *each = visitors; each < visitors + MAX_VISITORS; each++)
        if (standing(each) < standing(least) ||
            (standing(each) == standing(least) && each->arrival < least->arrival))
            least = each;
    if (least->stage != STAGE_FREE)
        refuse(least, "too many others are waiting to show a key");
    dismiss(least, true);
    return least;
}

static void accept_visitor(void) {
    struct address from;
    struct stream *stream = transport->accept(&listener, &from);
    if (!stream) {
        bool is_passing = errno == EAGAIN || errno == ECONNABORTED;
        resting_until_ms = is_passing ? 0 : fiber_now_ms() + REST_MS;
        return;
    }
    struct visitor *visitor = make_room();
    *visitor =
        (struct visitor){stream, ++arrivals, fiber_now_ms() + patience_ms, .stage = STAGE_PREAMBLE};
    url_format(visitor->name, transport, &from);
}

// Returns true once the stage has moved all its bytes.
static bool transfer(struct visitor *visitor, void *data, size_t size) {
    struct stream *stream = visitor->stream;
    while (visitor->done < size) {
        uint8_t *rest = (uint8_t *)data + visitor->done;
        ptrdiff_t moved = visitor->stage == STAGE_ANSWER
                              ? stream->send(stream, rest, size - visitor->done)
                              : stream->receive(stream, rest, size - visitor->done);
        if (moved == STREAM_FAILED)
            refuse(visitor, stream->problem);
        if (moved <= 0)
            return false;
        visitor->done += (size_t)moved;
    }
    visitor->done = 0;
    return true;
}

static bool is_valid(const struct join *join) {
    return join->header.kind == HANDSHAKE_JOIN && ISO_GET(join->header.size) == sizeof join->run &&
           ISO_GET(join->header.number) < ISO_LANES;
}

static void advance(struct visitor *visitor) {
    if (visitor->stage == STAGE_PREAMBLE &&
        transfer(visitor, &visitor->preamble, sizeof visitor->preamble))
        visitor->stage = STAGE_ANSWER;
    // Even a monitor of another version gets the answer, so that it can say what is wrong.
    if (visitor->stage == STAGE_ANSWER &&
        transfer(visitor, (void *)&own_preamble, sizeof own_preamble)) {
        const char *problem = preamble_problem(&visitor->preamble);
        visitor->stream = problem ? visitor->stream : tls_wrap(visitor->stream, false);
        visitor->stage = STAGE_JOIN;
        if (problem || !visitor->stream)
            refuse(visitor, problem ? problem : strerror(ENOMEM));
    }
    if (visitor->stage == STAGE_JOIN && transfer(visitor, &visitor->join, sizeof visitor->join)) {
        visitor->stage = STAGE_JOINED;
        visitor->deadline_ms = fiber_now_ms() + patience_ms;
        if (!is_valid(&visitor->join))
            refuse(visitor, "it sent a packet that the protocol does not allow");
    }
}

static void attend(struct visitor *visitor, bool has_event) {
    if (is_polled(visitor) && has_event)
        advance(visitor);
    else if (visitor->stream && visitor->stream->tend)
        visitor->stream->tend(visitor->stream);
    if (visitor->stage != STAGE_FREE && fiber_now_ms() >= visitor->deadline_ms) {
        refuse(visitor, "it did not finish the handshake within --timeout");
        dismiss(visitor, true);
    }
}

static struct partner *pair(struct visitor *control) {
    if (control->stage != STAGE_JOINED || ISO_GET(control->join.header.number) != ISO_LANE_CONTROL)
        return NULL;
    for (struct visitor *data = visitors; data < visitors + MAX_VISITORS; data++) {
        if (data->stage != STAGE_JOINED || ISO_GET(data->join.header.number) != ISO_LANE_DATA ||
            memcmp(data->join.run, control->join.run, sizeof data->join.run) != 0)
            continue;
        struct partner *leader = partner_create(control->name, true, patience_ms);
        leader->streams[ISO_LANE_CONTROL] = control->stream;
        leader->streams[ISO_LANE_DATA] = data->stream;
        *control = *data = (struct visitor){0};
        return leader;
    }
    return NULL;
}

// Waits once, and returns whether `descriptor` is readable.
static bool turn(int descriptor) {
    struct pollfd events[MAX_VISITORS + 2];
    bool has_timer[MAX_VISITORS] = {0}, is_resting = fiber_now_ms() < resting_until_ms;
    int wait_ms = is_resting ? REST_MS : -1;
    for (size_t i = 0; i < MAX_VISITORS; i++) {
        struct stream *stream = visitors[i].stream;
        struct stream_wait wait = {{.fd = -1}, -1};
        if (is_polled(&visitors[i]))
            wait = stream->wait(stream, visitors[i].stage == STAGE_ANSWER);
        events[i] = wait.event;
        has_timer[i] = wait.ms >= 0;
        if (visitors[i].stage != STAGE_FREE)
            wait_ms = (int)iso_min((unsigned)wait_ms, iso_min((unsigned)wait.ms, REST_MS));
    }
    events[MAX_VISITORS] = (struct pollfd){is_resting ? -1 : listener, POLLIN, 0};
    events[MAX_VISITORS + 1] = (struct pollfd){descriptor, POLLIN, 0};
    poll(events, ISO_COUNT(events), wait_ms);
    for (size_t i = 0; i < MAX_VISITORS; i++)
        attend(&visitors[i], events[i].revents || has_timer[i]);
    if (events[MAX_VISITORS].revents)
        accept_visitor();
    return events[MAX_VISITORS + 1].revents != 0;
}

struct partner *door_admit(int descriptor) {
    do {
        for (size_t i = 0; i < MAX_VISITORS; i++) {
            struct partner *leader = pair(&visitors[i]);
            if (leader)
                return leader;
        }
    } while (!turn(descriptor));
    return NULL;
}

void door_abandon(void) {
    close(listener);
    for (size_t i = 0; i < MAX_VISITORS; i++)
        dismiss(&visitors[i], false);
}
