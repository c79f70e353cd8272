// Each variant finds its own build of the planned program, and its own root's loader.
#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "exec_plan.h"
#include "executable.h"
#include "roots.h"

// What follows the plan's end stays zero, so every string in it is terminated.
static bool read_plan(struct exec_plan *copy, struct iso_plan plan) {
    memset(copy, 0, sizeof *copy);
    if (plan.size + MAX_EXEC_WORDS > sizeof *copy)
        return false;
    memcpy(copy, plan.data, plan.size);
    return copy->source <= EXEC_CURRENT && copy->word_count <= (2 * MAX_SCRIPTS) + 1 &&
           copy->path[PATH_MAX - 1] == '\0';
}

static int find_program(const struct exec_site *site, struct exec_build *build) {
    const struct program *first = &site->lineup->seats[site->variant].program;
    const char *paths[] = {[EXEC_FROM_MACHINE] = build->plan.path,
                           [EXEC_FIRST] = first->path,
                           [EXEC_CURRENT] = site->current};
    if (build->plan.source == EXEC_FROM_ROOT)
        return root_resolve_program(first->root, build->plan.path, build->program);
    memcpy(build->program, paths[build->plan.source], PATH_MAX);
    return 0;
}

int exec_find_build(const struct exec_site *site, const struct iso_exec *request,
                    struct iso_plan plan, struct exec_build *build) {
    (void)request;
    const struct program *first = &site->lineup->seats[site->variant].program;
    if (!read_plan(&build->plan, plan))
        return EINVAL;
    int error = find_program(site, build);
    if (error)
        return error;
    struct executable executable;
    if (executable_read(build->program, &executable))
        return ENOEXEC;
    // Not ENOEXEC, or a shell would take it for a script.
    if (executable.abi != first->abi || access(build->program, X_OK) != 0)
        return EACCES;
    build->loader[0] = '\0';
    if (!executable.loader[0] || !strcmp(first->root, "/"))
        return 0;
    return root_resolve(first->root, executable.loader, build->loader);
}

size_t exec_first_words(const struct exec_build *build, const char *words[MAX_EXEC_WORDS]) {
    const char *word = build->plan.words;
    size_t count = 0;
    if (build->loader[0]) {
        words[count++] = build->loader;
        words[count++] = "--argv0";
    }
    words[count++] = build->plan.word_count > 0 ? word : NULL;
    if (build->loader[0])
        words[count++] = build->program;
    for (size_t i = 1; i < build->plan.word_count; i++) {
        word += strlen(word) + 1;
        words[count++] = word;
    }
    return count;
}
