// The leader makes one call, and then one that every policy runs in lock-step. The odd build
// follows, and comes to neither, so the report names the first call that the leader had to wait at.
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <time.h>

#include "scenario.h"

// Every policy lets a variant wait on a futex by itself, and it takes no processor.
static void stall(void) {
    syscall(SYS_futex, &(int){0}, 0 /* FUTEX_WAIT */, 0, NULL);
}

#define ALONE(name, call)                                                                          \
    SCENARIO(name) {                                                                               \
        while (ODD)                                                                                \
            stall();                                                                               \
        (void)!(call);                                                                             \
        mmap(NULL, 4096, PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);                           \
    }

ALONE(read, read(STDIN_FILENO, &(char){0}, 1))
ALONE(write, write(STDOUT_FILENO, "leak", 4))
ALONE(mkdirat, mkdir("made", 0755))
ALONE(openat, open(".", O_RDONLY))
ALONE(clock_gettime, clock_gettime(CLOCK_REALTIME, &(struct timespec){0}))
ALONE(sendto, send(-1, "", 0, 0))
ALONE(umask, umask(0))
ALONE(execveat, execl("missing", "missing", NULL))
