// Canonical calls as text, which is the same on every ABI.
#ifndef ISOCALL_DESCRIBE_H
#define ISOCALL_DESCRIBE_H

#include "record.h"
#include "text.h"

void iso_describe_value(struct iso_text *text, enum iso_kind kind, unsigned set, uint64_t value);
void iso_describe_field(struct iso_text *text, const struct iso_field *field,
                        const uint8_t *shadow);
void iso_describe_item(struct iso_text *text, const struct iso_item *item);
void iso_describe_argument(struct iso_text *text, const struct iso_record *record, unsigned index);
void iso_describe_result(struct iso_text *text, const struct iso_record *record);
// As in: write(fd=1, buf="hi\n", count=3) = 3
void iso_describe_call(struct iso_text *text, const struct iso_record *record);

#endif
