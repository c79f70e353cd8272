// The kernel backend.
//
// 1. A launcher opens the device, and hands over a policy (device.c, setup.c).
// 2. Each of its children marks itself as a variant, and executes its program. Marks are inherited
//    (tasks.c, children.c).
// 3. The calls, signals and ends of marked tasks are diverted (hooks.c) to the engine, which runs
//    in the task itself (serve.c, signals.c, core/). Twins talk through links.c, or partners.c
//    across a network.
// 4. What is rare and about paths is asked of the launcher (questions.c), which also reports.
#include <linux/module.h>

#include "arch.h"
#include "hooks.h"
#include "run.h"

static int __init load(void) {
    if (!arch_look_up() || !files_look_up() || !forwarding_look_up())
        return -ENOENT;
    int error = hooks_install();
    if (error)
        return error;
    error = control_device_register();
    if (error)
        hooks_remove();
    return error;
}

// Each run holds the module, so there is none. Its last task may still be on its way out of here.
static void __exit unload(void) {
    control_device_deregister();
    hooks_remove();
    synchronize_rcu_tasks();
}

module_init(load);
module_exit(unload);
MODULE_DESCRIPTION("Runs variants of a program side by side, and compares their syscalls");
MODULE_LICENSE("Dual MIT/GPL");
