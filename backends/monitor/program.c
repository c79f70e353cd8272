#include "program.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "arch.h"
#include "executable.h"
#include "messages.h"
#include "roots.h"

// Shortens an absolute path to its folder, "" being /. False if it was that already.
static bool to_parent(char *path) {
    char *slash = strrchr(path, '/');
    if (slash)
        *slash = '\0';
    return slash != NULL;
}

static const char *or_top(const char *folder) {
    return folder[0] ? folder : "/";
}

static bool has_usr(const char *folder) {
    char usr[PATH_MAX];
    struct stat status;
    return root_resolve(or_top(folder), "/usr", usr) == 0 && stat(usr, &status) == 0 &&
           S_ISDIR(status.st_mode);
}

// Resolves all but the last component, which may be a link that means its own root.
static int make_absolute(const char *given, char absolute[PATH_MAX]) {
    char folder[PATH_MAX], resolved[PATH_MAX];
    const char *slash = strrchr(given, '/'), *name = slash ? slash + 1 : given;
    if (snprintf(folder, sizeof folder, "%.*s.", (int)(name - given), given) >= PATH_MAX)
        return ENAMETOOLONG;
    if (!realpath(folder, resolved))
        return errno;
    const char *prefix = strcmp(resolved, "/") ? resolved : "";
    return snprintf(absolute, PATH_MAX, "%s/%s", prefix, name) < PATH_MAX ? 0 : ENAMETOOLONG;
}

// A link resolves in the nearest folder above it that looks like a root and holds its target.
static int resolve_program(const char *given, char path[PATH_MAX]) {
    char absolute[PATH_MAX], folder[PATH_MAX];
    int error = make_absolute(given, absolute);
    if (error)
        return error;
    memcpy(folder, absolute, sizeof folder);
    while (to_parent(folder) && folder[0])
        if (has_usr(folder) && root_resolve(folder, absolute + strlen(folder), path) == 0)
            return 0;
    return realpath(absolute, path) ? 0 : errno;
}

static void find_root(struct program *program, const char *loader) {
    char *folder = memcpy(program->root, program->path, sizeof program->root);
    while (to_parent(folder)) {
        if (has_usr(folder) && root_resolve(or_top(folder), loader, program->loader) == 0) {
            if (!folder[0])
                memcpy(folder, "/", 2);
            return;
        }
    }
    const char *abi = iso_abis[program->abi]->name;
    fail(EXIT_CANNOT_EXECUTE,
         "%s needs the loader %s, which no folder above it has; make a root with "
         "'isocall sysroot %s DIR libc6', and pass --root %s=DIR",
         program->given, loader, abi, abi);
}

static void use_root(struct program *program, const char *loader, const char *root) {
    if (!realpath(root, program->root))
        fail(EXIT_CANNOT_START, "--root: %s: %s", root, strerror(errno));
    int error = loader[0] ? root_resolve(program->root, loader, program->loader) : 0;
    if (error)
        fail(EXIT_CANNOT_EXECUTE, "%s needs the loader %s in the root %s: %s", program->given,
             loader, root, strerror(error));
}

static void check_loader(const struct program *program) {
    struct executable loader;
    const char *problem = executable_read(program->loader, &loader);
    if (!problem && loader.abi != program->abi)
        problem = "is built for another ABI";
    if (problem)
        fail(EXIT_CANNOT_EXECUTE, "%s needs the loader %s, which %s", program->given,
             program->loader, problem);
}

void program_find(struct program *program, const char *given, const struct options *options) {
    *program = (struct program){.given = given, .root = "/"};
    int error = resolve_program(given, program->path);
    if (error)
        fail(error == ENOENT || error == ENOTDIR ? EXIT_NOT_FOUND : EXIT_CANNOT_EXECUTE, "%s: %s",
             given, strerror(error));

    struct executable executable;
    const char *problem = executable_read(program->path, &executable);
    if (problem)
        fail(EXIT_CANNOT_EXECUTE, "%s %s", given, problem);
    program->abi = executable.abi;
    if (!arch_can_run(executable.abi))
        fail(EXIT_CANNOT_EXECUTE, "%s is built for %s, which this machine cannot run", given,
             iso_abis[executable.abi]->name);
    if (access(program->path, X_OK) != 0)
        fail(EXIT_CANNOT_EXECUTE, "%s is not executable: %s", given, strerror(errno));

    if (options->roots[executable.abi])
        use_root(program, executable.loader, options->roots[executable.abi]);
    else if (executable.loader[0])
        find_root(program, executable.loader);
    if (program->loader[0])
        check_loader(program);
    if (!strcmp(program->root, "/"))
        program->loader[0] = '\0';
}
