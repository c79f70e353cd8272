// Each variant executes its own build of the planned program, through its own root's loader.
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "exec_plan.h"
#include "messages.h"
#include "run.h"

static struct exec_site site_of(const struct iso_task *task) {
    return (struct exec_site){task->run->lineup, task->process->variant->core.index, task->pid,
                              task->process->program};
}

int task_plan_exec(struct iso_task *task, const struct iso_exec *request, struct iso_plan *plan) {
    struct exec_site site = site_of(task);
    return exec_make_plan(&site, request, plan);
}

int task_prepare_exec(struct iso_task *task, const struct iso_exec *request, struct iso_plan plan) {
    struct exec_site site = site_of(task);
    free(task->exec);
    task->exec = calloc(1, sizeof *task->exec);
    int error = task->exec ? exec_find_build(&site, request, plan, task->exec) : ENOMEM;
    if (error) { // so that no leader can have it run all the same
        free(task->exec);
        task->exec = NULL;
    }
    return error;
}

// The kernel gets the program's own arguments, since a stack may have no room for a copy.
static int execute(struct iso_task *task, const struct iso_exec *request) {
    const char *file = task->exec->loader[0] ? task->exec->loader : task->exec->program;
    uint64_t path = task_lend(task, file, strlen(file) + 1);
    return path ? (int)-TASK_SERVICE(task, EXECVE, path, request->arguments, request->environment)
                : ENOMEM;
}

// Puts the words for the loader and for a script's interpreters in place of the first argument.
static bool complete_arguments(struct iso_task *task) {
    const char *words[MAX_EXEC_WORDS];
    size_t count = exec_first_words(task->exec, words);
    return task_replace_first_argument(task, words, count);
}

int task_run_exec(struct iso_task *task, const struct iso_exec *request, const char **unloaded) {
    int error = task->exec ? execute(task, request) : EINVAL;
    if (error)
        return error;
    task->are_registers_stale = false;
    struct process *process = task->process;
    memcpy(process->program, task->exec->program, PATH_MAX);
    *unloaded = task->exec->loader[0] ? process->program : NULL;
    const char *problem = task_prepare_image(task);
    if (!problem && !complete_arguments(task))
        problem = "has no room for its arguments";
    problem = problem ? problem : task_diversify(task, process->program);
    if (problem && task_is_alive(task)) {
        say("%s %s", process->program, problem);
        task_terminate(task);
    }
    free(task->exec);
    task->exec = NULL;
    return 0;
}
