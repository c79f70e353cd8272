// Bytes that leave in the order in which they came, in memory that grows as needed.
#ifndef ISOCALL_QUEUE_H
#define ISOCALL_QUEUE_H

#include <stddef.h>
#include <stdint.h>

typedef void *iso_resize(void *memory, size_t size); // as realloc; a size of 0 frees

struct iso_queue {
    uint8_t *data;
    size_t start, end, capacity;
};

static inline size_t iso_queue_size(const struct iso_queue *queue) {
    return queue->end - queue->start;
}

static inline uint8_t *iso_queue_front(const struct iso_queue *queue) {
    return queue->data + queue->start;
}

// Room for so many bytes at the end, or NULL without memory. They count once `end` has moved.
uint8_t *iso_queue_reserve(struct iso_queue *queue, size_t size, iso_resize *resize);
void iso_queue_drop(struct iso_queue *queue, size_t size);
void iso_queue_free(struct iso_queue *queue, iso_resize *resize);

#endif
