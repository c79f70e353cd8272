// Calls are taken where the kernel asks seccomp about them. Every entry point passes there, with
// any number, and a task without a filter never does.
#include "hooks.h"

#include <linux/ftrace.h>
#include <linux/kprobes.h>
#include <linux/seccomp.h>
#include <linux/task_work.h>
#include <linux/tracepoint.h>

#include "run.h"

enum {
    RUN_CALL = 0, // what seccomp answers
    SKIP_CALL = -1,
};

struct diversion {
    struct ftrace_ops operations;
    const char *name;
    void *replacement;
};

struct observer {
    const char *name;
    void *probe;
    struct tracepoint *point;
};

UNEXPORTED(__secure_computing, __secure_computing);
UNEXPORTED(get_signal, get_signal);

void *hooks_look_up(const char *name) {
    struct kprobe probe = {.symbol_name = name, .flags = KPROBE_FLAG_DISABLED};
    int error = register_kprobe(&probe);
    if (error) {
        pr_err("isocall: cannot find the kernel's %s: error %d\n", name, error);
        return NULL;
    }
    unregister_kprobe(&probe);
    return probe.addr;
}

// A pass that a lost hook has not used up must not let the program's next call through.
static bool end_pass(struct iso_task *task) {
    bool was_used = !task->is_passing;
    task->is_passing = false;
    return was_used;
}

// Other filters than the launcher's own, which allows everything, have their say first.
static int take_call(const struct seccomp_data *data) {
    struct iso_task *task = task_find(current);
    if (atomic_read(&current->seccomp.filter_count) > 1) {
        task->is_passing = true;
        int verdict = CALL(__secure_computing)(data);
        end_pass(task);
        if (verdict == SKIP_CALL)
            return SKIP_CALL;
    }
    return task_serve_call(task) ? RUN_CALL : SKIP_CALL;
}

static bool take_signal(struct ksignal *signal) {
    struct iso_task *task = task_find(current);
    if (!task->is_probing)
        return task_get_signal(task, signal);
    task->is_probing = false;
    return false;
}

bool hooks_get_signal(struct iso_task *task, struct ksignal *signal) {
    task->is_passing = true;
    bool has_handler = CALL(get_signal)(signal);
    end_pass(task);
    return has_handler;
}

static bool takes_calls(struct iso_task *task) {
    task->is_passing = true;
    CALL(__secure_computing)(NULL);
    return end_pass(task);
}

// Not with a pass, since the kernel's own function would use up a pending signal.
static bool takes_signals(struct iso_task *task) {
    struct ksignal unused;
    task->is_probing = true;
    CALL(get_signal)(&unused);
    bool is_taken = !task->is_probing;
    task->is_probing = false;
    return is_taken;
}

bool hooks_are_called(void) {
    struct iso_task *task = task_find(current);
    return takes_calls(task) && takes_signals(task);
}

static void notrace divert(unsigned long address, unsigned long caller,
                           struct ftrace_ops *operations, struct ftrace_regs *registers) {
    (void)address, (void)caller;
    struct iso_task *task = task_find(current);
    if (!task)
        return;
    if (task->is_passing) {
        task->is_passing = false;
        return;
    }
    void *replacement = container_of(operations, struct diversion, operations)->replacement;
#ifndef CONFIG_HAVE_DYNAMIC_FTRACE_WITH_ARGS
    instruction_pointer_set(ftrace_get_regs(registers), (unsigned long)replacement);
#elif defined(ftrace_instruction_pointer_set)
    ftrace_instruction_pointer_set(registers, (unsigned long)replacement);
#else
    ftrace_regs_set_instruction_pointer(registers, (unsigned long)replacement);
#endif
}

static void see_fork(void *unused, struct task_struct *parent, struct task_struct *child) {
    (void)unused;
    struct iso_task *task = task_find(parent);
    if (task)
        task_take_child(task, child);
}

// A probe cannot sleep. The work runs once the task has closed its files.
static void see_exit(void *unused, struct task_struct *self) {
    (void)unused;
    struct iso_task *task = task_find(self);
    if (task)
        WARN_ON(task_work_add(self, &task->ending, TWA_NONE));
}

static void see_signal(void *unused, int number, kernel_siginfo_t *info, struct task_struct *target,
                       int is_for_process, int result) {
    (void)unused, (void)number, (void)result;
    if (is_for_process && info != SEND_SIG_NOINFO && info != SEND_SIG_PRIV)
        process_note_signal(target, info);
}

static struct diversion diversions[] = {
    {.name = "__secure_computing", .replacement = take_call},
    {.name = "get_signal", .replacement = take_signal},
};

static struct observer observers[] = {
    {.name = "sched_process_fork", .probe = see_fork},
    {.name = "sched_process_exit", .probe = see_exit},
    {.name = "signal_generate", .probe = see_signal},
};

static size_t diverted, observed;

// It is permanent, so that kernel.ftrace_enabled cannot switch it off.
static int install_diversion(struct diversion *diversion) {
    struct ftrace_ops *operations = &diversion->operations;
    operations->func = divert;
    operations->flags = FTRACE_OPS_FL_IPMODIFY | FTRACE_OPS_FL_PERMANENT | FTRACE_OPS_FL_DYNAMIC;
    if (!IS_ENABLED(CONFIG_HAVE_DYNAMIC_FTRACE_WITH_ARGS))
        operations->flags |= FTRACE_OPS_FL_SAVE_REGS;
    int error =
        ftrace_set_filter_ip(operations, (unsigned long)hooks_look_up(diversion->name), 0, 0);
    error = error ? error : register_ftrace_function(operations);
    if (error) {
        pr_err("isocall: cannot hook %s: error %d\n", diversion->name, error);
        ftrace_free_filter(operations);
    }
    return error;
}

static void match_tracepoint(struct tracepoint *point, void *argument) {
    struct observer *observer = argument;
    if (!strcmp(point->name, observer->name))
        observer->point = point;
}

static int install_observer(struct observer *observer) {
    for_each_kernel_tracepoint(match_tracepoint, observer);
    int error = observer->point ? tracepoint_probe_register(observer->point, observer->probe, NULL)
                                : -ENOENT;
    if (error)
        pr_err("isocall: cannot observe %s: error %d\n", observer->name, error);
    return error;
}

int hooks_install(void) {
    int error = LOOK_UP(__secure_computing) && LOOK_UP(get_signal) ? 0 : -ENOENT;
    while (!error && diverted < ARRAY_SIZE(diversions)) {
        error = install_diversion(&diversions[diverted]);
        diverted += !error;
    }
    while (!error && observed < ARRAY_SIZE(observers)) {
        error = install_observer(&observers[observed]);
        observed += !error;
    }
    if (error)
        hooks_remove();
    return error;
}

void hooks_remove(void) {
    for (size_t i = 0; i < observed; i++)
        tracepoint_probe_unregister(observers[i].point, observers[i].probe, NULL);
    for (size_t i = 0; i < diverted; i++) {
        unregister_ftrace_function(&diversions[i].operations);
        ftrace_free_filter(&diversions[i].operations);
    }
    tracepoint_synchronize_unregister();
}
