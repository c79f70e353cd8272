// Where the module enters the kernel's paths, and how it calls what the kernel does not export.
#ifndef ISOCALL_KERNEL_HOOKS_H
#define ISOCALL_KERNEL_HOOKS_H

#include <linux/signal.h>
#include <linux/static_call.h>

int hooks_install(void);
void hooks_remove(void);

// NULL, with a line in the log, if the kernel has no such function.
void *hooks_look_up(const char *name);

// A function that is not exported may be closed to indirect calls, so these are patched in.
#define UNEXPORTED(name, type) DEFINE_STATIC_CALL_NULL(isocall_##name, type)
#define CALL(name)             static_call(isocall_##name)
#define LOOK_UP(name)                                                                              \
    ({                                                                                             \
        typeof(STATIC_CALL_TRAMP(isocall_##name)) *found = hooks_look_up(#name);                   \
        if (found)                                                                                 \
            static_call_update(isocall_##name, found);                                             \
        found != NULL;                                                                             \
    })

struct iso_task;

// Tries ftrace's hooks for the current task, which is marked and holds no lock, as it may die here.
// If one failed unnoticed, the variant would run unmonitored.
bool hooks_are_called(void);

// The kernel's own get_signal, for the current task.
bool hooks_get_signal(struct iso_task *task, struct ksignal *signal);

#endif
