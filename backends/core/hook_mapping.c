// Mapping a file that only the leader has open. Each follower maps the same file for itself,
// read-only or as a private copy, while the leader still holds it.
#include "hooks.h"

static bool lead_mapping(struct iso_thread *thread, uint64_t *words) {
    unsigned descriptor = iso_argument_named(thread, "fd");
    if (thread->call.in_memory || thread->call.form->word_of[descriptor] == ISO_NO_WORD) {
        iso_refuse(thread, ISO_ENODEV, " has no register for a follower's own descriptor");
        return true;
    }
    struct iso_plan plan = {thread->scratch.native, ISO_CHUNK};
    bool is_shared = (iso_value_named(thread, "flags") & ISO_MAP_TYPE) != ISO_MAP_PRIVATE;
    int error = iso_backend(thread)->plan_mapping(
        thread->task, (int)thread->call.values[descriptor], is_shared, &plan);
    error = iso_canonical_error(thread, error);
    if (error) {
        iso_refuse(thread, error,
                   error != ISO_ENODEV ? NULL
                                       : " is not of a plain file, or could become writable");
        return true;
    }
    // The followers go first, since they have more ways to fail.
    if (!iso_propose(thread, plan, &error))
        return false;
    if (!error)
        return iso_execute(thread, words);
    iso_refuse(thread, error, " is of a file that a follower cannot map");
    return true;
}

static int map_too(struct iso_thread *thread, struct iso_plan plan) {
    struct iso_call *call = &thread->call;
    int word = (int)call->form->word_of[iso_argument_named(thread, "fd")];
    uint64_t address = 0;
    if (call->in_memory || word == ISO_NO_WORD)
        return ISO_ENODEV;
    int error = iso_backend(thread)->run_mapping(thread->task, plan, (unsigned)word, &address);
    if (error)
        return iso_canonical_error(thread, error);
    iso_collect_result(call, address);
    return 0;
}

// Its own address is already the call's result.
static void follow_mapping(struct iso_thread *thread, int64_t result) {
    (void)thread, (void)result;
}

const struct iso_hooks iso_mapping_hooks = {lead_mapping, map_too, follow_mapping};
