// What another monitor sends after the handshake: packets on both lanes, and its testimony.
//
// The input is some traits, and then things that happen, on either side of one peer.
#include <string.h>

#include "fuzz.h"
#include "peer.h"
#include "text.h"

enum trait {
    LEADS = 1,
    HAS_LITTLE_MEMORY = 2,
};

enum happening {
    BYTES_ARRIVE,
    PACKET_ARRIVES, // with a true size, in two pieces
    BYTES_LEAVE,
    TIME_PASSES,
    LINK,
    UNLINK,
    SEND,
    RECEIVE,
    ABORT,
    LEAVE,
    HAPPENINGS,
};

enum {
    LINKS = 4,
    MAX_HAPPENINGS = 200,
    TIMEOUT_MS = 1000,
};

static uint8_t buffer[sizeof(struct iso_packet_header) + UINT16_MAX];
static struct iso_testimony testimony;

static struct world {
    struct iso_peer peer;
    struct input input;
    struct thread {
        struct iso_link *link;
        bool is_sleeping;
    } threads[LINKS];
    struct iso_queue sent[ISO_LANES]; // of a packet that has yet to leave whole
    uint64_t now_ms;
} world;

static void happen(void);

// Others run meanwhile.
static bool sleep_thread(void *owner, unsigned ms) {
    (void)ms;
    struct thread *thread = owner;
    thread->is_sleeping = true;
    happen();
    thread->is_sleeping = false;
    return take(&world.input, 1) & 1;
}

static void wake_thread(void *owner) {
    REQUIRE(((struct thread *)owner)->link);
}

static void notify(struct iso_peer *peer, bool is_urgent) {
    (void)peer, (void)is_urgent;
}

static void arrive(enum iso_lane lane, const uint8_t *bytes, size_t size) {
    uint8_t *room = iso_peer_inlet(&world.peer, lane, size);
    if (!room)
        return;
    memcpy(room, bytes, size);
    iso_peer_take(&world.peer, lane, size);
    REQUIRE(world.peer.loss || iso_queue_size(&world.peer.lanes[lane].in) <
                                   sizeof(struct iso_packet_header) + ISO_MAX_PACKET);
}

static void make_packet_arrive(enum iso_lane lane) {
    struct iso_packet_header *header = (void *)buffer;
    header->kind = (uint8_t)take(&world.input, 1);
    ISO_PUT(header->number, take(&world.input, 1));
    size_t size = take(&world.input, 2), given = take(&world.input, 2);
    ISO_PUT(header->size, size);
    memset(header + 1, (int)take(&world.input, 1), size);
    take_bytes(&world.input, header + 1, iso_min(size, given));
    size_t first = take(&world.input, 1) % (sizeof *header + size);
    arrive(lane, buffer, first);
    arrive(lane, buffer + first, sizeof *header + size - first);
}

// Whatever it has been told, a peer itself sends only whole packets of an allowed size.
static void make_bytes_leave(enum iso_lane lane) {
    const uint8_t *bytes = NULL;
    size_t size = iso_peer_outlet(&world.peer, lane, &bytes);
    size = iso_min(size, take(&world.input, 2));
    struct iso_queue *sent = &world.sent[lane];
    size_t limit = heap_limit;
    heap_limit = SIZE_MAX;
    uint8_t *room = iso_queue_reserve(sent, size, limited_resize);
    heap_limit = limit;
    if (size > 0)
        memcpy(room, bytes, size);
    sent->end += size;
    iso_peer_sent(&world.peer, lane, size);
    for (const struct iso_packet_header *header; iso_queue_size(sent) >= sizeof *header;) {
        header = (const void *)iso_queue_front(sent);
        REQUIRE(header->kind <= ISO_PACKET_FAREWELL && ISO_GET(header->size) <= ISO_MAX_PACKET);
        MILESTONE(header->kind == ISO_PACKET_CREDIT, "credit");
        if (iso_queue_size(sent) < sizeof *header + ISO_GET(header->size))
            break;
        iso_queue_drop(sent, sizeof *header + ISO_GET(header->size));
    }
}

