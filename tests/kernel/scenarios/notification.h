#ifndef NOTIFICATION_H
#define NOTIFICATION_H

#include <linux/signal.h>

#include "scenario.h"

// Callers set no more of it than this.
static inline struct sigevent *no_notification(void) {
    struct sigevent *event = OUT(struct sigevent);
    event->sigev_notify = SIGEV_NONE;
    return event;
}

#endif
