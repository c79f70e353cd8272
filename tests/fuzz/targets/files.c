// Executables, the plan of an exec as a remote leader sends it, and policy tables.
//
// The first byte says which the input is. It works in $FUZZ_FOLDER, which must be empty.
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "exec_plan.h"
#include "executable.h"
#include "fuzz.h"
#include "messages.h"
#include "paths.h"

static struct lineup lineup;
static struct program *const own = &lineup.seats[1].program;

void tell(enum event event, const char *format, ...) {
    (void)format;
    MILESTONE(event == EVENT_REFUSAL, "a forbidden program");
}

static void write_program(const char *name, struct input content, char path[PATH_MAX]) {
    REQUIRE(snprintf(path, PATH_MAX, "%s/%s", own->root, name) < PATH_MAX);
    int file = open(path, O_WRONLY | O_CREAT, S_IRWXU);
    REQUIRE(write(file, content.data, content.size) == (ssize_t)content.size);
    REQUIRE(ftruncate(file, (off_t)content.size) == 0 && close(file) == 0);
}

// Returns whether it is one.
static bool read_executable(struct input input) {
    struct executable executable;
    memset(&executable, 0xa5, sizeof executable);
    write_program("own", input, own->path);
    if (executable_read(own->path, &executable))
        return false;
    REQUIRE(executable.abi < ISO_ABI_COUNT && strnlen(executable.loader, PATH_MAX) < PATH_MAX);
    MILESTONE(executable.loader[0], "a dynamic executable");
    struct executable_details details;
    REQUIRE(!executable_read_details(own->path, &details));
    MILESTONE(details.has_own_allocator, "an allocator");
    own->abi = executable.abi;
    return true;
}

// The root has the variant's own program, the one that its call names, and one more.
static void read_plan(struct input input) {
    static uint8_t bytes[ISO_CHUNK];
    static struct exec_build build;
    static const struct options options;
    static char partner;
    char named[PATH_MAX], other[PATH_MAX];
    struct input program = {input.data, iso_min(input.size, 256)};
    if (!read_executable(program))
        return;
    write_program("named", program, named);
    write_program("other", program, other);
    take_bytes(&input, bytes, program.size);
    lineup.options = &options;
    lineup.seats[ISO_LEADER].partner = (struct partner *)&partner;

    size_t size = take(&input, 2) % (sizeof bytes + 1);
    memset(bytes, (int)take(&input, 1), size);
    while (input.size > 0) {
        size_t at = take(&input, 2) % sizeof bytes;
        take_bytes(&input, bytes + at, iso_min(take(&input, 1), sizeof bytes - at));
    }
    struct iso_plan plan = {exact_copy(bytes, size), size};
    struct exec_site site = {&lineup, 1, 0, own->path};
    struct iso_exec request = {.folder = AT_FDCWD, .path = "named"};
    if (exec_find_build(&site, &request, plan, &build) == 0) {
        REQUIRE(!strcmp(build.program, own->path) || !strcmp(build.program, named));
        const char *words[MAX_EXEC_WORDS];
        const char *last = words[exec_first_words(&build, words) - 1];
        REQUIRE(build.plan.word_count < 2 ||
                last + strlen(last) < build.plan.words + sizeof build.plan.words);
        MILESTONE(true, "a build");
    }
    free(plan.data);
}

static void use_policy(const struct iso_policy *policy, struct input *input) {
    uint64_t subjects[ISO_SUBJECTS];
    take_bytes(input, subjects, sizeof subjects);
    for (unsigned operation = 0; operation < ISO_OP_COUNT; operation++) {
        struct iso_rule rule = iso_policy_match(policy, operation, subjects);
        REQUIRE(rule.tier <= ISO_TIER_HIGH && rule.hook < ISO_HOOK_COUNT);
        iso_policy_asks_class(policy, operation, 0);
        iso_policy_executes_code(policy, operation);
    }
    char path[ISO_PATH_MAX] = "/";
    take_bytes(input, path + 1, iso_min(input->size, sizeof path - 2));
    iso_path_normalize(path);
    iso_path_find(policy, path, &(struct iso_private_path){0});
    struct iso_instruction instruction;
    for (unsigned abi = 0; abi < ISO_ABI_COUNT; abi++)
        for (size_t i = 0; iso_policy_instruction(policy, abi, i, &instruction); i++)
            continue;
}

// A table is too big to be the input, so that is what happens to one.
static void read_policy(struct input input) {
    struct input valid = policy_table(take(&input, 1));
    size_t size = valid.size - (take(&input, 1) == 1 ? take(&input, 3) % valid.size : 0);
    uint8_t *table = exact_copy(valid.data, size);
    scramble(&input, table, size);
    struct iso_policy policy;
    const char *problem = iso_policy_load(&policy, table, size);
    MILESTONE(problem, "a damaged table");
    MILESTONE(!problem, "a table");
    if (!problem)
        use_policy(&policy, &input);
    free(table);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (!own->root[0])
        REQUIRE(realpath(getenv("FUZZ_FOLDER"), own->root));
    struct input input = {data, size};
    uint64_t kind = take(&input, 1) % 3;
    if (kind == 0)
        read_executable(input);
    else
        (kind == 1 ? read_plan : read_policy)(input);
    return 0;
}
