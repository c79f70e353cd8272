// Files that are built into a monitor. Only the executable of `isocall build` has policies.
#ifndef ISOCALL_SHIPPED_H
#define ISOCALL_SHIPPED_H

#include <stddef.h>
#include <stdint.h>

struct shipped_policy {
    const char *name; // NULL ends the list
    const uint8_t *table;
    size_t size;
};

struct shipped_library {
    const char *abi; // NULL ends the list
    const uint8_t *code;
    size_t size;
};

extern const struct shipped_policy shipped_policies[] __attribute__((weak));
extern const struct shipped_library shipped_allocators[] __attribute__((weak));

#endif
