// What many scenarios set up, and unchecked calls.
#include <assert.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <unistd.h>

#include "scenario.h"

static const char text[] = "The two halves of this differ.";

long raw_call(long number, const long *words) {
    long result = syscall(number, words[0], words[1], words[2], words[3], words[4], words[5]);
    return result == -1 ? -errno : result;
}

long required(const char *file, int line, long result) {
    if ((unsigned long)result > -4096UL) {
        fprintf(stderr, "%s:%d: %s\n", file, line, strerror((int)-result));
        _exit(1);
    }
    return result;
}

int new_file(const char *path) {
    int fd = SET_UP(open, path, O_RDWR | O_CREAT | O_EXCL | O_LARGEFILE, 0600);
    SET_UP(pwrite64, fd, text, strlen(text), WIDE(0));
    return fd;
}

struct pipe new_pipe(void) {
    int ends[2];
    SET_UP(pipe2, ends, O_NONBLOCK);
    SET_UP(write, ends[1], text, strlen(text));
    return (struct pipe){ends[0], ends[1]};
}

void *shared_page(void) {
    void *page = mmap(NULL, PAGE, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    assert(page != MAP_FAILED);
    return page;
}

static void do_nothing(int signal) {
    (void)signal;
}

void keep_interrupting(void) {
    struct timeval period = {.tv_usec = 2000};
    // Sleeps and polls end all the same, but a line of the report is not lost.
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = do_nothing, .sa_flags = SA_RESTART}, NULL);
    setitimer(ITIMER_REAL, &(struct itimerval){period, period}, NULL);
}
