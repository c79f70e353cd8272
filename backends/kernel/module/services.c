// What the module supplies to the engine (backend.h).
#include <linux/slab.h>

#include "run.h"

struct block { // the kernel's own way to resize needs to be told the old size
    size_t size;
    uint8_t data[] __aligned(16);
};

static bool is_suspended(struct iso_task *task) {
    return run_is_suspended(task->run);
}

static void log_line(struct iso_task *task, const char *message) {
    question_tell(task, CONTROL_ASK_REFUSAL, message);
}

void *kernel_resize(void *memory, size_t size) {
    struct block *old = memory ? memory - offsetof(struct block, data) : NULL, *new = NULL;
    if (size > 0) {
        if (size < INT_MAX - sizeof *new)
            new = kvmalloc(sizeof *new + size, GFP_KERNEL_ACCOUNT | __GFP_NOWARN);
        if (!new)
            return NULL;
        new->size = size;
        if (old)
            memcpy(new->data, old->data, iso_min(size, old->size));
    }
    kvfree(old);
    return new ? new->data : NULL;
}

const struct iso_backend kernel_backend = {
    .release = task_release,
    .execute = task_execute,
    .finish = task_finish,
    .postpone = task_postpone,
    .inject = task_inject,
    .wait_under_mask = task_wait_under_mask,
    .pending_signal = task_pending_signal,
    .terminate = task_terminate,
    .is_alive = task_is_alive,
    .is_suspended = is_suspended,
    .is_off_limits = task_is_off_limits,
    .sleep = task_sleep_with_others,
    .wake_all = task_wake_others,
    .adopt_child = task_adopt_child,
    .link_child = task_link,
    .start_child = task_start,
    .plan_exec = task_plan_exec,
    .prepare_exec = task_prepare_exec,
    .run_exec = task_run_exec,
    .plan_mapping = task_plan_mapping,
    .open_planned = task_open_planned,
    .read_mapped = task_read_mapped,
    .create_copy = task_create_copy,
    .write_copy = task_write_copy,
    .seal_copy = task_seal_copy,
    .find_private = task_find_private,
    .find_program = task_find_program,
    .lend = task_lend,
    .descriptor_class = task_descriptor_class,
    .find_static = task_find_static,
    .file_position = task_file_position,
    .read_static = task_read_static,
    .descriptor_limit = task_descriptor_limit,
    .close_side_door = task_close_side_door,
    .log = log_line,
    .resize = kernel_resize,
};
