// Prints what the kernel has said, in a way that is the same on every ABI.
#ifndef SHOW_H
#define SHOW_H

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

static inline long long show(const char *expression, long long result) {
    if (result == -1)
        printf("%s = %s\n", expression, strerrorname_np(errno));
    else
        printf("%s = %lld\n", expression, result);
    return result;
}

static inline long long must(const char *expression, long long result) {
    if (result == -1) {
        perror(expression);
        exit(1);
    }
    return result;
}

// Each has the value of its expression. SHOW prints it, or the error; MUST exits on an error.
#define SHOW(expression) show(#expression, (long long)(expression))
#define MUST(expression) must(#expression, (long long)(expression))

#endif
