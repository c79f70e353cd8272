// The monitor's one loop: it hands each stop to its task's fiber, and each signal to the program.
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "inbox.h"
#include "partner.h"
#include "proc.h"
#include "run.h"

int run_take_stray(struct run *run, pid_t pid) {
    for (size_t i = 0; i < run->stray_count; i++) {
        int status = run->strays[i].status;
        if (run->strays[i].pid == pid) {
            run->strays[i] = run->strays[--run->stray_count];
            return status;
        }
    }
    return 0;
}

static void note_stray(struct run *run, pid_t pid, int status) {
    run_take_stray(run, pid);
    if (!WIFSTOPPED(status))
        return; // an orphan that had ended already
    struct stray *strays =
        run->is_aborted ? NULL : realloc(run->strays, (run->stray_count + 1) * sizeof *strays);
    if (!strays) {
        kill(pid, SIGKILL);
        return;
    }
    run->strays = strays;
    strays[run->stray_count++] = (struct stray){pid, status};
}

static void collect_stops(struct run *run) {
    int status = 0;
    for (pid_t pid; (pid = waitpid(-1, &status, __WALL | WNOHANG)) > 0;) {
        struct iso_task *task = task_find(run, pid);
        if (!task) {
            note_stray(run, pid, status);
            continue;
        }
        task_take_status(task, status);
        if (!task->has_ended || !task->is_leader || task->pid != task->process->core.pid)
            continue;
        run->proxy.signals++; // its parent has SIGCHLD
        // At once, and not when its twins have ended too, or a signal in between would be lost.
        if (!task->process->core.is_child) {
            run->has_first_ended = true;
            run->end = task->end;
        }
    }
}

// The program's first process, or after that has ended, the daemons that it has left.
static bool is_addressed(const struct run *run, const struct iso_task *task) {
    if (!task->is_leader || task->has_ended || task->pid != task->process->core.pid)
        return false;
    return run->has_first_ended ? proc_status(task->pid).parent == getpid()
                                : !task->process->core.is_child;
}

static void forward(const struct run *run, const siginfo_t *info) {
    struct iso_task *task;
    LIST_FOREACH(task, &run->tasks, link)
    if (is_addressed(run, task) && !inbox_reaches_by_itself(info, task->pid))
        process_forward_signal(task->process, info);
}

// Not those that the program sends to its own group.
static bool is_for_program(const struct run *run, const siginfo_t *info) {
    return inbox_is_for_program(info) &&
           (info->si_code == SI_KERNEL || !task_find(run, info->si_pid));
}

// Returns the number of a signal, 0 if no task can have stopped, or else a negative one.
static int await_event(struct run *run, siginfo_t *info, uint64_t deadline_ms) {
    if (run->notices.are_taken)
        return notices_await(run, info, deadline_ms);
    if (!run->has_partners)
        return inbox_await(info, deadline_ms);
    bool has_signal =
        partners_turn(run->lineup, inbox_descriptor(), deadline_ms, run->suspended > 0);
    run_heed_peers(run);
    return has_signal ? inbox_await(info, 0) : -1;
}

void run_turn(struct run *run, bool (*is_over)(const struct run *), uint64_t deadline_ms) {
    deadline_ms = iso_min(deadline_ms, fibers_run());
    if (is_over(run))
        return;
    inprocess_publish_run(run);
    deadline_ms = iso_min(deadline_ms, placement_review(run));
    inbox_follow_job_control(0, run->suspended > 0);
    siginfo_t info;
    int number = await_event(run, &info, deadline_ms);
    if (number == 0)
        return;
    bool is_forwarded = number > 0 && is_for_program(run, &info);
    collect_stops(run);
    if (number > 0 && number != SIGCHLD)
        inbox_follow_job_control(number, run->suspended > 0);
    if (is_forwarded) {
        run->was_asked_to_end |= inbox_asks_to_end(&info);
        fibers_run(); // the program may just have had it too
        forward(run, &info);
        run->proxy.signals++;
    }
}
