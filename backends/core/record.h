// A canonical call as it is remembered for traces and reports: its values, and the start of the
// data behind each pointer.
#ifndef ISOCALL_RECORD_H
#define ISOCALL_RECORD_H

#include "isocall.h"

enum {
    ISO_RECORD_SPACE = (2 * ISO_PATH_MAX) + 1024,
};

struct iso_record {
    uint16_t operation;
    const char *syscall; // of a call without a spec, where this side knows it
    bool has_result;
    int64_t result;
    uint64_t values[ISO_MAX_ARGUMENTS];
    struct iso_item previews[ISO_MAX_ARGUMENTS]; // `data` is NULL where there is none
    size_t used;
    uint8_t space[ISO_RECORD_SPACE];
};

void iso_record_start(struct iso_record *record, unsigned operation, const uint64_t *values);
// Keeps the start of an argument's first item, and ignores any later ones.
void iso_record_add(struct iso_record *record, const struct iso_item *item);
// Adds whatever the record lacks of the call's inputs.
void iso_record_inputs(struct iso_record *record, struct iso_call *call);

#endif
