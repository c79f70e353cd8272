// Calls whose tiers the tests move.
#include <sys/stat.h>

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
