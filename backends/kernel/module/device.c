// The control device. Each open one is a run, which ends when it is closed.
#include <linux/capability.h>
#include <linux/miscdevice.h>
#include <linux/module.h>
#include <linux/poll.h>
#include <linux/slab.h>
#include <linux/uaccess.h>

#include "hooks.h"
#include "run.h"

#define COPY_IN(object, from) (copy_from_user(&(object), from, sizeof(object)) ? -EFAULT : 0)
#define COPY_OUT(to, object)  (copy_to_user(to, &(object), sizeof(object)) ? -EFAULT : 0)

static int open_run(struct inode *inode, struct file *file) {
    if (!capable(CAP_SYS_ADMIN) || task_find(current))
        return -EPERM;
    nonseekable_open(inode, file);
    file->private_data = run_create();
    return file->private_data ? 0 : -ENOMEM;
}

static int close_run(struct inode *inode, struct file *file) {
    (void)inode;
    run_abandon(file->private_data);
    run_put(file->private_data);
    return 0;
}

static __poll_t poll_run(struct file *file, struct poll_table_struct *table) {
    struct run *run = file->private_data;
    poll_wait(file, &run->news, table);
    smp_mb(); // the news comes before the waking
    return READ_ONCE(run->questions.asker) || run_is_over(run) ? EPOLLIN : 0;
}

static int create(struct run *run, struct control_run __user *argument) {
    struct control_run request;
    if (get_user(request.version, &argument->version))
        return -EFAULT;
    if (request.version != CONTROL_VERSION)
        return -EPROTO;
    return COPY_IN(request, argument) ?: run_configure(run, &request);
}

static int join(struct run *run, const void __user *argument) {
    struct control_seat *seat = memdup_user(argument, sizeof *seat);
    if (IS_ERR(seat))
        return (int)PTR_ERR(seat);
    int error = run_join(run, seat);
    kfree(seat);
    return error;
}

// Under the run's `setup` mutex.
static int set_up(struct run *run, unsigned request, void __user *argument) {
    struct control_snapshot snapshot;
    struct control_partner partner;
    struct control_start start;
    if (run->has_started || (run->count > 0) == (request == CONTROL_CREATE))
        return -EINVAL;
    switch (request) {
    case CONTROL_CREATE:
        return create(run, argument);
    case CONTROL_JOIN:
        return join(run, argument);
    case CONTROL_STATIC:
        return COPY_IN(snapshot, argument) ?: snapshot_load(&run->snapshot, &snapshot);
    case CONTROL_CONNECT:
        return COPY_IN(partner, argument) ?: partner_connect(run, &partner);
    default:
        return COPY_IN(start, argument) ?: run_start(run, &start);
    }
}

static int forward(struct run *run, const void __user *argument) {
    struct control_signal request;
    if (COPY_IN(request, argument))
        return -EFAULT;
    if (request.signal.number <= 0 || request.signal.number > _NSIG)
        return -EINVAL;
    return run_forward_signal(run, &request);
}

static int tell_state(struct run *run, void __user *argument) {
    struct control_state state;
    memset(&state, 0, sizeof state);
    state.is_over = run_is_over(run);
    state.is_suspended = atomic_read(&run->suspended) > 0;
    spin_lock(&run->lock);
    state.has_diverged = run->has_diverged;
    state.has_children = run->has_children;
    state.culprit = run->culprit;
    state.lost_variant = run->lost_variant;
    strscpy(state.loss, run->loss ? run->loss : "", sizeof state.loss);
    spin_unlock(&run->lock);
    state.counts = run->variants[ISO_LEADER].core.counts;
    for (unsigned i = 0; state.is_over && i < run->count; i++) {
        const struct partner *partner = run->variants[i].partner;
        state.sent_bytes += partner ? partner->sent_bytes : 0;
        state.received_bytes += partner ? partner->received_bytes : 0;
        state.batches += partner ? partner->batches : 0;
    }
    return COPY_OUT(argument, state);
}

static int tell_testimony(struct run *run, const void __user *argument) {
    struct control_testimony request;
    if (COPY_IN(request, argument))
        return -EFAULT;
    if (request.variant >= run->count || !run_is_over(run))
        return -EINVAL;
    return COPY_OUT(u64_to_user_ptr(request.address), run->variants[request.variant].testimony);
}

static long control_run(struct file *file, unsigned request, unsigned long word) {
    struct run *run = file->private_data;
    void __user *argument = (void __user *)word;
    if (task_find(current)) // however it has come by the descriptor
        return -EPERM;
    switch (request) {
    case CONTROL_CREATE:
    case CONTROL_JOIN:
    case CONTROL_STATIC:
    case CONTROL_CONNECT:
    case CONTROL_START: {
        if (mutex_lock_killable(&run->setup))
            return -EINTR;
        int error = set_up(run, request, argument);
        mutex_unlock(&run->setup);
        return !error && request == CONTROL_JOIN && !hooks_are_called() ? -EIO : error;
    }
    case CONTROL_QUESTION:
        return questions_read(&run->questions, argument);
    case CONTROL_ANSWER:
        return questions_answer(&run->questions, argument);
    case CONTROL_FORWARD:
        return forward(run, argument);
    case CONTROL_STATE:
        return tell_state(run, argument);
    case CONTROL_TESTIMONY:
        return tell_testimony(run, argument);
    default:
        return -ENOTTY;
    }
}

static const struct file_operations operations = {
    .owner = THIS_MODULE,
    .open = open_run,
    .release = close_run,
    .poll = poll_run,
    .unlocked_ioctl = control_run,
};

static struct miscdevice device = {
    .minor = MISC_DYNAMIC_MINOR,
    .name = CONTROL_DEVICE,
    .fops = &operations,
    .mode = S_IRUSR | S_IWUSR,
};

int control_device_register(void) {
    return misc_register(&device);
}

void control_device_deregister(void) {
    misc_deregister(&device);
}
