#include "policy_file.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "heap.h"
#include "messages.h"
#include "shipped.h"

enum {
    MAX_TABLE = 16 << 20,
    PIECE = 256 << 10, // a pipe does not tell its size
};

static bool find_shipped(struct policy_file *file, const char *name) {
    for (const struct shipped_policy *each = shipped_policies; each && each->name; each++) {
        if (!strcmp(each->name, name)) {
            *file = (struct policy_file){.table = each->table, .size = each->size};
            return true;
        }
    }
    return false;
}

// A copy, so that no later write to the file can change the run's policy.
static void read_table(struct policy_file *file, const char *path) {
    int source = open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY);
    if (source < 0)
        fail(EXIT_CANNOT_START, "cannot open the policy table %s: %s", path, strerror(errno));
    uint8_t *table = NULL;
    size_t size = 0;
    for (ssize_t moved = 1; moved > 0; size += (size_t)moved) {
        table = heap_or_exit(heap_resize(table, size + PIECE));
        moved = read(source, table + size, PIECE);
        if (moved < 0 || size > MAX_TABLE)
            fail(EXIT_CANNOT_START, "cannot read the policy table %s: %s", path,
                 strerror(moved < 0 ? errno : EFBIG));
    }
    close(source);
    *file = (struct policy_file){.table = table, .size = size};
}

void policy_file_load(struct policy_file *file, const char *name) {
    if (!find_shipped(file, name))
        read_table(file, name);
    const char *problem = iso_policy_load(&file->policy, file->table, file->size);
    if (problem)
        fail(EXIT_CANNOT_START,
             "cannot use the policy table %s: %s; 'isocall compile-policy' makes one", name,
             problem);
}
