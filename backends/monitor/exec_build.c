// Each variant finds its own build of the planned program, and its own root's loader.
#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "exec_plan.h"
#include "executable.h"
#include "messages.h"
#include "roots.h"
#include "text.h"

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

static bool names(const char *root, const char *path, const char *program) {
    char resolved[PATH_MAX];
    return root_resolve_program(root, path, resolved) == 0 && !strcmp(resolved, program);
}

// Only the leader knows the folder that a relative path starts from, so there the name must do.
static bool is_requested(const char *root, const char *request, const struct exec_build *build) {
    if (request[0] == '/')
        return names(root, request, build->program) || names("/", request, build->program);
    const char *own = strrchr(request, '/'), *planned = strrchr(build->plan.path, '/');
    return build->plan.source == EXEC_FROM_ROOT && planned &&
           !strcmp(own ? own + 1 : request, planned + 1);
}

// A leader on another machine must not get to choose a program. So it is one that this machine's
// operator has named, or the one that the variant's own call names.
static bool is_own_choice(const struct exec_site *site, const struct iso_exec *request,
                          const struct exec_build *build) {
    const struct program *first = &site->lineup->seats[site->variant].program;
    const struct options *options = site->lineup->options;
    if (!strcmp(build->program, first->path) || !strcmp(build->program, site->current))
        return true;
    for (unsigned i = 0; i < options->allowed_count; i++)
        if (names(first->root, options->allowed_programs[i], build->program))
            return true;
    if (build->plan.word_count == 0 && is_requested(first->root, request->path, build))
        return true;
    char name[PATH_MAX];
    iso_make_printable(memcpy(name, build->plan.path, sizeof name), false);
    tell(EVENT_REFUSAL,
         "the leader would have the variant execute %s, which its own call does not name; "
         "--allow-exec permits that",
         name);
    return false;
}

int exec_find_build(const struct exec_site *site, const struct iso_exec *request,
                    struct iso_plan plan, struct exec_build *build) {
    const struct program *first = &site->lineup->seats[site->variant].program;
    if (!read_plan(&build->plan, plan))
        return EINVAL;
    int error = find_program(site, build);
    if (error)
        return error;
    if (site->lineup->seats[ISO_LEADER].partner && !is_own_choice(site, request, build))
        return EACCES;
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
