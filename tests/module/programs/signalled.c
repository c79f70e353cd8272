// Passes through the kernel's signal code as often as it can, until it is killed.
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

static void do_nothing(int number) {
    (void)number;
}

int main(void) {
    if (signal(SIGUSR1, do_nothing) == SIG_ERR)
        return 1;
    dprintf(STDOUT_FILENO, "ready\n");
    for (;;)
        raise(SIGUSR1);
}
