// Each variant executes its own build of the planned program, through its own root's loader.
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "exec_plan.h"
#include "executable.h"
#include "messages.h"
#include "roots.h"
#include "task.h"

enum {
    LOADER_WORDS = 4, // LOADER --argv0 NAME PROGRAM
};

struct exec {
    struct exec_plan plan;
    char program[PATH_MAX], loader[PATH_MAX]; // the second is empty if the kernel finds it
};

static int find_build(const struct iso_task *task, struct exec *exec) {
    const struct program *first = &task->process->variant->program;
    const char *paths[] = {[EXEC_FROM_MACHINE] = exec->plan.path,
                           [EXEC_FIRST] = first->path,
                           [EXEC_CURRENT] = task->process->program};
    if (exec->plan.source == EXEC_FROM_ROOT)
        return root_resolve_program(first->root, exec->plan.path, exec->program);
    memcpy(exec->program, paths[exec->plan.source], PATH_MAX);
    return 0;
}

int task_prepare_exec(struct iso_task *task, const struct iso_exec *request, struct iso_plan plan) {
    (void)request;
    const struct program *first = &task->process->variant->program;
    free(task->exec);
    struct exec *exec = task->exec = calloc(1, sizeof *exec);
    if (!exec || plan.size > sizeof exec->plan)
        return ENOMEM;
    memcpy(&exec->plan, plan.data, plan.size);
    int error = find_build(task, exec);
    if (error)
        return error;
    struct executable executable;
    if (executable_read(exec->program, &executable))
        return ENOEXEC;
    // Not ENOEXEC, or a shell would take it for a script.
    if (executable.abi != first->abi || access(exec->program, X_OK) != 0)
        return EACCES;
    if (!executable.loader[0] || !strcmp(first->root, "/"))
        return 0;
    return root_resolve(first->root, executable.loader, exec->loader);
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
    const struct exec *exec = task->exec;
    const char *words[LOADER_WORDS + (2 * MAX_SCRIPTS) + 1], *word = exec->plan.words;
    size_t count = 0;
    if (exec->loader[0]) {
        words[count++] = exec->loader;
        words[count++] = "--argv0";
    }
    words[count++] = exec->plan.word_count > 0 ? word : NULL;
    if (exec->loader[0])
        words[count++] = exec->program;
    for (size_t i = 1; i < exec->plan.word_count && count < ISO_COUNT(words); i++) {
        word += strlen(word) + 1;
        words[count++] = word;
    }
    return (count == 1 && !words[0]) || task_replace_first_argument(task, words, count);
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
    if (problem && task_is_alive(task)) {
        say("%s %s", process->program, problem);
        task_terminate(task);
    }
    return 0;
}
