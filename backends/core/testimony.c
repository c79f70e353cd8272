#include "testimony.h"

#include "packets.h"
#include "text.h"

void iso_testify(struct iso_testimony *testimony, uint32_t id, const struct iso_thread *thread) {
    testimony->is_given = true;
    testimony->thread = id;
    testimony->sequence = thread ? thread->sequence : 0;
    testimony->has_finding = thread && thread->has_finding;
    if (testimony->has_finding)
        testimony->finding = thread->finding;
}

// Followed by the texts of a finding, if it has one, each with its terminator.
struct packed {
    uint8_t sequence[8], has_finding;
    uint8_t found_at[8], pid[4], has_threads, has_offset, offset[8], history_count;
};

#define TEXT(member) {offsetof(struct iso_finding, member), sizeof((struct iso_finding){0}.member)}

static const struct place {
    size_t offset, capacity;
} named_texts[] = {
    TEXT(call),     TEXT(argument),    TEXT(field),      TEXT(reason), TEXT(own.value),
    TEXT(own.call), TEXT(other.value), TEXT(other.call), TEXT(advice), TEXT(policy),
};

_Static_assert(sizeof(struct packed) + sizeof(struct iso_finding) <= ISO_MAX_PACKET, "it must fit");

static size_t count_texts(const struct iso_testimony *testimony) {
    return testimony->has_finding ? ISO_COUNT(named_texts) + testimony->finding.history_count : 0;
}

static struct place place_of(size_t index) {
    if (index < ISO_COUNT(named_texts))
        return named_texts[index];
    size_t line = index - ISO_COUNT(named_texts);
    return (struct place){offsetof(struct iso_finding, history) + (line * ISO_LINE_SIZE),
                          ISO_LINE_SIZE};
}

size_t iso_pack_testimony(const struct iso_testimony *testimony, uint8_t *to) {
    const struct iso_finding *finding = &testimony->finding;
    struct packed packed = {.has_finding = testimony->has_finding,
                            .has_threads = finding->has_threads,
                            .has_offset = finding->has_offset,
                            .history_count = (uint8_t)finding->history_count};
    ISO_PUT(packed.sequence, testimony->sequence);
    ISO_PUT(packed.found_at, finding->sequence);
    ISO_PUT(packed.pid, (uint64_t)finding->pid);
    ISO_PUT(packed.offset, finding->offset);
    if (to)
        __builtin_memcpy(to, &packed, sizeof packed);
    size_t size = sizeof packed;
    for (size_t i = 0; i < count_texts(testimony); i++) {
        const uint8_t *text = (const uint8_t *)finding + place_of(i).offset;
        for (bool is_over = false; !is_over; text++, size++) {
            is_over = *text == '\0';
            if (to)
                to[size] = *text;
        }
    }
    return size;
}

// Returns the bytes that it took, or 0 if the text has no end in time.
static size_t unpack_text(struct iso_finding *finding, struct place place, const uint8_t *from,
                          size_t size) {
    char *text = (char *)finding + place.offset;
    for (size_t i = 0; i < size && i < place.capacity; i++) {
        text[i] = (char)from[i];
        if (from[i] == '\0') {
            iso_make_printable(text, text == finding->policy);
            return i + 1;
        }
    }
    return 0;
}

bool iso_unpack_testimony(struct iso_testimony *testimony, uint32_t id, const uint8_t *from,
                          size_t size) {
    const struct packed *packed = (const void *)from;
    struct iso_finding *finding = &testimony->finding;
    if (size < sizeof *packed || packed->history_count > ISO_HISTORY)
        return false;
    testimony->thread = finding->thread = id;
    testimony->sequence = ISO_GET(packed->sequence);
    testimony->has_finding = packed->has_finding;
    finding->sequence = ISO_GET(packed->found_at);
    finding->pid = (int32_t)ISO_GET(packed->pid);
    finding->has_threads = packed->has_threads;
    finding->peer = ISO_LEADER;
    finding->has_offset = packed->has_offset;
    finding->offset = ISO_GET(packed->offset);
    finding->history_count = packed->history_count;
    size_t at = sizeof *packed, taken = 1;
    for (size_t i = 0; i < count_texts(testimony) && taken > 0; i++) {
        taken = unpack_text(finding, place_of(i), from + at, size - at);
        at += taken;
    }
    testimony->is_given = taken > 0 && at == size;
    testimony->has_finding &= testimony->is_given;
    return testimony->is_given;
}
