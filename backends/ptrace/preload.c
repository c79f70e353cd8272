// Has a follower's loader preload the allocator of --diversify.
//
// glibc's loader reads a list of such libraries from a private file. This once, that path and the
// library's lead to files in the follower's memory. So its environment and its arguments are the
// leader's, and it makes no call that is matched.
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "caveats.h"
#include "executable.h"
#include "roots.h"
#include "run.h"
#include "shipped.h"

static const char list_path[] = "/etc/ld.so.preload";
static const char library_path[] = "/usr/lib/isocall-allocator.so"; // private by its pattern

static const struct shipped_library *find_library(const struct iso_abi *abi) {
    const struct shipped_library *library = shipped_allocators;
    while (library && library->abi && strcmp(library->abi, abi->name) != 0)
        library++;
    return library && library->abi ? library : NULL;
}

static const char *find_obstacle(const struct iso_task *task,
                                 const struct executable_details *details) {
    if (!details->executable.loader[0])
        return "is linked statically";
    if (!strstr(details->executable.loader, "/ld-linux"))
        return "does not use glibc's loader";
    if (details->has_own_allocator)
        return "brings its own malloc";
    return find_library(task->abi) ? NULL : "is of an ABI for which this monitor has no allocator";
}

// Returns the follower's descriptor, which the program cannot name, or a negative number.
static int create_file(struct iso_task *task, const void *data, size_t size) {
    const char *name = strrchr(library_path, '/') + 1;
    int file = (int)TASK_SERVICE(task, MEMFD_CREATE, task_lend(task, name, strlen(name) + 1),
                                 MFD_CLOEXEC | MFD_ALLOW_SEALING);
    bool is_made = file >= 0 && task_write_copy(task, file, 0, data, size) &&
                   !TASK_SERVICE(task, FCNTL, (uint64_t)file, F_ADD_SEALS,
                                 F_SEAL_WRITE | F_SEAL_GROW | F_SEAL_SHRINK);
    return is_made ? file : -1;
}

// It starts with what the root's own list has.
static int create_list(struct iso_task *task) {
    char path[PATH_MAX], list[PATH_MAX + 1 + sizeof library_path];
    bool exists = root_resolve(task->process->variant->core.root, list_path, path) == 0;
    FILE *own = exists ? fopen(path, "re") : NULL;
    size_t size = own ? fread(list, 1, PATH_MAX, own) : 0;
    if (own)
        fclose(own);
    snprintf(list + size, sizeof list - size, "\n%s", library_path);
    return create_file(task, list, strlen(list));
}

bool task_preload_allocator(struct iso_task *task, const char *program,
                            const struct executable_details *details) {
    struct preload *preload = &task->process->preload;
    const char *obstacle = find_obstacle(task, details);
    preload->is_due = !obstacle;
    if (obstacle) {
        tell_caveat("%s %s, so its followers keep their allocator", program, obstacle);
        return true;
    }
    const struct shipped_library *library = find_library(task->abi);
    preload->list = create_list(task);
    preload->library = create_file(task, library->code, library->size);
    return preload->list >= 0 && preload->library >= 0;
}

bool task_find_preload(struct iso_task *task, char path[ISO_PATH_MAX]) {
    struct preload *preload = &task->process->preload;
    if (!preload->is_due || (strcmp(path, list_path) != 0 && strcmp(path, library_path) != 0))
        return false;
    preload->is_due = !strcmp(path, list_path);
    snprintf(path, ISO_PATH_MAX, "/proc/self/fd/%d",
             preload->is_due ? preload->list : preload->library);
    return true;
}
