// POSIX message queues.
#include <fcntl.h>
#include <mqueue.h>
#include <signal.h>

#include "show.h"

static void show_status(const struct mq_attr *status) {
    printf("flags %lo, %ld of %ld messages of %ld bytes\n", status->mq_flags, status->mq_curmsgs,
           status->mq_maxmsg, status->mq_msgsize);
}

static void receive(mqd_t queue) {
    char text[17] = "----------------";
    unsigned priority = 0;
    SHOW(mq_receive(queue, text, 16, &priority));
    printf("%u %s\n", priority, text);
}

int main(void) {
    char name[32];
    snprintf(name, sizeof name, "/isocall-test-%d", getpid());
    // The fields that the kernel ignores differ between the variants.
    struct mq_attr status = {.mq_maxmsg = 2, .mq_msgsize = 16, .mq_curmsgs = sizeof(long)};
    mqd_t queue = MUST(mq_open(name, O_CREAT | O_EXCL | O_RDWR, 0600, &status));
    mqd_t reader = mq_open(name, O_RDONLY);
    SHOW(mq_unlink(name));
    SHOW(mq_open(name, O_RDONLY));

    struct sigevent silently = {.sigev_notify = SIGEV_NONE, .sigev_value.sival_ptr = &status};
    SHOW(mq_notify(queue, &silently));
    SHOW(mq_notify(queue, &silently));
    SHOW(mq_notify(queue, NULL));

    const struct timespec past = {1, 0};
    SHOW(mq_send(queue, "later", 5, 1));
    SHOW(mq_send(reader, "never", 5, 1));
    SHOW(syscall(SYS_mq_timedsend, queue, "urgent", 6, 9, &past));
    SHOW(mq_timedsend(queue, "full", 4, 0, &past));
    SHOW(mq_getattr(queue, &status));
    show_status(&status);

    SHOW(mq_receive(reader, name, 15, NULL));
    receive(reader);
    receive(queue);
    SHOW(mq_timedreceive(reader, name, sizeof name, NULL, &past));
    SHOW(mq_setattr(queue, &(struct mq_attr){.mq_flags = O_NONBLOCK, .mq_maxmsg = sizeof(long)},
                    &status));
    show_status(&status);
    receive(queue);
    SHOW(mq_getattr(queue, &status));
    show_status(&status);
    return 0;
}
