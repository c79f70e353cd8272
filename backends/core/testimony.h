// What one variant can say about the thread in which a run was stopped.
#ifndef ISOCALL_TESTIMONY_H
#define ISOCALL_TESTIMONY_H

#include "engine.h"

struct iso_testimony {
    bool is_given; // else the variant is on a machine that has not told
    bool has_finding;
    uint32_t thread;   // its id
    uint64_t sequence; // matched calls that it had reached
    struct iso_finding finding;
};

// `thread` is NULL if the variant has no thread of this id.
void iso_testify(struct iso_testimony *testimony, uint32_t id, const struct iso_thread *thread);

// A follower's, for its farewell. Returns the size; with `to` NULL, it does no more than that.
size_t iso_pack_testimony(const struct iso_testimony *testimony, uint8_t *to);
// False if it is malformed.
bool iso_unpack_testimony(struct iso_testimony *testimony, uint32_t id, const uint8_t *from,
                          size_t size);

#endif
