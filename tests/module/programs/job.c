// job COMMAND...: as a shell does, runs it in a group of its own, and continues it if it stops.
#include <signal.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

int main(int count, char **words) {
    pid_t job = count > 1 ? fork() : -1;
    if (job == 0)
        _exit(setpgid(0, 0) || execv(words[1], words + 1));
    int status = -1;
    while (waitpid(job, &status, WUNTRACED) == job && WIFSTOPPED(status)) {
        dprintf(STDOUT_FILENO, "stopped\n");
        kill(-job, SIGCONT);
    }
    return status != 0;
}
