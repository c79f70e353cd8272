// The files under the --static folders as they were at the start, in one unlinked file.
#ifndef ISOCALL_SNAPSHOT_H
#define ISOCALL_SNAPSHOT_H

#include <sys/types.h>

#include "backend.h"
#include "options.h"

enum {
    SNAPSHOT_MAX_FILES = 100000,
};

struct snapshot_entry {
    unsigned folder;  // which of the --static folders has it
    const char *path; // below that
    uint64_t size;
};

struct snapshot_place {
    uint64_t device, inode; // 0 unless `snapshot_find` would find it
    uint64_t start, size;   // in the store
};

// Exits if a folder cannot be used. A file that cannot be copied is left out, with a warning.
void snapshot_take(const struct options *options);

size_t snapshot_count(void);
struct snapshot_entry snapshot_entry(uint32_t index);
// For a file that some follower lacks: `snapshot_find` no longer finds it.
void snapshot_withhold(uint32_t index, bool is_withheld);

// A remote follower builds its own, file by file, in the order of its leader's.
void snapshot_begin(void);
bool snapshot_append(const void *data, size_t size);
void snapshot_end_file(bool is_kept);

// Which file a descriptor of a process refers to.
bool snapshot_find(pid_t pid, int descriptor, uint32_t *file);
// False past the file's end.
bool snapshot_read(struct iso_static_place place, void *to, size_t size);
// For a backend that does those two by itself: the descriptor of the one file, and where each is.
int snapshot_store(void);
struct snapshot_place snapshot_place(uint32_t index);

#endif
