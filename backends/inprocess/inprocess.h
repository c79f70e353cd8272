// The in-process backend: the ptrace backend, and an agent in each variant that takes some calls.
//
// These are what the ptrace backend calls. In a run without agents they do nothing.
//
//   board.c    slots, and what the monitor publishes     image.c    the agent's code, the filter
//   route.c    which engine takes a call                 install.c  mapping it into a process
//   signals.c  keeping signals out of the agent          patch.c    leading call sites to it
//   tables.c   its copy of descriptors and cookies       x86.c      segments
//   history.c  the calls before a divergence               tickets.c  the order across threads
#ifndef ISOCALL_INPROCESS_H
#define ISOCALL_INPROCESS_H

#include <linux/filter.h>

#include "engine.h"

struct lineup;
struct run;

enum agent_presence {
    AGENT_ABSENT, // so far
    AGENT_PRESENT,
    AGENT_BARRED, // until the next exec: the memory is another process's, or had no room for it
};

enum {
    STUB_PAGES = 16,
    FAILED_SITES = 31,
};

struct stub_page {
    uint64_t address, used; // a bit for each stub
};

struct inprocess_process { // all zero after an exec
    enum agent_presence agent;
    struct patches {
        struct stub_page pages[STUB_PAGES];
        size_t page_count;
        uint64_t failed[FAILED_SITES];
    } patches;
};

struct inprocess_task {
    struct place *place;                    // NULL if its calls all stop at the monitor
    uint64_t calls;                         // that its agent has matched; known once it is done
    uint64_t calls_before[ISO_HISTORY + 1]; // each of the latest calls outside
    bool awaits_tickets;                    // of other threads' agents
    bool has_testified;                     // its finding is the agent's
};

// board.c
// Exits with a message if the run cannot have agents.
void inprocess_check(const struct lineup *lineup);
// Before the variants are launched. Exits with a message on failure.
void inprocess_open(struct run *run);
void inprocess_close(struct run *run);
// Once it has its id; the leader's twin first.
void inprocess_link(struct iso_task *task);
// Before it is resumed in any way.
void inprocess_publish(struct iso_task *task);
// Before the monitor sleeps.
void inprocess_publish_run(struct run *run);
void inprocess_note_end(struct iso_task *task);
void inprocess_unlink(struct iso_task *task);

// image.c
// The start of a variant's filter. Returns the number of instructions.
unsigned short inprocess_filter(const struct run *run, unsigned variant, struct sock_filter *to);

// install.c
void inprocess_inherit(struct iso_task *child, const struct iso_task *parent);
// Before a new task's first instruction.
void inprocess_start(struct iso_task *task);

// route.c
// Deals with a call that is the agent's own, and returns true.
bool inprocess_answer(struct iso_task *task);
// Whether the task has stopped in the agent's code.
bool inprocess_is_inside(const struct iso_task *task);
// After ISO_ELSEWHERE.
void inprocess_hand_over(struct iso_task *task);
// Whether a follower has inside calls to match before the frame that waits for it outside.
bool inprocess_is_behind(const struct iso_task *task);

// signals.c
// Has a leader's task make its next call outside, even if it is already waiting in it.
void inprocess_summon(struct iso_task *task);
// At a stop that is not for a call. Returns whether the task is in the agent.
bool inprocess_note_interruption(struct iso_task *task);
// At a signal's stop. True if it was a fault that the agent expects, such as at a bad pointer.
bool inprocess_mend_fault(struct iso_task *task, int signal);

#endif
