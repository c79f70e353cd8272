// A link that may drop, repeat, damage or invent each frame.
#include <stdlib.h>
#include <string.h>

#include "frames.h"
#include "wire.h"

enum {
    MAX_TIMEOUTS = 8,
    MAX_WAITING = 1 << 20,
};

enum tampering {
    DROP = 1,
    REPEAT,
    CUT,
    DAMAGE_HEADER,
    DAMAGE_PAYLOAD,
    RESIZE,
    INVENT, // one before it
    TAMPERINGS,
};

static void *resize(void *memory, size_t size) {
    if (size > 0)
        return realloc(memory, size);
    free(memory);
    return NULL;
}

static uint8_t *append(struct iso_queue *queue, const void *bytes, size_t size) {
    uint8_t *room = iso_queue_reserve(queue, size, resize);
    queue->end += size;
    return bytes ? memcpy(room, bytes, size) : memset(room, 0, size);
}

// Adds a header like this one, and returns the room for a payload of any size.
static uint8_t *append_resized(struct iso_queue *to, struct iso_wire_header header, size_t *size) {
    *size = take(&stage.fate, 1);
    *size = *size == UINT8_MAX ? take(&stage.fate, 2) : *size;
    ISO_PUT(header.size, *size);
    append(to, &header, sizeof header);
    return append(to, NULL, *size);
}

static void pass_on(struct mock_link *link, uint8_t *frame, size_t size) {
    struct iso_queue *to = &link->task->twin->link.arrived;
    struct iso_wire_header header = *(struct iso_wire_header *)frame;
    uint64_t tampering = take(&stage.fate, 1) % TAMPERINGS;
    size_t payload = size - sizeof header, new_size = 0;
    stage.is_tampered |= tampering != 0;
    link->is_cut |= tampering == CUT || iso_queue_size(to) > MAX_WAITING;
    if (tampering == DAMAGE_HEADER) {
        scramble(&stage.fate, frame, sizeof header);
    } else if (tampering == DAMAGE_PAYLOAD) {
        scramble(&stage.fate, frame + sizeof header, payload);
    } else if (tampering == REPEAT) {
        append(to, frame, size);
    } else if (tampering == RESIZE) {
        uint8_t *room = append_resized(to, header, &new_size);
        memcpy(room, frame + sizeof header, iso_min(new_size, payload));
    } else if (tampering == INVENT) {
        header.kind = take(&stage.fate, 1) % (ISO_FRAME_STATIC + 1);
        uint8_t *room = append_resized(to, header, &new_size);
        take_bytes(&stage.fate, room, iso_min(new_size, take(&stage.fate, 1)));
    }
    if (tampering != DROP && tampering != RESIZE && !link->is_cut)
        append(to, frame, size);
}

static ptrdiff_t send(struct iso_link *functions, const void *data, size_t size, unsigned wait_ms) {
    (void)wait_ms;
    struct mock_link *link = (struct mock_link *)functions;
    if (link->is_cut)
        return ISO_LINK_CLOSED;
    append(&link->begun, data, size);
    const struct iso_wire_header *header = (const void *)iso_queue_front(&link->begun);
    size_t begun = iso_queue_size(&link->begun);
    if (begun >= sizeof *header && begun >= sizeof *header + ISO_GET(header->size)) {
        REQUIRE(begun == sizeof *header + ISO_GET(header->size));
        pass_on(link, iso_queue_front(&link->begun), begun);
        iso_queue_drop(&link->begun, begun);
    }
    return (ptrdiff_t)size;
}

// If the twin has sent nothing in its turn, both are waiting, and time passes.
static ptrdiff_t receive(struct iso_link *functions, void *data, size_t size, unsigned wait_ms) {
    (void)wait_ms;
    struct mock_link *link = (struct mock_link *)functions;
    const struct iso_task *twin = link->task->twin;
    if (iso_queue_size(&link->arrived) == 0)
        context_switch(&link->task->context, &stage.scheduler, false);
    if (iso_queue_size(&link->arrived) == 0)
        return twin->is_done || twin->link.is_cut || ++stage.timeouts > MAX_TIMEOUTS
                   ? ISO_LINK_CLOSED
                   : 0;
    size = iso_min(size, iso_queue_size(&link->arrived));
    memcpy(data, iso_queue_front(&link->arrived), size);
    iso_queue_drop(&link->arrived, size);
    return (ptrdiff_t)size;
}

static void flush(struct iso_link *functions, bool is_urgent) {
    (void)functions, (void)is_urgent;
}

static bool has_data(struct iso_link *functions) {
    return iso_queue_size(&((struct mock_link *)functions)->arrived) > 0;
}

void mock_link_create(struct iso_task *task, bool is_remote) {
    task->link = (struct mock_link){{send, receive, flush, has_data, is_remote}, .task = task};
}

void mock_link_free(struct iso_task *task) {
    iso_queue_free(&task->link.begun, resize);
    iso_queue_free(&task->link.arrived, resize);
}
