// New processes and threads, and waiting for them.
//
// Every variant makes a child of its own, and the children of one call are twins. The leader's
// starts last, once those on its machine exist. Wherever a program can see an id, it is the
// leader's.
#include "hooks.h"
#include "wire.h"

static void show_id(struct iso_thread *where, uint64_t address, uint32_t id) {
    uint8_t native[sizeof id];
    iso_store(&(struct iso_call){.abi = iso_variant(where)->abi}, native, sizeof native, id);
    where->memory->write(where->memory, address, native, sizeof native);
}

static bool inherit(struct iso_process *child, const struct iso_process *parent) {
    const struct iso_backend *backend = parent->variant->backend;
    return iso_descriptors_copy(&child->descriptors, &parent->descriptors, backend) &&
           iso_table_copy(&child->cookies, &parent->cookies, backend);
}

// Returns the child, ready to start, or NULL after stopping the run.
static struct iso_thread *adopt(struct iso_thread *thread, int32_t pid, uint32_t id) {
    const struct iso_backend *backend = iso_backend(thread);
    uint64_t flags = iso_value_named(thread, "flags");
    bool is_thread = flags & ISO_CLONE_THREAD;
    struct iso_thread *child = backend->adopt_child(thread->task, pid, is_thread);
    if (child) {
        child->id = id;
        child->process->has_threads = is_thread;
        if (!is_thread)
            child->process->leader_pid = (int32_t)id;
    }
    if (!child || !backend->link_child(child->task) ||
        (!is_thread && !inherit(child->process, thread->process))) {
        iso_diverge(thread, iso_variant(thread)->index == ISO_LEADER,
                    "the monitor has no room for another process or thread");
        return NULL;
    }
    if (flags & ISO_CLONE_PARENT_SETTID)
        show_id(thread, iso_native_named(thread, "parent_tid"), id);
    if (flags & ISO_CLONE_CHILD_SETTID)
        show_id(child, iso_native_named(thread, "child_tid"), id);
    return child;
}

// A follower that cannot make its child stops the run. So a remote one that has matched the call
// is not worth a second round trip: its link keeps whatever the leader's child sends meanwhile.
static bool await_twins(struct iso_thread *thread) {
    for (unsigned peer = 1; peer < iso_variant(thread)->count; peer++)
        if (!(thread->links[peer]->is_remote && thread->rule.tier == ISO_TIER_HIGH) &&
            !iso_await_answer(thread, peer, ISO_FRAME_ANSWER))
            return false;
    return true;
}

static bool lead_clone(struct iso_thread *thread, uint64_t *words) {
    if (!iso_execute(thread, words))
        return false;
    if (iso_is_error(thread->call.result))
        return true;
    int32_t pid = (int32_t)thread->call.result;
    struct iso_thread *child = adopt(thread, pid, (uint32_t)pid);
    uint8_t id[sizeof pid];
    ISO_PUT(id, (uint64_t)pid);
    bool has_twins =
        child && iso_tell_all(thread, ISO_FRAME_PLAN, ISO_PAYLOAD(id)) && await_twins(thread);
    // If the parent has died meanwhile, its child is compared all the same, and may be left alone.
    if (child && !thread->is_stopped)
        iso_backend(thread)->start_child(child->task);
    return has_twins;
}

static int make_twin(struct iso_thread *thread, struct iso_plan plan) {
    uint64_t words[ISO_MAX_WORDS];
    __builtin_memcpy(words, thread->call.words, sizeof words);
    if (!iso_execute(thread, words))
        return ISO_ESRCH;
    if (iso_is_error(thread->call.result)) {
        iso_side_did(
            &iso_diverge(thread, ISO_LEADER, "one variant could not create a child")->other,
            "created it");
        return (int)-thread->call.result;
    }
    uint32_t id = (uint32_t)iso_get(plan.data, iso_min(plan.size, sizeof id));
    struct iso_thread *child = adopt(thread, (int32_t)thread->call.result, id);
    if (child)
        iso_backend(thread)->start_child(child->task);
    return 0;
}

static void follow_clone(struct iso_thread *thread, int64_t result) {
    iso_replace_result(&thread->call, result);
}

const struct iso_hooks iso_clone_hooks = {lead_clone, make_twin, follow_clone, false};

// The leader's kernel says which child has changed. A follower's twin of it may end later, so it
// is reaped at one of the next waits, or with its parent.
static void follow_wait(struct iso_thread *thread, int64_t result) {
    (void)result;
    while (ISO_SERVE(thread, WAIT4, UINT32_MAX, 0, ISO_WNOHANG | ISO___WALL) > 0)
        continue;
}

const struct iso_hooks iso_wait_hooks = {.follow = follow_wait};
