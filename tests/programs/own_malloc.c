// A program that brings a malloc, if only one that passes the work on to glibc's.
#include <stdlib.h>

void *glibc_malloc(size_t size) __asm__("__libc_malloc");

void *malloc(size_t size) {
    return glibc_malloc(size);
}

int main(void) {
    return 0;
}
