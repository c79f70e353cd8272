// What libraries do at their start on one ISA alone. Each scenario also holds natively.
#include <setjmp.h>

#include "../../tree/programs/tree.h"

#if defined __arm__ || defined __aarch64__
static sigjmp_buf recovery;

static void recover(int number) {
    siglongjmp(recovery, number);
}

// As OpenSSL does.
static void try_an_instruction(void) {
    const int faults[] = {SIGILL, SIGTRAP, SIGFPE, SIGBUS, SIGSEGV};
    struct sigaction action = {.sa_handler = recover}, old_action;
    sigset_t old_mask;
    sigfillset(&action.sa_mask);
    for (size_t i = 0; i < sizeof faults / sizeof *faults; i++)
        sigdelset(&action.sa_mask, faults[i]);
    CHECK(sigprocmask(SIG_SETMASK, &action.sa_mask, &old_mask) == 0);
    CHECK(sigaction(SIGILL, &action, &old_action) == 0);
    if (!sigsetjmp(recovery, 1)) {
        __asm__ volatile("udf 0");
        CHECK(0);
    }
    CHECK(sigaction(SIGILL, &old_action, NULL) == 0);
    CHECK(sigprocmask(SIG_SETMASK, &old_mask, NULL) == 0);
}
#endif

static volatile sig_atomic_t caught;

static void note(int number, siginfo_t *info, void *context) {
    (void)info, (void)context;
    caught = number;
}

SCENARIO(probing_the_processor) {
#if defined __arm__ || defined __aarch64__
    try_an_instruction();
#endif
#ifdef __arm__ // as nettle does
    FILE *features = fopen("/proc/cpuinfo", "r");
    CHECK(features && fgetc(features) != EOF && fclose(features) == 0);
#endif
    // Masks are matched again, or the signal would come late.
    handle(SIGUSR1, note, 0);
    mask(SIG_BLOCK, SIGUSR1);
    CHECK(raise(SIGUSR1) == 0 && !caught);
    mask(SIG_UNBLOCK, SIGUSR1);
    CHECK(caught == SIGUSR1);
}
