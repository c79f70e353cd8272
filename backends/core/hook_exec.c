// Replacing the program. The leader works out what the path means, and each variant then runs its
// own build of that. If one has none, the call fails in all of them.
#include "hooks.h"

static struct iso_exec request(struct iso_thread *thread) {
    return (struct iso_exec){
        .folder = (int)iso_value_named(thread, "dirfd"),
        .path = thread->private_path.text,
        .follows_links = !(iso_value_named(thread, "flags") & ISO_AT_SYMLINK_NOFOLLOW),
        .arguments = iso_native_named(thread, "arguments"),
        .environment = iso_native_named(thread, "environment"),
    };
}

// From the bytes that were compared, which no other thread can change. Returns 0, or a canonical
// errno.
static int read_path(struct iso_thread *thread) {
    const struct iso_item *path =
        &iso_current(thread)->previews[iso_argument_named(thread, "path")];
    size_t length = path->size;
    if (!path->data || path->is_fault)
        return ISO_EFAULT;
    if (length >= ISO_PATH_MAX)
        return ISO_ENAMETOOLONG;
    __builtin_memcpy(thread->private_path.text, path->data, length);
    thread->private_path.text[length] = '\0';
    return length == 0 && !(iso_value_named(thread, "flags") & ISO_AT_EMPTY_PATH) ? ISO_ENOENT : 0;
}

static int prepare(struct iso_thread *thread, struct iso_plan plan) {
    struct iso_exec exec = request(thread);
    return iso_canonical_error(thread,
                               iso_backend(thread)->prepare_exec(thread->task, &exec, plan));
}

static int run(struct iso_thread *thread) {
    struct iso_exec exec = request(thread);
    struct iso_process *process = thread->process;
    int error = iso_backend(thread)->run_exec(thread->task, &exec, &process->unloaded_program);
    error = iso_canonical_error(thread, error);
    iso_replace_result(&thread->call, -error);
    if (!error) {
        iso_forget_closed(thread);
        iso_table_free(&process->cookies, iso_backend(thread));
        iso_table_free(&process->signal_values, iso_backend(thread));
    }
    return error;
}

// NOLINTNEXTLINE(readability-non-const-parameter): other hooks change the words
static bool lead_exec(struct iso_thread *thread, uint64_t *words) {
    (void)words;
    if (thread->tid != thread->process->pid) {
        iso_refuse(thread, ISO_ENOSYS, " comes from another thread than the first");
        return true;
    }
    struct iso_exec exec = request(thread);
    struct iso_plan plan = {thread->scratch.native, ISO_CHUNK};
    int error = read_path(thread);
    if (!error)
        error =
            iso_canonical_error(thread, iso_backend(thread)->plan_exec(thread->task, &exec, &plan));
    if (!error)
        error = prepare(thread, plan);
    const char *why = NULL;
    if (!error) {
        if (!iso_propose(thread, plan, &error))
            return false;
        why = " names a program that a follower has no build of";
    }
    if (error)
        iso_refuse(thread, error, why);
    else
        run(thread);
    return !iso_has_died(thread);
}

static int consider_exec(struct iso_thread *thread, struct iso_plan plan) {
    int error = read_path(thread);
    return error ? error : prepare(thread, plan);
}

static void follow_exec(struct iso_thread *thread, int64_t result) {
    (void)result;
    if (run(thread) && !iso_has_died(thread))
        iso_side_did(
            &iso_diverge(thread, ISO_LEADER, "one variant could not execute its build")->other,
            "executed its own");
}

const struct iso_hooks iso_exec_hooks = {lead_exec, consider_exec, follow_exec, true};
