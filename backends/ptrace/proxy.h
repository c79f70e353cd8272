// The monitor makes a call in the leader's place, if the specs allow that, the call need not wait,
// and neither the program nor its peers could tell. Otherwise the leader makes it, as ever.
#ifndef ISOCALL_PROXY_H
#define ISOCALL_PROXY_H

#include "backend.h"

struct process;
struct run;

struct run_proxy {
    struct loan {
        const struct process *process; // NULL for none
        int descriptor, copy;
    } loans[32];
    unsigned ended;   // a bit for each enum iso_proxy
    uint64_t signals; // how often the program may have been sent one
};

struct task_proxy {
    bool is_open;
    int thread, maps;      // the monitor's descriptors
    uint64_t seen_signals; // the run's count, when the task last made a call itself
};

// proxy.c
// False if nothing has happened, and the leader must make the call.
bool proxy_execute(struct iso_task *task, const uint64_t *words, uint64_t *returned);
// After a leader has made a call.
void proxy_note_call(struct iso_task *task);

// proxy_access.c
enum route {
    ROUTE_UNKNOWN,
    ROUTE_NONE,
    ROUTE_TCP,
    ROUTE_PIPE,
    ROUTE_FILE,
    ROUTE_NULL,
};

// The monitor's own descriptor of the leader's open file, or -1.
int proxy_borrow(struct iso_task *task, int descriptor);
// Whenever a task stops, resumes or ends, so that no file stays open after the program has closed
// it.
void proxy_return_loans(struct run *run);
enum route proxy_route(struct iso_task *task, int descriptor);
bool proxy_is_writable(struct iso_task *task, uint64_t address, uint64_t size);
// At an exec, and at the task's end.
void proxy_close(struct iso_task *task);

// proxy_transfer.c
bool proxy_transfer(struct iso_task *task, const struct iso_call *call, int64_t *result);

#endif
