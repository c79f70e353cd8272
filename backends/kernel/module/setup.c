// From a launcher's first request to the start of its variants.
#include <linux/seccomp.h>
#include <linux/slab.h>

#include "run.h"

enum {
    // The engine runs in the task itself, which keeps its memory and files for that long.
    DYING_LIMIT_MS = 3000,
};

int run_configure(struct run *run, const struct control_run *request) {
    if (request->count < 2 || request->count > ISO_MAX_VARIANTS ||
        request->table_size > CONTROL_MAX_TABLE)
        return -EINVAL;
    uint8_t *table = vmemdup_user(u64_to_user_ptr(request->table), request->table_size);
    if (IS_ERR(table))
        return (int)PTR_ERR(table);
    if (iso_policy_load(&run->policy, table, request->table_size) != NULL) {
        kvfree(table);
        return -ENOEXEC;
    }
    run->table = table;
    for (unsigned i = 0; i < request->count; i++) {
        run->variants[i].core.count = request->count;
        run->variants[i].core.lag_ms = request->lag_ms;
        run->variants[i].core.dying_limit_ms = DYING_LIMIT_MS;
    }
    run->count = request->count;
    return 0;
}

static bool is_valid_seat(const struct run *run, const struct control_seat *seat) {
    if (seat->variant >= run->count || seat->abi >= ISO_ABI_COUNT)
        return false;
    for (unsigned i = 0; i < run->count; i++)
        if (run->variants[i].partner)
            return false;
    return !run->variants[seat->variant].is_local && memchr(seat->root, '\0', ISO_PATH_MAX) &&
           memchr(seat->program, '\0', ISO_PATH_MAX);
}

int run_join(struct run *run, const struct control_seat *seat) {
    if (!is_valid_seat(run, seat) || seccomp_mode(&current->seccomp) != SECCOMP_MODE_FILTER ||
        !thread_group_empty(current))
        return -EINVAL;
    struct variant *variant = &run->variants[seat->variant];
    struct iso_task *task = task_create(variant);
    if (!task)
        return -ENOMEM;
    variant->is_local = task_settle_in(task, NULL);
    if (variant->is_local) {
        variant->core.abi = iso_abis[seat->abi];
        strscpy(variant->root, seat->root, ISO_PATH_MAX);
        strscpy(task->process->program, seat->program, ISO_PATH_MAX);
        task->process->core.unloaded_program = seat->has_loader ? task->process->program : NULL;
        task->is_launching = true;
        if (!task->is_leader)
            task_shield_from_signals();
        task_mark(task, current);
    }
    task_put(task);
    return variant->is_local ? 0 : -ENOMEM;
}

// Each variant must be here or have a partner, except that a follower knows only of its leader.
static bool is_complete(const struct run *run) {
    for (unsigned i = 0; i < (run->variants[ISO_LEADER].partner ? 1 : run->count); i++)
        if (!run->variants[i].is_local && !run->variants[i].partner)
            return false;
    return true;
}

static int start_variant(struct variant *variant, const struct control_start *request) {
    struct run *run = variant->run;
    spin_lock(&run->lock);
    struct iso_task *task = task_twin(run, variant->core.index, 0);
    if (task)
        kref_get(&task->references);
    spin_unlock(&run->lock);
    if (!task)
        return -ESRCH;

    task_enter(task);
    variant->core.abis = request->abis;
    variant->core.has_narrow_variant = request->has_narrow_variant;
    variant->core.has_static_files = run->snapshot.store != NULL;
    task->thread.id = (uint32_t)request->leader_pid;
    task->process->core.leader_pid = request->leader_pid;
    int error = task->is_done ? -ESRCH : 0;
    if (!error && !task_link(task))
        error = -ENOMEM;
    if (!error)
        task_start(task);
    task_leave(task);
    task_put(task);
    return error;
}

int run_start(struct run *run, const struct control_start *request) {
    if (!is_complete(run) || request->leader_pid <= 0)
        return -EINVAL;
    int error = 0;
    for (unsigned i = 0; i < run->count && !error; i++)
        if (run->variants[i].is_local)
            error = start_variant(&run->variants[i], request);
    if (error)
        run_abort(run, (uint32_t)request->leader_pid);
    WRITE_ONCE(run->has_started, true);
    partners_start(run);
    return error;
}
