#include "hooks.h"

#include "paths.h"
#include "wire.h"

const struct iso_hooks *iso_hooks_of(const struct iso_thread *thread) {
    static const struct iso_hooks none = {0};
    static const struct iso_hooks *const all[ISO_HOOK_COUNT] = {
        [ISO_HOOK_NONE] = &none,
        [ISO_HOOK_SIGNAL] = &iso_signal_hooks,
        [ISO_HOOK_SIGNAL_VALUE] = &iso_signal_value_hooks,
        [ISO_HOOK_CLONE] = &iso_clone_hooks,
        [ISO_HOOK_EXEC] = &iso_exec_hooks,
        [ISO_HOOK_WAIT] = &iso_wait_hooks,
        [ISO_HOOK_MAPPING] = &iso_mapping_hooks,
        [ISO_HOOK_ATTACHMENT] = &iso_attachment_hooks,
    };
    return all[thread->rule.hook];
}

bool iso_propose(struct iso_thread *thread, struct iso_plan plan, int *error) {
    struct iso_item item = {.size = (uint32_t)plan.size, .data = plan.data};
    return iso_send_to_all(thread, ISO_FRAME_PLAN, &item) && iso_await_consent(thread, error);
}

bool iso_await_consent(struct iso_thread *thread, int *error) {
    *error = 0;
    if (!iso_confirm(thread))
        return false;
    for (unsigned peer = 1; peer < iso_variant(thread)->count; peer++) {
        const struct iso_wire_answer *answer = iso_await_answer(thread, peer, ISO_FRAME_ANSWER);
        if (!answer)
            return false;
        int objection = (int)ISO_GET(answer->error);
        if (!*error && objection)
            *error = iso_is_error(-objection) ? objection : ISO_EINVAL;
    }
    return true;
}

bool iso_has_remote_link(const struct iso_thread *thread) {
    for (unsigned peer = 0; peer < iso_variant(thread)->count; peer++)
        if (thread->links[peer] && thread->links[peer]->is_remote)
            return true;
    return false;
}

void iso_refuse(struct iso_thread *thread, int error, const char *why) {
    if (why)
        iso_log_refusal(thread, error, why);
    thread->call.refusal = error;
    iso_replace_result(&thread->call, -error);
}

int iso_canonical_error(const struct iso_thread *thread, int native) {
    return (int)iso_to_canonical(&thread->call, ISO_SET_ERRNO, (uint64_t)native);
}

unsigned iso_argument_named(const struct iso_thread *thread, const char *name) {
    const struct iso_operation *operation = iso_operation(thread);
    for (unsigned i = 0; i < operation->count; i++)
        if (iso_path_equal(operation->arguments[i].name, name))
            return i;
    return ISO_MAX_ARGUMENTS;
}

uint64_t iso_value_named(const struct iso_thread *thread, const char *name) {
    unsigned argument = iso_argument_named(thread, name);
    return argument < ISO_MAX_ARGUMENTS ? thread->call.values[argument] : 0;
}

uint64_t iso_native_named(const struct iso_thread *thread, const char *name) {
    unsigned argument = iso_argument_named(thread, name);
    return argument < ISO_MAX_ARGUMENTS ? thread->call.natives[argument] : 0;
}
