#include "policy_file.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "messages.h"
#include "shipped.h"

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
    struct stat status;
    int source = open(path, O_RDONLY | O_CLOEXEC);
    if (source < 0 || fstat(source, &status) != 0)
        fail(EXIT_CANNOT_START, "cannot open the policy table %s: %s", path, strerror(errno));
    size_t size = (size_t)status.st_size;
    void *table = mmap(NULL, size + 1, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (table == MAP_FAILED || read(source, table, size) < 0)
        fail(EXIT_CANNOT_START, "cannot read the policy table %s: %s", path, strerror(errno));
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
