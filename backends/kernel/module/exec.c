// Each variant executes its own build of the planned program. The launcher works out which that is.
#include <linux/personality.h>
#include <linux/sched/task_stack.h>
#include <linux/slab.h>

#include "arch.h"
#include "run.h"
#include "stack.h"

static struct control_note *begin(struct iso_task *task, enum control_question question,
                                  const struct iso_exec *request) {
    struct control_note *note = question_begin(task, question, request->path);
    if (note) {
        note->number = request->folder;
        note->flag = request->follows_links;
    }
    return note;
}

int task_plan_exec(struct iso_task *task, const struct iso_exec *request, struct iso_plan *plan) {
    struct control_note *note = begin(task, CONTROL_ASK_PLAN_EXEC, request);
    if (!note)
        return EINTR;
    int error = question_ask(task) ? note->error : EINTR;
    if (!error) {
        plan->size = note->size;
        memcpy(plan->data, note->data, note->size);
    }
    question_end(task);
    return error;
}

static void forget_exec(struct iso_task *task) {
    kvfree(task->exec);
    task->exec = NULL;
}

int task_prepare_exec(struct iso_task *task, const struct iso_exec *request, struct iso_plan plan) {
    forget_exec(task);
    struct control_note *note = begin(task, CONTROL_ASK_PREPARE_EXEC, request);
    if (!note)
        return EINTR;
    note->size = (uint32_t)plan.size;
    memcpy(note->data, plan.data, plan.size);
    int error = question_ask(task) ? note->error : EINTR;
    if (!error) {
        size_t size = offsetof(struct control_note, data) + note->size;
        task->exec = kvmalloc(size, GFP_KERNEL_ACCOUNT);
        if (task->exec)
            memcpy(task->exec, note, size);
        error = task->exec ? 0 : ENOMEM;
    }
    question_end(task);
    return error;
}

static struct iso_stack stack_of(struct iso_task *task) {
    return (struct iso_stack){&task->memory, task->variant->core.abi->word_size,
                              current_user_stack_pointer()};
}

const char *task_prepare_image(struct iso_task *task) {
    struct iso_stack stack = stack_of(task);
    if (!iso_hide_vdso(&stack))
        return "cannot be inspected by its monitor";
    return current->personality & READ_IMPLIES_EXEC ? ISO_READS_IMPLY_EXEC : NULL;
}

// Puts the words for the loader and for a script's interpreters in place of the first argument.
static bool complete_arguments(struct iso_task *task) {
    const struct control_note *exec = task->exec;
    const char *words[CONTROL_MAX_WORDS], *word = (const char *)exec->data;
    size_t count = 0;
    for (const char *end = word + exec->size, *stop;
         count < ISO_COUNT(words) && (stop = memchr(word, '\0', (size_t)(end - word)));
         word = stop + 1, count++)
        words[count] = (int)count == exec->number ? NULL : word;
    struct iso_stack stack = stack_of(task);
    if (!iso_replace_first_argument(&stack, &kernel_backend, words, count))
        return false;
    arch_set_stack_pointer(stack.pointer);
    return true;
}

// The kernel gets the program's own arguments, since a stack may have no room for a copy.
static int execute(struct iso_task *task, const struct iso_exec *request) {
    uint64_t path = task_lend(task, task->exec->path, strlen(task->exec->path) + 1);
    return path ? (int)-TASK_SERVICE(task, EXECVE, path, request->arguments, request->environment)
                : ENOMEM;
}

int task_run_exec(struct iso_task *task, const struct iso_exec *request, const char **unloaded) {
    int error = task->exec ? execute(task, request) : EINVAL;
    if (error)
        return error;
    char *program = task->process->program;
    strscpy(program, task->exec->program, ISO_PATH_MAX);
    *unloaded = strcmp(program, task->exec->path) != 0 ? program : NULL;
    const char *problem = task_prepare_image(task);
    if (!problem && !complete_arguments(task))
        problem = "has no room for its arguments";
    forget_exec(task);
    if (problem && task_is_alive(task)) {
        question_tell(task, CONTROL_ASK_ERROR, problem);
        task_terminate(task);
    }
    return 0;
}
