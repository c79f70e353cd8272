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

static void print_line(const char *start, const char *text) {
    char line[64];
    long length = 0;
    while (*start)
        line[length++] = *start++;
    while (*text && *text != '\n')
        line[length++] = *text++;
    line[length++] = '\n';
    call(__NR_write, 1, line, length);
}

__attribute__((force_align_arg_pointer)) void _start(void) {
    call(__NR_read, 0, session.name, 32); // the bug: the name has room for 12
    print_line("Hello, ", session.name);
    print_line("The secret is ", session.is_admin ? "4711" : "safe");
    call(__NR_exit_group, 0, 0, 0);
}
