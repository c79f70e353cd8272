// Calls whose tiers the tests move.
#include <fcntl.h>
#include <signal.h>
#include <sys/sendfile.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <time.h>

#include "scenario.h"

SCENARIO(seeks) {
    for (int i = 0; i < atoi(arguments[0]); i++)
        lseek(STDIN_FILENO, i, SEEK_SET);
}

// The odd build follows, and never comes to the call: the leader must either wait or go ahead.
SCENARIO(unaccompanied) {
    while (ODD)
        __asm__ volatile("pause");
    mkdir("made", 0700);
}

SCENARIO(different_folders) {
    mkdir(ODD ? "odd" : "usual", 0700);
}

SCENARIO(different_outputs) {
    CHECK(write(atoi(arguments[0]), ODD ? "b" : "a", 1) == 1);
}

// Writes different bytes to a new descriptor of a class, which may be a copy of another.
SCENARIO(different_writes) {
    int ends[2] = {-1, -1};
    if (!strcmp(arguments[0], "file"))
        ends[1] = open("file", O_WRONLY | O_CREAT, 0600);
    else if (!strcmp(arguments[0], "device"))
        ends[1] = open("/dev/null", O_WRONLY);
    else
        CHECK((!strcmp(arguments[0], "pipe") ? pipe(ends)
                                             : socketpair(AF_UNIX, SOCK_STREAM, 0, ends)) == 0);
    // The number has had another class before.
    CHECK(dup2(open("earlier", O_WRONLY | O_CREAT, 0600), 9) == 9 && write(9, "same", 4) == 4);
    CHECK(dup2(ends[1], 9) == 9);
    CHECK(write(9, ODD ? "b" : "a", 1) == 1);
}

SCENARIO(different_copies) {
    int source = open("source", O_RDWR | O_CREAT, 0600);
    int target = atoi(arguments[0]) ? STDOUT_FILENO : open("target", O_WRONLY | O_CREAT, 0600);
    CHECK(sendfile(target, source, &(off_t){ODD}, 1) == 0);
}

SCENARIO(make_folder) {
    printf("%s\n", mkdir("made", 0700) == 0 ? "made" : strerror(errno));
    fflush(stdout);
}

SCENARIO(probe_everyone) {
    say(kill(-1, 0) == 0 || errno == ESRCH ? "allowed\n" : "refused\n");
}

SCENARIO(different_sleeps) {
    CHECK(nanosleep(&(struct timespec){.tv_nsec = atoi(arguments[ODD])}, NULL) == 0);
}
