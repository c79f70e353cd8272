// Calls that arrive as seccomp user notifications, which cost half of what a stop does.
//
// A task with a notice is not stopped: it can only be given a result, or let go on with its call.
// For anything else the notice is traded for a stop at the call's return.
#ifndef ISOCALL_NOTICES_H
#define ISOCALL_NOTICES_H

#include <linux/filter.h>
#include <signal.h>

#include "backend.h"

struct lineup;
struct run;
struct variant;

enum {
    NOTICE_NUMBERS = 512, // a call with a higher one always stops
};

struct run_notices {
    bool are_taken;
    pid_t last_caller;
    uint64_t quiet_ms; // since anything last happened
};

struct variant_notices {
    bool has_listener, hands_over;
    int listener;
    bool covers[NOTICE_NUMBERS];
};

struct task_notice {
    bool is_new;     // its fiber has yet to look at it
    bool is_open;    // the task waits for an answer
    bool is_trading; // it has had one, and its stop is due
    uint64_t id;
};

bool notices_are_possible(const struct lineup *lineup);
void notices_close(struct run *run);

// Chooses the variant's calls that are worth a notice, and writes a filter that sends those, but
// is otherwise like the given one. It stays empty if the variant gets none.
void notices_plan(struct variant *variant, const struct sock_fprog *plain,
                  struct sock_fprog *filter);
// In the variant's first process. Returns the listener, or -1.
int notices_install(const struct sock_fprog *filter);
void notices_listen(struct iso_task *task, int listener);

// As inbox_await, but it also ends with a notice, which it hands to its task. Without a signal it
// returns 0.
int notices_await(struct run *run, siginfo_t *info, uint64_t deadline_ms);

void notice_answer(struct iso_task *task, int64_t result);
void notice_let_run(struct iso_task *task);
bool notice_is_valid(const struct iso_task *task);
// Does nothing if the call came as a stop. False if the task has ended.
bool notice_trade(struct iso_task *task);

// At a call's entry: lets it pass the filter if it would come as a notice. Then, at its return,
// the instruction pointer must lose the mark again.
bool notice_waive(struct iso_task *task);
void notice_end_waiver(struct iso_task *task);
// A pause can withdraw a notice that the monitor has not seen. A handler must not fail that call.
void notice_keep_withdrawn_call(struct iso_task *task);

#endif
