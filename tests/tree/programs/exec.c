// Replacing the program. Each scenario also holds natively.
#include <spawn.h>

#include "tree.h"

#define WORDS(...) ((char *[]){__VA_ARGS__, NULL})

static void become_self(const char *path, char *scenario) {
    execv(path, WORDS("self", scenario));
    CHECK(0);
}

// The other scenarios execute these two.
SCENARIO(_sum) {
    size_t sum = 0;
    for (char **word = arguments; *word; word++)
        sum += strlen(*word);
    printf("%s %zu %s\n", program_invocation_name, sum, getenv("MARK") ? getenv("MARK") : "");
    fflush(stdout);
}

SCENARIO(_inherited) {
    sigset_t pending;
    CHECK(fcntl(10, F_GETFD) == 0 && fcntl(11, F_GETFD) == -1);
    CHECK(signal(SIGUSR2, SIG_DFL) == SIG_IGN);
    CHECK(sigpending(&pending) == 0 && sigismember(&pending, SIGUSR1));
}

SCENARIO(through_proc) {
    become_self("/proc/self/exe", "_sum");
}

SCENARIO(through_proc_by_pid) {
    char path[32];
    snprintf(path, sizeof path, "/proc/%d/exe", getpid());
    become_self(path, "_sum");
}

SCENARIO(through_the_link_in_proc) {
    char path[4096] = "";
    CHECK(readlink("/proc/self/exe", path, sizeof path - 1) > 0);
    become_self(path, "_sum");
}

SCENARIO(through_its_own_name) {
    become_self(program_invocation_name, "_sum");
}

SCENARIO(through_a_relative_link) {
    CHECK(mkdir("folder", 0700) == 0 && symlink(program_invocation_name, "link") == 0);
    CHECK(chdir("folder") == 0);
    become_self("../link", "_sum");
}

SCENARIO(through_a_descriptor) {
    fexecve(open(program_invocation_name, O_RDONLY | O_CLOEXEC), WORDS("self", "_sum"),
            WORDS("MARK=set"));
    CHECK(0);
}

SCENARIO(through_a_descriptor_of_a_system_program) {
    fexecve(open("/bin/echo", O_RDONLY), WORDS("echo", "hello"), environ);
    CHECK(0);
}

SCENARIO(what_is_inherited) {
    CHECK(dup2(1, 10) == 10 && dup3(1, 11, O_CLOEXEC) == 11);
    signal(SIGUSR2, SIG_IGN);
    mask(SIG_BLOCK, SIGUSR1);
    raise(SIGUSR1);
    become_self("/proc/self/exe", "_inherited");
}

SCENARIO(with_other_threads) {
    start(block, NULL);
    start(spin, NULL);
    start(chatter, NULL);
    become_self("/proc/self/exe", "_sum");
}

static void *spawn_many_arguments(void *unused) {
    static char *words[30000] = {"self", "_sum"};
    for (size_t i = 2; i < 29999; i++)
        words[i] = "word";
    pid_t child = 0;
    CHECK(posix_spawn(&child, "/proc/self/exe", NULL, NULL, words, environ) == 0);
    CHECK(end_of(child) == 0);
    CHECK(end_of(CHILD(execv("/proc/self/exe", words); CHECK(0))) == 0);
    return unused;
}

SCENARIO(many_arguments) {
    spawn_many_arguments(NULL);
}

SCENARIO(many_arguments_on_a_small_stack) {
    join(start(spawn_many_arguments, NULL));
}

static void nest_scripts_to_the_limit(void) {
    char name[] = "./1", line[] = "#!./1 word\n";
    write_file(name, "#!/bin/sh\necho \"$@\"\n", 0700);
    while (name[2] < '6') {
        line[4] = name[2]++;
        write_file(name, line, 0700);
    }
    CHECK(end_of(CHILD(execv("./5", WORDS("lost")); CHECK(0))) == 0);
    CHECK_FAILS(execv("./6", WORDS("lost")), ELOOP);
}

SCENARIO(scripts) {
    write_file("inner", "#!/bin/sh -e\necho \"$0\" \"$@\"; exit 3\n", 0700);
    write_file("outer", "#! ./inner  one word \n", 0700);
    write_file("found", "#!/usr/bin/env sh\necho found | cat\n", 0700);
    CHECK(end_of(CHILD(execv("./outer", WORDS("lost", "last")))) == EXITED(3));
    CHECK(end_of(CHILD(execv("found", WORDS("lost")))) == 0);
    nest_scripts_to_the_limit();
}

SCENARIO(spawning) {
    pid_t child = 0;
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, 0, "data", O_RDONLY, 0);
    write_file("data", "text\n", 0600);
    CHECK(posix_spawnp(&child, "cat", &actions, NULL, WORDS("cat"), environ) == 0);
    CHECK(end_of(child) == 0);
    CHECK(posix_spawn(&child, "missing", NULL, NULL, WORDS("missing"), environ) == ENOENT);
}

SCENARIO(shell_commands) {
    CHECK(system("echo one | tr a-z A-Z; exit 5") == EXITED(5));
    char line[16];
    FILE *output = popen("echo two", "r");
    CHECK(fgets(line, sizeof line, output) && !strcmp(line, "two\n") && pclose(output) == 0);
}

SCENARIO(failures) {
    static char huge[200000];
    char **words = WORDS("name");
    memset(huge, 'x', sizeof huge - 1);
    write_file("plain", "#!/bin/sh\n", 0600);
    write_file("junk", "junk\n", 0700);
    write_file("orphan", "#!/missing\n", 0700);
    write_file("loop", "#!loop\n", 0700);
    CHECK_FAILS(execv("missing", words), ENOENT);
    CHECK_FAILS(execv("/usr/bin/isocall-missing", words), ENOENT);
    CHECK_FAILS(execv("", words), ENOENT);
    CHECK_FAILS(execv(".", words), EACCES);
    CHECK_FAILS(execv("plain", words), EACCES);
    CHECK_FAILS(execv("plain/below", words), ENOTDIR);
    CHECK_FAILS(execv("junk", words), ENOEXEC);
    CHECK_FAILS(execv("orphan", words), ENOENT);
    CHECK_FAILS(execv("loop", words), ELOOP);
    CHECK_FAILS(execv(huge, words), ENAMETOOLONG);
    CHECK_FAILS(execv("/bin/echo", WORDS("echo", huge)), E2BIG);
    CHECK_FAILS(execv("/bin/echo", WORDS("echo", (char *)1)), EFAULT);
}
