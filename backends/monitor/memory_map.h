// What /proc says about a process's address space.
#ifndef ISOCALL_MEMORY_MAP_H
#define ISOCALL_MEMORY_MAP_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

enum {
    MAX_MAPPINGS = 128, // a program that has just been loaded has about 15
};

struct range {
    uint64_t start, end;
};

struct mapping {
    struct range range;
    uint64_t inode;
    bool is_accessible;
    char label[16]; // the kernel's, such as "[vdso]"; empty for any other mapping
};

struct memory_map {
    size_t count;
    struct mapping mappings[MAX_MAPPINGS]; // by ascending address
};

struct landmarks { // that the kernel keeps for brk, core dumps and /proc/PID/cmdline
    struct range code, data, arguments, environment;
    uint64_t stack;
};

static inline uint64_t range_size(struct range range) {
    return range.end - range.start;
}

static inline bool range_holds(struct range outer, struct range inner) {
    return outer.start <= inner.start && inner.end <= outer.end;
}

static inline bool ranges_overlap(struct range one, struct range other) {
    return one.start < other.end && other.start < one.end;
}

// False if the process is gone, or has too many mappings.
bool memory_map_read(pid_t pid, struct memory_map *map);
bool memory_map_read_landmarks(pid_t pid, struct landmarks *landmarks);

#endif
