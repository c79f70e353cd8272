// The tree of tasks: creating them, pairing twins, and telling whose a pid is.
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "local.h"
#include "peer.h"
#include "run.h"

static struct process *create_process(struct variant *variant, pid_t pid) {
    struct process *process = calloc(1, sizeof *process);
    if (process) {
        process->variant = variant;
        process->core = (struct iso_process){.variant = &variant->core, .pid = pid};
    }
    return process;
}

struct iso_task *task_create(struct variant *variant, struct process *process, pid_t pid,
                             void (*serve)(void *)) {
    // Mapped, since most of a task is buffers that it may never touch.
    struct iso_task *task =
        mmap(NULL, sizeof *task, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (task == MAP_FAILED)
        return NULL;
    task->process = process ? process : create_process(variant, pid);
    task->fiber = task->process ? fiber_create(serve, task) : NULL;
    if (!task->fiber) {
        if (!process)
            free(task->process);
        munmap(task, sizeof *task);
        return NULL;
    }
    task->process->task_count++;
    task->memory = task_memory;
    task->run = variant->run;
    task->abi = variant->core.abi;
    task->is_leader = variant->core.index == ISO_LEADER;
    task->pid = task->thread.tid = pid;
    task->thread.process = &task->process->core;
    task->thread.task = task;
    task->thread.memory = &task->memory;
    LIST_INSERT_HEAD(&task->run->tasks, task, link);
    task->run->serving++;
    return task;
}

void task_destroy(struct iso_task *task) {
    struct process *process = task->process;
    LIST_REMOVE(task, link);
    proxy_close(task);
    if (--process->task_count == 0) {
        iso_process_free(&process->core);
        free(process->held);
        free(process);
    }
    free(task->exec);
    munmap(task, sizeof *task);
}

struct iso_task *task_find(const struct run *run, pid_t pid) {
    struct iso_task *task;
    LIST_FOREACH(task, &run->tasks, link)
    if (task->pid == pid && !task->has_ended)
        break;
    return task;
}

// The newest, since the kernel reuses ids.
struct iso_task *task_twin(const struct run *run, unsigned variant, uint32_t id) {
    struct iso_task *task;
    LIST_FOREACH(task, &run->tasks, link)
    if (task->thread.id == id && task->process->variant->core.index == variant)
        break;
    return task;
}

struct iso_thread *task_adopt_child(struct iso_task *task, int pid, bool is_thread) {
    struct process *process = task->process;
    struct iso_task *child =
        task_create(process->variant, is_thread ? process : NULL, pid, task_serve);
    if (!child)
        return NULL;
    task->run->has_children = true;
    if (run_has_killed(task->run, child))
        task_terminate(child);
    if (!is_thread) {
        child->process->core.is_child = true;
        memcpy(child->process->program, process->program, sizeof process->program);
    }
    inprocess_inherit(child, task);
    // Its first stop, or even its death, may have been reported before its parent's clone was.
    int status = run_take_stray(task->run, pid);
    siginfo_t unused;
    if (status)
        task_take_status(child, status);
    else if (waitid(P_PID, (id_t)pid, &unused, WEXITED | WNOHANG | WNOWAIT | __WALL) != 0 &&
             errno == ECHILD)
        task_take_status(child, SIGKILL);
    // The kernel writes the child's own id before that stop, and the engine the leader's after it.
    child->parent = task;
    while (!child->status && !child->has_ended)
        fiber_sleep(FIBER_NEVER);
    child->parent = NULL;
    return &child->thread;
}

bool task_link(struct iso_task *task) {
    struct iso_link **links = task->thread.links;
    unsigned index = task->process->variant->core.index;
    struct iso_task *leader = task_twin(task->run, ISO_LEADER, task->thread.id);
    if (task->is_done)
        return true; // the run is stopping, and nobody would close its links
    if (run_peer(task->run, ISO_LEADER)) {
        links[ISO_LEADER] =
            iso_peer_link(run_peer(task->run, ISO_LEADER), task->thread.id, task->fiber);
        return links[ISO_LEADER] != NULL;
    }
    if (!task->is_leader) {
        if (!leader || leader->is_linked[index] || !leader->thread.links[index])
            return false;
        leader->is_linked[index] = true;
        links[ISO_LEADER] = local_link_peer(leader->thread.links[index]);
        local_link_own(links[ISO_LEADER], task->fiber);
        inprocess_link(task);
        return true;
    }
    for (unsigned peer = 1; peer < task->run->lineup->count; peer++) {
        struct iso_peer *remote = run_peer(task->run, peer);
        links[peer] =
            remote ? iso_peer_link(remote, task->thread.id, task->fiber) : local_link_create();
        if (!links[peer])
            return false;
        if (!remote)
            local_link_own(links[peer], task->fiber);
    }
    inprocess_link(task);
    return true;
}

void task_start(struct iso_task *task) {
    task->may_start = true;
    fiber_wake(task->fiber);
}

void task_unlink(struct iso_task *task) {
    for (size_t peer = 0; peer < ISO_MAX_VARIANTS; peer++) {
        struct iso_link *link = task->thread.links[peer];
        task->thread.links[peer] = NULL;
        if (!link)
            continue;
        if (!link->is_remote && task->is_leader && !task->is_linked[peer])
            local_link_close(local_link_peer(link));
        (link->is_remote ? iso_peer_unlink : local_link_close)(link);
    }
}

// Followers have a session of their own, so a variant can name their group but never join it.
static bool holds_others(const struct iso_task *task, pid_t group) {
    const struct iso_task *other;
    LIST_FOREACH(other, &task->run->tasks, link)
    if (!other->is_leader && !other->has_ended && getpgid(other->pid) == group)
        return true;
    return group == getpgrp();
}

bool task_is_off_limits(struct iso_task *task, int pid) {
    if (pid <= 0)
        return pid == -1 || pid == INT32_MIN || holds_others(task, pid ? -pid : getpgid(task->pid));
    const struct iso_task *other = task_find(task->run, pid);
    return other ? other->process->variant != task->process->variant : pid == getpid();
}
