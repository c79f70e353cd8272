#include "fiber.h"

#include <stddef.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/queue.h>
#include <time.h>

#include "context.h"

enum {
    STACK_SIZE = 512 * 1024, // of which only the pages in use take memory
    GUARD_SIZE = 64 * 1024,
};

struct fiber {
    struct context context;
    void (*run)(void *);
    void *argument;
    uint8_t *mapping;
    uint64_t deadline_ms;
    bool is_sleeping, has_timed_out, has_ended;
    TAILQ_ENTRY(fiber) link; // in `ready` or in `sleeping`
};

// NOLINTBEGIN(misc-static-initialization-cycle): an empty queue points to itself
static TAILQ_HEAD(, fiber) ready = TAILQ_HEAD_INITIALIZER(ready);
static TAILQ_HEAD(, fiber) sleeping = TAILQ_HEAD_INITIALIZER(sleeping);
// NOLINTEND(misc-static-initialization-cycle)
static struct context scheduler;
static struct fiber *current;
static uint64_t earliest_ms = FIBER_NEVER; // no deadline is before it

static void start(void) {
    context_enter(&scheduler);
    current->run(current->argument);
    current->has_ended = true;
    context_switch(&current->context, &scheduler, true);
}

struct fiber *fiber_create(void (*run)(void *), void *argument) {
    struct fiber *fiber = malloc(sizeof *fiber);
    uint8_t *mapping = mmap(NULL, GUARD_SIZE + STACK_SIZE, PROT_NONE,
                            MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK | MAP_NORESERVE, -1, 0);
    if (!fiber || mapping == MAP_FAILED ||
        mprotect(mapping + GUARD_SIZE, STACK_SIZE, PROT_READ | PROT_WRITE) != 0) {
        if (mapping != MAP_FAILED)
            munmap(mapping, GUARD_SIZE + STACK_SIZE);
        free(fiber);
        return NULL;
    }
    *fiber = (struct fiber){.run = run, .argument = argument, .mapping = mapping};
    context_create(&fiber->context, mapping + GUARD_SIZE, STACK_SIZE, start);
    TAILQ_INSERT_TAIL(&ready, fiber, link);
    return fiber;
}

bool fiber_sleep(uint64_t deadline_ms) {
    struct fiber *fiber = current;
    fiber->deadline_ms = deadline_ms;
    fiber->is_sleeping = true;
    fiber->has_timed_out = false;
    earliest_ms = deadline_ms < earliest_ms ? deadline_ms : earliest_ms;
    TAILQ_INSERT_TAIL(&sleeping, fiber, link);
    context_switch(&fiber->context, &scheduler, false);
    return !fiber->has_timed_out;
}

void fiber_wake(struct fiber *fiber) {
    if (!fiber || !fiber->is_sleeping)
        return;
    fiber->is_sleeping = false;
    TAILQ_REMOVE(&sleeping, fiber, link);
    TAILQ_INSERT_TAIL(&ready, fiber, link);
}

struct fiber *fiber_current(void) {
    return current;
}

uint64_t fiber_now_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return ((uint64_t)now.tv_sec * 1000) + ((uint64_t)now.tv_nsec / 1000000);
}

static void wake_overdue(uint64_t now_ms) {
    earliest_ms = FIBER_NEVER;
    for (struct fiber *fiber = TAILQ_FIRST(&sleeping), *next; fiber; fiber = next) {
        next = TAILQ_NEXT(fiber, link);
        if (fiber->deadline_ms <= now_ms) {
            fiber->has_timed_out = true;
            fiber_wake(fiber);
        } else if (fiber->deadline_ms < earliest_ms) {
            earliest_ms = fiber->deadline_ms;
        }
    }
}

uint64_t fibers_run(void) {
    uint64_t now_ms = fiber_now_ms();
    if (now_ms >= earliest_ms)
        wake_overdue(now_ms);
    // Two fibers that stream a large buffer keep waking each other, and must not starve the rest.
    for (unsigned turns = 0; turns < 64 && !TAILQ_EMPTY(&ready); turns++) {
        struct fiber *fiber = current = TAILQ_FIRST(&ready);
        TAILQ_REMOVE(&ready, fiber, link);
        context_switch(&scheduler, &fiber->context, false);
        current = NULL;
        if (fiber->has_ended) {
            context_destroy(&fiber->context);
            munmap(fiber->mapping, GUARD_SIZE + STACK_SIZE);
            free(fiber);
        }
    }
    return TAILQ_EMPTY(&ready) ? earliest_ms : now_ms;
}

bool fibers_are_ready(void) {
    return !TAILQ_EMPTY(&ready);
}
