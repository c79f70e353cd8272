// The monitor's own memory.
#ifndef ISOCALL_HEAP_H
#define ISOCALL_HEAP_H

#include <stddef.h>

// As realloc; a size of 0 frees.
void *heap_resize(void *memory, size_t size);
// Before a run has started: returns what an allocation has given, or exits if that is NULL.
void *heap_or_exit(void *memory);

#endif
