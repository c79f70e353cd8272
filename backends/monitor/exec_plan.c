// The leader works out which program a path stands for.
#include "exec_plan.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "paths.h"
#include "proc.h"
#include "roots.h"

_Static_assert(sizeof(struct exec_plan) <= ISO_CHUNK, "a plan is one frame");

static const struct program *first_of(const struct exec_site *site) {
    return &site->lineup->seats[site->variant].program;
}

static bool is_in_program_folder(const struct exec_site *site, char *path) {
    struct iso_private_path listed;
    iso_path_strip(path, first_of(site)->root);
    return iso_path_find(&site->lineup->policy->policy, path, &listed) && listed.is_program;
}

static bool is_same_file(const char *first, const char *second) {
    struct stat one, other;
    return stat(first, &one) == 0 && stat(second, &other) == 0 && one.st_dev == other.st_dev &&
           one.st_ino == other.st_ino;
}

static int make_absolute(const struct exec_site *site, int folder, const char *path,
                         char absolute[PATH_MAX]) {
    char base[PATH_MAX] = "";
    if (path[0] != '/' &&
        readlink(proc_descriptor(site->pid, folder).text, base, sizeof base - 1) < 0)
        return EBADF;
    const char *separator = base[0] && path[0] ? "/" : "";
    return snprintf(absolute, PATH_MAX, "%s%s%s", base, separator, path) < PATH_MAX ? 0
                                                                                    : ENAMETOOLONG;
}

// Sets the plan's source and path. `file` becomes the leader's own copy on this machine.
static int locate(const struct exec_site *site, const char *absolute, struct exec_plan *plan,
                  char file[PATH_MAX]) {
    const char *first = first_of(site)->path;
    memcpy(plan->path, absolute, PATH_MAX);
    iso_path_normalize(plan->path);
    // Under any of its names, that file is the loader if the program was started through one.
    if (!strcmp(plan->path, "/proc/self/exe") || !strcmp(plan->path, "/proc/thread-self/exe") ||
        is_same_file(absolute, proc_file(site->pid, "exe").text)) {
        plan->source = EXEC_CURRENT;
        memcpy(file, site->current, PATH_MAX);
        return 0;
    }
    int error = 0;
    plan->source = EXEC_FROM_ROOT;
    if (!is_in_program_folder(site, plan->path)) {
        if (!realpath(absolute, file))
            return errno;
        memcpy(plan->path, file, PATH_MAX);
        if (!is_in_program_folder(site, plan->path)) {
            memcpy(plan->path, file, PATH_MAX);
            plan->source = EXEC_FROM_MACHINE;
        }
    }
    if (plan->source == EXEC_FROM_ROOT)
        error = root_resolve_program(first_of(site)->root, plan->path, file);
    if (!error && is_same_file(first, file))
        plan->source = EXEC_FIRST;
    return error;
}

static size_t words_size(const struct exec_plan *plan) {
    size_t size = 0;
    for (unsigned i = 0; i < plan->word_count; i++)
        size += strlen(plan->words + size) + 1;
    return size;
}

static void prepend(struct exec_plan *plan, const char *word) {
    size_t size = strlen(word) + 1;
    memmove(plan->words + size, plan->words, words_size(plan));
    memcpy(plan->words, word, size);
    plan->word_count++;
}

// Returns the interpreter, and its one argument if it has one; NULL if the file is no script.
static char *read_script(const char *file, char line[SCRIPT_LINE], char **argument) {
    int script = open(file, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
    memset(line, 0, SCRIPT_LINE);
    if (script < 0)
        return NULL;
    bool is_script = read(script, line, SCRIPT_LINE - 1) > 2 && !memcmp(line, "#!", 2);
    close(script);
    char *end = line + strcspn(line, "\n");
    while (end > line && (end[-1] == ' ' || end[-1] == '\t'))
        end--;
    *end = '\0';
    if (!is_script)
        return NULL;
    char *interpreter = line + 2 + strspn(line + 2, " \t"),
         *gap = interpreter + strcspn(interpreter, " \t");
    *argument = *gap ? gap + 1 + strspn(gap + 1, " \t") : NULL;
    *gap = '\0';
    return interpreter;
}

static int check_executable(const char *file) {
    struct stat status;
    if (stat(file, &status) != 0)
        return errno;
    return S_ISREG(status.st_mode) && access(file, X_OK) == 0 ? 0 : EACCES;
}

static int follow_scripts(const struct exec_site *site, const struct iso_exec *request,
                          char absolute[PATH_MAX], struct exec_plan *plan) {
    bool has_own_name = request->folder == AT_FDCWD || request->path[0] == '/';
    for (unsigned depth = 0; depth <= MAX_SCRIPTS; depth++) {
        char file[PATH_MAX] = "", line[SCRIPT_LINE], *argument = NULL;
        int error = locate(site, absolute, plan, file);
        error = error ? error : check_executable(file);
        const char *interpreter = error ? NULL : read_script(file, line, &argument);
        if (!interpreter || !interpreter[0])
            return interpreter ? ENOEXEC : error;
        // Every variant's interpreter reads the one script that the leader can open.
        if (depth == 0)
            prepend(plan, has_own_name && is_same_file(absolute, file) ? request->path : file);
        if (argument)
            prepend(plan, argument);
        prepend(plan, interpreter);
        error = make_absolute(site, AT_FDCWD, interpreter, absolute);
        if (error)
            return error;
    }
    return ELOOP;
}

int exec_make_plan(const struct exec_site *site, const struct iso_exec *request,
                   struct iso_plan *plan) {
    struct exec_plan made = {0};
    char absolute[PATH_MAX];
    struct stat status;
    int error = make_absolute(site, request->folder, request->path, absolute);
    if (!error && !request->follows_links && lstat(absolute, &status) == 0 &&
        S_ISLNK(status.st_mode))
        error = ELOOP;
    error = error ? error : follow_scripts(site, request, absolute, &made);
    plan->size = offsetof(struct exec_plan, words) + words_size(&made);
    memcpy(plan->data, &made, plan->size);
    return error;
}
