// Events on files, from inotify and from fanotify.
#include <fcntl.h>
#include <sys/fanotify.h>
#include <sys/inotify.h>

#include "show.h"

static _Alignas(8) char events[1024];

static void with_inotify(void) {
    int queue = MUST(inotify_init1(IN_NONBLOCK | IN_CLOEXEC));
    SHOW(inotify_add_watch(queue, "missing", IN_CREATE));
    int watch = SHOW(inotify_add_watch(queue, ".", IN_CREATE | IN_MOVE | IN_DELETE));
    SHOW(read(queue, events, sizeof events));
    MUST(close(MUST(creat("first", 0600))));
    MUST(rename("first", "second"));
    MUST(unlink("second"));
    SHOW(inotify_rm_watch(queue, watch));
    SHOW(inotify_rm_watch(queue, watch));
    long size = SHOW(read(queue, events, sizeof events));
    for (char *at = events; at < events + size;) {
        struct inotify_event *event = (struct inotify_event *)at;
        printf("watch %d: %x '%s'\n", event->wd, event->mask, event->len ? event->name : "");
        at += sizeof *event + event->len;
    }
    SHOW(fcntl(queue, F_GETFD));
    SHOW(fcntl(MUST(syscall(SYS_inotify_init)), F_GETFD));
}

static void with_fanotify(void) {
    int group = fanotify_init(FAN_REPORT_DFID_NAME | FAN_NONBLOCK, O_RDONLY);
    SHOW(group < 0 ? group : 0);
    SHOW(fanotify_mark(group, FAN_MARK_ADD, FAN_CREATE | (1ULL << 40), AT_FDCWD, "."));
    SHOW(fanotify_mark(group, FAN_MARK_ADD, FAN_CREATE, AT_FDCWD, "."));
    MUST(close(MUST(creat("third", 0600))));
    if (SHOW(read(group, events, sizeof events)) > 0) {
        struct fanotify_event_metadata *event = (struct fanotify_event_metadata *)events;
        SHOW(event->mask);
        SHOW(event->fd == FAN_NOFD && event->pid == getpid());
    }
    SHOW(fanotify_mark(group, FAN_MARK_FLUSH, 0, sizeof(long), NULL));
}

int main(void) {
    with_inotify();
    with_fanotify();
    return 0;
}
