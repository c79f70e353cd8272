// Attaching an object that the kernel knows by a number. On another machine, that number would
// name something else.
#include "hooks.h"
#include "wire.h"

static bool lead_attachment(struct iso_thread *thread, uint64_t *words) {
    if (!iso_has_remote_link(thread))
        return iso_execute(thread, words);
    iso_refuse(thread, ISO_EACCES, " names an object that a remote follower cannot reach");
    return true;
}

static void follow_attachment(struct iso_thread *thread, int64_t result) {
    (void)result;
    uint64_t words[ISO_MAX_WORDS];
    __builtin_memcpy(words, thread->call.words, sizeof words);
    if (iso_has_remote_link(thread))
        iso_reject_frame(thread, ISO_LEADER);
    else
        iso_execute(thread, words);
}

const struct iso_hooks iso_attachment_hooks = {.lead = lead_attachment,
                                               .follow = follow_attachment};
