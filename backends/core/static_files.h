// Reads of files that every variant's monitor has a snapshot of.
//
// The leader runs the read as ever. For each piece of its data that equals the snapshot, it sends
// only the place. The bytes that were read decide, and no file time, so no change can race with it.
#ifndef ISOCALL_STATIC_FILES_H
#define ISOCALL_STATIC_FILES_H

#include "internal.h"

struct iso_static_read { // zero before a call's first output
    bool has_looked, is_known, is_counted;
    struct iso_static_place place; // of the next piece
};

// The leader sends an output item, or the place of its bytes. False if the thread has stopped.
bool iso_send_output(struct iso_thread *thread, struct iso_static_read *read,
                     const struct iso_item *item);
// A follower gets either, as an item in the frame at hand. False if it does not come.
bool iso_expect_output(struct iso_thread *thread);

#endif
