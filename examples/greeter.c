// Greets whoever gives a name on standard input, and tells administrators a secret.
// It has a planted bug: a long name runs over into the rest of the session.
//
// It uses no libc, so that it builds for both ABIs in a moment, on a machine with no compiler.
#include <asm/unistd.h>

struct session {
    char name[12];
    long is_admin; // at offset 16 on x86_64, and 12 on i386
    char notes[64];
};

static struct session session;

static long call(long number, long first, const void *second, long third) {
    long result;
#ifdef __x86_64__
    __asm__ volatile("syscall"
                     : "=a"(result)
                     : "a"(number), "D"(first), "S"(second), "d"(third)
                     : "rcx", "r11", "memory");
#else
    __asm__ volatile("int $0x80"
                     : "=a"(result)
                     : "a"(number), "b"(first), "c"(second), "d"(third)
                     : "memory");
#endif
    return result;
}

static void print(const char *text) {
    long length = 0;
    while (text[length] && text[length] != '\n')
        length++;
    call(__NR_write, 1, text, length);
}

__attribute__((force_align_arg_pointer)) void _start(void) {
    call(__NR_read, 0, session.name, 32); // the bug: the name has room for 12
    print("Hello, ");
    print(session.name);
    print(session.is_admin ? ". The secret is 4711." : ". Have a nice day.");
    call(__NR_write, 1, "\n", 1);
    call(__NR_exit_group, 0, 0, 0);
}
