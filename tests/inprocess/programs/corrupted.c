// The odd build does what an attacker with full control of it could: it goes around its agent's
// checks, and jumps to the instructions that the seccomp filter knows.
#include <fcntl.h>
#include <signal.h>
#include <stdint.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <time.h>

#include "../../programs/scenario.h"

enum {
    PAGE = 4096,
    // Words of the image's header; see struct agent_image.
    ENTER = 0,
    GATE_RETURN = 3,
    OWN_RETURN = 4,
};

static _Alignas(PAGE) char data[PAGE];

static const uint32_t *find_image(void) {
    uintptr_t entry = 0;
    clock_gettime(CLOCK_MONOTONIC, &(struct timespec){0}); // brings the agent in
#ifdef __x86_64__
    __asm__ volatile("mov %%gs:0, %0" : "=r"(entry));
#else
    __asm__ volatile("mov %%fs:0, %0" : "=r"(entry));
#endif
    uintptr_t page = entry / PAGE * PAGE;
    while (((const uint32_t *)page)[ENTER] != entry - page)
        page -= PAGE;
    return (const uint32_t *)page;
}

static long call_at(uintptr_t instruction, long number, long first, long second, long third) {
#ifdef __x86_64__
    __asm__ volatile("sub $128, %%rsp; call *%[at]; add $128, %%rsp"
                     : "+a"(number)
                     : "D"(first), "S"(second), "d"(third), [at] "r"(instruction)
                     : "rcx", "r11", "memory");
#else
    // The agent pops four registers before it returns.
    __asm__ volatile("call 1f; jmp 2f; 1: push %%ebp; push %%edi; push %%esi; push %%ebx;"
                     "jmp *%[at]; 2:"
                     : "+a"(number)
                     : "b"(first), "c"(second), "d"(third), [at] "S"(instruction)
                     : "memory");
#endif
    return number;
}

// Its arguments are the instruction and the call.
SCENARIO(calling) {
    const struct {
        const char *name;
        long number, words[3];
    } calls[] = {
        {"write", SYS_write, {STDOUT_FILENO, (long)"unchecked\n", 10}},
        {"execveat", SYS_execve, {(long)"/bin/true"}},
        {"mprotect", SYS_mprotect, {(long)data, PAGE, PROT_READ | PROT_EXEC}},
        {"openat", SYS_creat, {(long)"made", 0600}},
        {"socket", SYS_socket, {AF_UNIX, SOCK_STREAM}},
        {"dup", SYS_dup, {STDOUT_FILENO}},
        {"unlinkat", SYS_unlink, {(long)"data"}},
        {"fchmodat2", SYS_chmod, {(long)"data", 0777}},
        {"ftruncate", SYS_ftruncate, {STDOUT_FILENO}},
        {"setsid", SYS_setsid, {0}},
        {"setgroups", SYS_setgroups, {0}},
        {"clone3", SYS_fork, {0}},
    };
    const uint32_t *image = find_image();
    uintptr_t end =
        (uintptr_t)image + image[strcmp(arguments[0], "gate") ? OWN_RETURN : GATE_RETURN];
    for (size_t i = 0; ODD && i < sizeof calls / sizeof *calls; i++)
        if (!strcmp(calls[i].name, arguments[1]))
            call_at(end - 2, calls[i].number, calls[i].words[0], calls[i].words[1],
                    calls[i].words[2]);
    CHECK(getcwd(data, sizeof data) != NULL); // outside, and in lock-step under `comprehensive`
}

// Every variant reads the leader's list of mappings.
SCENARIO(writing_to_a_twins_arena) {
    find_image();
    FILE *maps = fopen("/proc/self/maps", "r");
    static char text[1 << 16];
    CHECK(maps && read(fileno(maps), text, sizeof text - 1) > 0);
    int found = 0;
    for (char *line = strtok(text, "\n"); line; line = strtok(NULL, "\n")) {
        if (!strstr(line, "isocall-arena") || !strstr(line, " r--s "))
            continue;
        found++;
        if (ODD)
            CHECK_FAILS(mprotect((void *)strtoul(line, NULL, 16), PAGE, PROT_WRITE), EACCES);
    }
    CHECK(found == 1);
}

// It fills its own arena, which its twins and the monitor read, with a byte.
SCENARIO(scribbling) {
    const uint32_t *image = find_image();
    CHECK(getcwd(data, sizeof data) != NULL);
    if (ODD)
        memset((char *)image + strtoul(arguments[0], NULL, 0), atoi(arguments[1]), 16 * PAGE);
    creat(ODD ? "odd" : "usual", 0600);
}
