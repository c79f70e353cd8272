// Greets whoever gives a name on standard input, and tells administrators a secret.
// It has a planted bug: a long name runs over into the pointer to what happens next.
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static struct {
    char name[16];
    void (*admit)(void);
} visitor;

static void admit_guest(void) {
    printf("Hello, %.*s\n", (int)strcspn(visitor.name, "\n"), visitor.name);
}

static void admit_administrator(void) {
    puts("The secret is 4711");
}

int main(int count, char **words) {
    int is_administrator = count > 1 && !strcmp(words[1], "--administrator");
    visitor.admit = is_administrator ? admit_administrator : admit_guest;
    if (read(STDIN_FILENO, &visitor, sizeof visitor) < 0) // the bug: it should be visitor.name
        return 1;
    visitor.admit();
    return 0;
}
