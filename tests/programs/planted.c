// One planted bug in each scenario; see docs/corpus.md. Build it without optimisation.
//
// The worst that its input can do is to create the empty folder `marker`, or to have a made-up
// secret or an address printed.
#include <stdint.h>
#include <sys/stat.h>

#include "scenario.h"

#pragma GCC diagnostic ignored "-Wuse-after-free"

enum {
    TEXT_SIZE = 24,
    TOO_MUCH = 64,
};

// The addresses of these two differ only in their lowest byte.
__attribute__((aligned(256))) static void greet(void) {
    say("hello\n");
}

static void mark(void) {
    mkdir("marker", 0700);
    _exit(0);
}

static struct {
    char name[16];
    void (*action)(void);
} visitor = {"visitor", greet};

static void receive(void *to, size_t size) {
    char line[32];
    snprintf(line, sizeof line, "%d\n", getpid());
    say(line);
    CHECK(read(STDIN_FILENO, to, size) > 0);
}

static size_t receive_number(void) {
    unsigned char number = 0;
    receive(&number, 1);
    return number;
}

static char *new_text(const char *text) {
    return strncpy(malloc(TEXT_SIZE), text, TEXT_SIZE);
}

static void act_as(const char *role) {
    (strcmp(role, "admin") ? greet : mark)();
}

SCENARIO(stack_overflow) {
    char name[16];
    receive(name, TOO_MUCH);
}

SCENARIO(heap_overflow) {
    char *name = new_text(""), *role = new_text("guest");
    receive(name, TOO_MUCH);
    act_as(role);
}

SCENARIO(over_read) {
    char *greeting = new_text("hello\n");
    new_text("the secret");
    CHECK(write(STDOUT_FILENO, greeting, receive_number()) > 0);
}

SCENARIO(use_after_free) {
    char *role = new_text("guest");
    free(role);
    receive(new_text(""), TEXT_SIZE - 1);
    act_as(role);
}

SCENARIO(pointer_leak) {
    CHECK(write(STDOUT_FILENO, &visitor, receive_number()) > 0);
}

SCENARIO(pointer_overwrite) {
    receive(&visitor, sizeof visitor.name + 8);
    visitor.action();
}

SCENARIO(write_at_offset) {
    static struct {
        char *name;
        long visits;
        char is_admin;
        char notes[UINT8_MAX];
    } account;
    ((char *)&account)[receive_number()] = 1;
    act_as(account.is_admin ? "admin" : "guest");
}