static void use_link(struct thread *thread, enum happening happening) {
    struct iso_link *link = thread->link;
    if (happening == LINK && !link) {
        thread->link = iso_peer_link(&world.peer, (uint32_t)take(&world.input, 1), thread);
    } else if (happening == UNLINK && link) {
        iso_peer_unlink(link);
        thread->link = NULL;
    } else if ((happening == SEND || happening == RECEIVE) && link) {
        size_t size = 1 + (take(&world.input, 2) % UINT16_MAX);
        ptrdiff_t moved = happening == SEND ? link->send(link, buffer, size, 1)
                                            : link->receive(link, buffer, size, 1);
        REQUIRE(moved >= ISO_LINK_CLOSED && moved <= (ptrdiff_t)size);
        REQUIRE(moved <= 0 || happening == SEND || !world.peer.loss);
        MILESTONE(happening == RECEIVE && moved > 0, "data");
        link->flush(link, link->has_data(link));
    }
}

static void happen(void) {
    uint64_t choice = take(&world.input, 1), whom = take(&world.input, 1);
    enum happening happening = choice % HAPPENINGS;
    enum iso_lane lane = whom % ISO_LANES;
    if (happening == BYTES_ARRIVE) {
        size_t size = take(&world.input, 1);
        take_bytes(&world.input, buffer, size);
        arrive(lane, buffer, size);
    } else if (happening == PACKET_ARRIVES) {
        make_packet_arrive(lane);
    } else if (happening == BYTES_LEAVE) {
        make_bytes_leave(lane);
    } else if (happening == TIME_PASSES) {
        world.now_ms += take(&world.input, 2);
        uint64_t next_ms = iso_peer_tick(&world.peer, world.now_ms, whom & 1);
        REQUIRE(world.peer.loss ||
                (next_ms > world.now_ms && next_ms <= world.now_ms + TIMEOUT_MS));
    } else if (happening == ABORT) {
        iso_peer_abort(&world.peer, (uint32_t)whom);
    } else if (happening == LEAVE) {
        iso_peer_leave(&world.peer, testimony.is_given ? &testimony : NULL);
    } else if (!world.threads[whom % LINKS].is_sleeping) {
        use_link(&world.threads[whom % LINKS], happening);
    }
}

// These go to the operator's terminal.
static void check_text(const char *text, size_t capacity, bool has_lines) {
    size_t size = strnlen(text, capacity);
    REQUIRE(size < capacity);
    for (size_t at = 0, length; at < size; at += length) {
        uint32_t point = 0;
        length = iso_decode_utf8((const uint8_t *)text + at, size - at, &point);
        REQUIRE(length > 0 && (point >= ' ' || (has_lines && point == '\n')));
    }
}

static void check_finding(const struct iso_finding *finding) {
    const char *names[] = {finding->call, finding->argument, finding->field};
    const char *lines[] = {finding->reason,      finding->own.value,  finding->own.call,
                           finding->other.value, finding->other.call, finding->advice};
    for (size_t i = 0; i < ISO_COUNT(names); i++)
        check_text(names[i], ISO_NAME_SIZE, false);
    for (size_t i = 0; i < ISO_COUNT(lines); i++)
        check_text(lines[i], ISO_LINE_SIZE, false);
    check_text(finding->policy, ISO_POLICY_SIZE, true);
    REQUIRE(finding->history_count <= ISO_HISTORY);
    for (size_t i = 0; i < finding->history_count; i++)
        check_text(finding->history[i], ISO_LINE_SIZE, false);
    MILESTONE(true, "a testimony");
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const struct iso_peer_host host = {sleep_thread, wake_thread, notify, limited_resize};
    testimony = (struct iso_testimony){0};
    world = (struct world){.input = {data, size}};
    uint64_t traits = take(&world.input, 1);
    heap_limit = traits & HAS_LITTLE_MEMORY ? 8192 : SIZE_MAX;
    world.peer = (struct iso_peer){&host, traits & LEADS, TIMEOUT_MS, TIMEOUT_MS / 4,
                                   .testimony = &testimony};
    world.threads[0].link = iso_peer_link(&world.peer, 0, &world.threads[0]);
    for (unsigned i = 0; i < MAX_HAPPENINGS && world.input.size > 0; i++)
        happen();
    if (testimony.has_finding)
        check_finding(&testimony.finding);
    MILESTONE(world.peer.loss, "a lost peer");
    iso_peer_free(&world.peer);
    for (size_t lane = 0; lane < ISO_LANES; lane++)
        iso_queue_free(&world.sent[lane], limited_resize);
    return 0;
}
