#include "transcript.h"

#include <string.h>

#include "isocall.h"

void transcript_clear(struct transcript *transcript) {
    transcript->count = transcript->used = 0;
}

void transcript_add(struct transcript *transcript, uint64_t address, const void *data,
                    size_t size) {
    if (size == 0 || transcript->count == ISO_COUNT(transcript->passages) ||
        size > sizeof transcript->bytes - transcript->used)
        return;
    transcript->passages[transcript->count++] = (struct passage){address, size, transcript->used};
    memcpy(transcript->bytes + transcript->used, data, size);
    transcript->used += size;
}

// The first byte is in the oldest passage that has it. Where an older one starts, that takes over.
static size_t read_piece(const struct transcript *transcript, uint64_t address, void *to,
                         size_t size) {
    for (size_t i = 0; i < transcript->count; i++) {
        const struct passage *passage = &transcript->passages[i];
        uint64_t offset = address - passage->address;
        if (offset < passage->size) {
            size = iso_min(size, passage->size - offset);
            memcpy(to, transcript->bytes + passage->at + offset, size);
            return size;
        }
        size = iso_min(size, passage->address - address);
    }
    return 0;
}

size_t transcript_read(const struct transcript *transcript, uint64_t address, void *to,
                       size_t size) {
    size_t done = 0;
    for (size_t piece = 1; done < size && piece > 0; done += piece)
        piece = read_piece(transcript, address + done, (uint8_t *)to + done, size - done);
    return done;
}
