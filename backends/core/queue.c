#include "queue.h"

enum {
    FIRST_CAPACITY = 4096,
};

uint8_t *iso_queue_reserve(struct iso_queue *queue, size_t size, iso_resize *resize) {
    if (queue->data && size <= queue->capacity - queue->end)
        return queue->data + queue->end;
    // With half of it free, the bytes are moved only once for as many again that pass through.
    size_t used = iso_queue_size(queue), wanted = FIRST_CAPACITY + (2 * used) + size;
    if (!queue->data || wanted > queue->capacity) {
        uint8_t *data = resize(queue->data, wanted);
        if (!data)
            return NULL;
        queue->data = data;
        queue->capacity = wanted;
    }
    __builtin_memmove(queue->data, iso_queue_front(queue), used);
    queue->start = 0;
    queue->end = used;
    return queue->data + used;
}

void iso_queue_drop(struct iso_queue *queue, size_t size) {
    queue->start += size;
    if (queue->start == queue->end)
        queue->start = queue->end = 0;
}

void iso_queue_free(struct iso_queue *queue, iso_resize *resize) {
    resize(queue->data, 0);
    *queue = (struct iso_queue){0};
}
