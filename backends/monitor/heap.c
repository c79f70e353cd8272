#include "heap.h"

#include <stdlib.h>

#include "messages.h"

void *heap_resize(void *memory, size_t size) {
    if (size > 0)
        return realloc(memory, size);
    free(memory);
    return NULL;
}

void *heap_or_exit(void *memory) {
    if (!memory)
        fail(EXIT_CANNOT_START, "out of memory");
    return memory;
}
