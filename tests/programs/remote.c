// What a leader does while its follower is lost, slow or far away.
#include <stdint.h>
#include <sys/stat.h>

#include "scenario.h"

enum {
    PIECE = 32768,
};

static uint8_t piece[PIECE];

static void await_input(void) {
    say("ready\n");
    CHECK(read(STDIN_FILENO, piece, 1) >= 0);
}

// The folder shows whether a high call ran. The child is one more process that must not be left.
SCENARIO(guarded) {
    if (fork() == 0)
        for (;;)
            pause();
    await_input();
    CHECK(mkdir("made", 0700) == 0);
    pause();
}

SCENARIO(stuck) {
    CHECK(read(STDIN_FILENO, piece, PIECE) == PIECE);
    while (ODD)
        __asm__ volatile("pause");
    while (read(STDIN_FILENO, piece, PIECE) > 0)
        continue;
}

SCENARIO(slow) {
    while (read(STDIN_FILENO, piece, PIECE) > 0)
        for (volatile int i = 0; ODD && i < 200000; i++)
            continue;
    say("read\n");
    pause();
}

// After the first, these calls are asynchronous, and the data stays within one window.
SCENARIO(differ_amid_data) {
    for (int i = 0; i < 4; i++)
        CHECK(read(STDIN_FILENO, piece, PIECE) == PIECE);
    lseek(STDIN_FILENO, ODD, SEEK_SET);
    while (read(STDIN_FILENO, piece, PIECE) > 0)
        continue;
}
