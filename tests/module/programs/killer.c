// killer ROUNDS COMMAND...: runs the command again and again, and each time kills it or one of its
// descendants at a random moment. Prints its status, once none of them is left.
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum {
    MAX_PIDS = 256,
};

static long now_us(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (now.tv_sec * 1000000) + (now.tv_nsec / 1000);
}

static pid_t pick_victim(pid_t top) {
    pid_t pids[MAX_PIDS] = {top};
    int count = 1;
    for (int i = 0; i < count; i++) {
        char path[64];
        snprintf(path, sizeof path, "/proc/%d/task/%d/children", pids[i], pids[i]);
        FILE *children = fopen(path, "r");
        while (children && count < MAX_PIDS && fscanf(children, "%d", &pids[count]) == 1)
            count++;
        if (children)
            fclose(children);
    }
    return pids[random() % count];
}

// It kills nothing if `within_us` is 0.
static void run(char **command, long within_us) {
    pid_t top = fork();
    if (top == 0) {
        dup2(STDERR_FILENO, STDOUT_FILENO);
        _exit(execv(command[0], command));
    }
    if (within_us) {
        usleep((useconds_t)(random() % within_us));
        kill(pick_victim(top), SIGKILL);
    }
    int status = 0;
    for (pid_t pid; (pid = waitpid(-1, &status, __WALL)) > 0;)
        if (pid == top)
            dprintf(STDOUT_FILENO, "%d\n",
                    WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status));
}

int main(int count, char **words) {
    if (count < 3 || prctl(PR_SET_CHILD_SUBREAPER, 1) != 0)
        return 2;
    run(words + 2, 0); // it fills the caches
    long start_us = now_us();
    run(words + 2, 0);
    long length_us = now_us() - start_us;
    srandom((unsigned)length_us);
    for (int round = atoi(words[1]); round > 0; round--)
        run(words + 2, length_us);
    return 0;
}
