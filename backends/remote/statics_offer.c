#include <stdlib.h>
#include <string.h>

#include "heap.h"
#include "messages.h"
#include "statics.h"

static uint8_t (*digests)[HASH_SIZE];

static void digest_file(uint32_t index) {
    struct hash *hash = heap_or_exit(hash_start());
    uint64_t size = snapshot_entry(index).size;
    uint8_t piece[ISO_CHUNK];
    for (uint64_t at = 0; at < size; at += sizeof piece) {
        size_t count = iso_min(size - at, sizeof piece);
        if (!snapshot_read((struct iso_static_place){index, at}, piece, count))
            fail(EXIT_CANNOT_START, "--static: cannot read the snapshot");
        hash_add(hash, piece, count);
    }
    hash_finish(hash, digests[index]);
}

void statics_prepare(void) {
    bool is_first = !digests;
    if (is_first)
        digests = heap_or_exit(calloc(snapshot_count() + 1, sizeof *digests));
    for (uint32_t i = 0; i < snapshot_count(); i++) {
        snapshot_withhold(i, false);
        if (is_first)
            digest_file(i);
    }
}

void statics_offer(const struct lineup *lineup, const struct partner *follower) {
    const struct options *options = lineup->options;
    for (unsigned i = 0; i < options->static_count; i++) {
        char folder[PATH_MAX];
        handshake_send_text(lineup, follower, HANDSHAKE_FOLDER,
                            realpath(options->static_folders[i], folder) ? folder : "");
    }
    for (uint32_t i = 0; i < snapshot_count(); i++) {
        struct snapshot_entry entry = snapshot_entry(i);
        uint8_t payload[sizeof(struct static_file) + PATH_MAX];
        struct static_file *file = (void *)payload;
        size_t length = strnlen(entry.path, PATH_MAX);
        ISO_PUT(file->size, entry.size);
        memcpy(file->digest, digests[i], sizeof file->digest);
        memcpy(file + 1, entry.path, length);
        handshake_send(
            lineup, follower,
            (struct packet){HANDSHAKE_FILE, entry.folder, sizeof *file + length, payload});
    }
}

void statics_take_answer(const struct partner *follower, const uint8_t *bits, size_t size) {
    handshake_require(follower, size == (snapshot_count() + 7) / 8);
    size_t missing = 0;
    const char *example = NULL;
    for (uint32_t i = 0; i < snapshot_count(); i++) {
        if (bits[i / 8] >> (i % 8) & 1)
            continue;
        snapshot_withhold(i, true);
        example = missing++ ? example : snapshot_entry(i).path;
    }
    if (missing)
        tell(EVENT_STATIC,
             "--static: %zu of %zu files differ or are missing at %s, and will be replicated, "
             "such as %s",
             missing, snapshot_count(), follower->name, example);
}
