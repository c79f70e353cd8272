// Times a call in a loop. All variants get the same clock, so they agree on when to stop.
#ifndef BENCH_TIMING_H
#define BENCH_TIMING_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum {
    BATCH = 1024,
    WARM_UP_NS = 20 * 1000 * 1000,
    TIMED_NS = 80 * 1000 * 1000,
};

static inline void require(bool is_done, const char *what) {
    if (!is_done) {
        perror(what);
        exit(EXIT_FAILURE);
    }
}

static inline int64_t now_ns(void) {
    struct timespec now;
    require(clock_gettime(CLOCK_MONOTONIC, &now) == 0, "clock_gettime");
    return now.tv_sec * INT64_C(1000000000) + now.tv_nsec;
}

static inline int64_t picoseconds_each(void (*call)(void), void (*after_batch)(void),
                                       int64_t duration_ns) {
    int64_t start = now_ns(), elapsed = 0, count = 0;
    for (; elapsed < duration_ns; count += BATCH) {
        for (int i = 0; i < BATCH; i++)
            call();
        if (after_batch)
            after_batch();
        elapsed = now_ns() - start;
    }
    return elapsed * 1000 / count;
}

static inline void report(const char *name, void (*call)(void), void (*after_batch)(void)) {
    picoseconds_each(call, after_batch, WARM_UP_NS);
    printf("%s %lld\n", name, (long long)picoseconds_each(call, after_batch, TIMED_NS));
    require(fflush(stdout) == 0, "stdout");
}

#endif
