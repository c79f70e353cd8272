#include "arena.h"

#include <assert.h>
#include <limits.h>
#include <string.h>
#include <sys/mman.h>

uint8_t poison;
struct buffer buffers[MAX_BUFFERS];
size_t buffer_count;

void *poisoned(size_t size) {
    assert(size <= PAGE && buffer_count < MAX_BUFFERS);
    uint8_t *page = mmap(NULL, 2 * PAGE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    assert(page != MAP_FAILED);
    SET_UP(mprotect, page, PAGE, PROT_READ | PROT_WRITE);
    buffers[buffer_count++] = (struct buffer){.bytes = page + PAGE - size, .size = size};
    return memset(page + PAGE - size, poison, size);
}

void *copied(const void *bytes, size_t size) {
    return memcpy(poisoned(size), bytes, size);
}

void *copied_fields(const void *bytes, const void *fields, size_t size) {
    uint8_t *buffer = copied(bytes, size);
    for (size_t at = 0; at < size; at++)
        if (!((const uint8_t *)fields)[at])
            buffer[at] = poison;
    return buffer;
}

long poison_word(void) {
    return (long)(ULONG_MAX / UINT8_MAX * poison);
}

struct buffer *buffer_at(uint64_t address) {
    for (size_t i = 0; i < buffer_count; i++)
        if (address - (uintptr_t)buffers[i].bytes < buffers[i].size)
            return &buffers[i];
    return NULL;
}

void retire_buffers(void) {
    buffer_count = 0;
}

void *with_gaps(void *bytes) {
    buffer_at((uintptr_t)bytes)->has_gaps = true;
    return bytes;
}

void *with_overrun(void *bytes) {
    buffer_at((uintptr_t)bytes)->has_overrun = true;
    return bytes;
}

void waive(const void *bytes, size_t size) {
    struct buffer *buffer = buffer_at((uintptr_t)bytes);
    memset(buffer->is_waived + ((const uint8_t *)bytes - buffer->bytes), true, size);
}

// Marks a range, cuts `size` to the part of it that is mapped, and returns that part's bytes.
static uint8_t *touch(struct image *image, bool marks[][PAGE], uint64_t address, size_t *size) {
    const struct buffer *buffer = buffer_at(address);
    size_t index = buffer ? (size_t)(buffer - buffers) : 0;
    size_t offset = buffer ? address - (uintptr_t)buffer->bytes : 0;
    size_t room = buffer ? buffer->size - offset : 0;
    image->has_strayed |= *size > room && address != 0 && !(buffer && buffer->has_overrun);
    *size = iso_min(*size, room);
    memset(marks[index] + offset, true, *size);
    return image->bytes[index] + offset;
}

static size_t read_image(struct iso_memory *memory, uint64_t address, void *to, size_t size) {
    struct image *image = (struct image *)memory;
    const uint8_t *from = touch(image, image->is_read, address, &size);
    memcpy(to, from, size);
    return size;
}

static size_t write_image(struct iso_memory *memory, uint64_t address, const void *from,
                          size_t size) {
    struct image *image = (struct image *)memory;
    uint8_t *to = touch(image, image->is_written, address, &size);
    memcpy(to, from, size);
    return size;
}

void take_image(struct image *image) {
    image->memory = (struct iso_memory){read_image, write_image};
    image->has_strayed = false;
    for (size_t i = 0; i < buffer_count; i++) {
        memcpy(image->bytes[i], buffers[i].bytes, buffers[i].size);
        memset(image->is_read[i], false, buffers[i].size);
        memset(image->is_written[i], false, buffers[i].size);
    }
}
