// The policies that `isocall build` puts into its executable. Other monitors have none.
#ifndef ISOCALL_SHIPPED_H
#define ISOCALL_SHIPPED_H

#include <stddef.h>
#include <stdint.h>

struct shipped_policy {
    const char *name; // NULL ends the list
    const uint8_t *table;
    size_t size;
};

extern const struct shipped_policy shipped_policies[] __attribute__((weak));

#endif
