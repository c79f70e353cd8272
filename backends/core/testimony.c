#include "testimony.h"

void iso_testify(struct iso_testimony *testimony, uint32_t id, const struct iso_thread *thread) {
    testimony->is_given = true;
    testimony->thread = id;
    testimony->sequence = thread ? thread->sequence : 0;
    testimony->has_finding = thread && thread->has_finding;
    if (testimony->has_finding)
        testimony->finding = thread->finding;
}
