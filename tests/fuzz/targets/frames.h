// One thread of a leader and its twin, each with the real engine over a mock backend and link.
#ifndef ISOCALL_FRAMES_H
#define ISOCALL_FRAMES_H

#include "context.h"
#include "engine.h"
#include "queue.h"
#include "scene.h"

enum {
    MAX_STEPS = 4,
};

struct mock_link {
    struct iso_link functions; // first, so that they can find the rest
    struct iso_task *task;
    struct iso_queue begun, arrived; // the frame that it is sending, and what it has yet to read
    bool is_cut;
};

struct iso_task {
    struct iso_thread thread;
    struct iso_process process, child;
    struct iso_variant variant;
    struct mock_link link;
    struct context context;
    struct iso_task *twin;
    struct step *step;
    uint64_t prepared; // the sequence number of the exec for which it has a build
    uint64_t copy_size, mapped_chunks;
    bool is_dead, is_done;
};

struct stage {
    struct input fate; // decides whatever a backend or a link may; zeros let all go well
    struct context scheduler;
    unsigned timeouts;
    bool is_tampered;
};

extern struct stage stage;
extern const struct iso_backend mock_backend;

void mock_link_create(struct iso_task *task, bool is_remote);
void mock_link_free(struct iso_task *task);

#endif
