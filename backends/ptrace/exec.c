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
    MAX_ARGUMENTS = 1 << 20, // more pointers than the kernel has room for; see execve(2)
    LOADER_WORDS = 4,        // LOADER --argv0 NAME PROGRAM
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

struct command { // an array of pointers, and the stack below which the next string goes
    struct iso_task *task;
    uint8_t *pointers;
    size_t count;
    uint64_t lowest;
};

static void add_pointer(struct command *command, uint64_t address) {
    size_t word = command->task->abi->word_size;
    iso_put(command->pointers + (command->count++ * word), word, address);
}

static uint64_t lend_text(struct command *command, const char *text) {
    if (command->lowest)
        command->lowest = task_lend_below(command->task, command->lowest, text, strlen(text) + 1);
    return command->lowest;
}

static int read_pointer(struct iso_task *task, uint64_t array, size_t index, uint64_t *pointer) {
    uint8_t bytes[sizeof *pointer] = {0};
    size_t word = task->abi->word_size;
    bool is_read =
        !array || task->memory.read(&task->memory, array + (index * word), bytes, word) == word;
    *pointer = iso_get(bytes, word);
    return is_read ? 0 : EFAULT;
}

static int build_command(struct command *command, const struct exec *exec, uint64_t arguments) {
    uint64_t name = 0, argument = 0;
    int error = read_pointer(command->task, arguments, 0, &name);
    bool has_more = name != 0;
    const char *word = exec->plan.words;
    if (exec->plan.word_count > 0 || !name)
        name = lend_text(command, word);
    if (exec->loader[0]) {
        add_pointer(command, lend_text(command, exec->loader));
        add_pointer(command, lend_text(command, "--argv0"));
    }
    add_pointer(command, name);
    if (exec->loader[0])
        add_pointer(command, lend_text(command, exec->program));
    for (size_t i = 1; i < exec->plan.word_count; i++) {
        word += strlen(word) + 1;
        add_pointer(command, lend_text(command, word));
    }
    for (size_t i = 1; has_more && !error; i++) {
        error = i == MAX_ARGUMENTS ? E2BIG : read_pointer(command->task, arguments, i, &argument);
        has_more = argument != 0;
        if (has_more)
            add_pointer(command, argument);
    }
    add_pointer(command, 0);
    return error;
}

static int execute(struct iso_task *task, const struct iso_exec *request) {
    const struct exec *exec = task->exec;
    size_t word = task->abi->word_size, most = MAX_ARGUMENTS + LOADER_WORDS + (2 * MAX_SCRIPTS) + 4;
    struct command command = {task, malloc(most * word), 0, arch_free_stack(&task->registers)};
    if (!command.pointers)
        return ENOMEM;
    int error = build_command(&command, exec, request->arguments);
    uint64_t path = lend_text(&command, exec->loader[0] ? exec->loader : exec->program);
    uint64_t array = path ? task_lend_below(task, path, command.pointers, command.count * word) : 0;
    free(command.pointers);
    if (error || !array)
        return error ? error : E2BIG;
    return (int)-TASK_SERVICE(task, EXECVE, path, array, request->environment);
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
    if (problem && task_is_alive(task)) {
        say("%s %s", process->program, problem);
        task_terminate(task);
    }
    return 0;
}
