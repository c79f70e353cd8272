#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "heap.h"
#include "roots.h"
#include "statics.h"

enum {
    MAX_OFFER_BYTES = 64 << 20,
};

struct offered {
    struct static_file file;
    uint32_t folder;
    bool is_held;
    char *path;
};

static char *folders[MAX_STATIC_FOLDERS]; // as the leader has them
static struct offered *offers;
static size_t folder_count, offer_count, offer_bytes;

bool statics_take_offer(struct packet packet) {
    offer_bytes += packet.size;
    if (offer_bytes > MAX_OFFER_BYTES)
        return false;
    if (packet.kind == HANDSHAKE_FOLDER && folder_count < MAX_STATIC_FOLDERS) {
        folders[folder_count++] = heap_or_exit(strdup((const char *)packet.payload));
        return true;
    }
    const struct static_file *file = (const void *)packet.payload;
    if (packet.kind != HANDSHAKE_FILE || packet.size <= sizeof *file ||
        packet.number >= folder_count || offer_count == SNAPSHOT_MAX_FILES)
        return false;
    offers = offers ? offers : heap_or_exit(calloc(SNAPSHOT_MAX_FILES, sizeof *offers));
    offers[offer_count++] = (struct offered){
        *file, packet.number, .path = heap_or_exit(strdup((const char *)(file + 1)))};
    return true;
}

// The path has no links.
static bool is_public(char *path, const struct stat *file) {
    bool is_open = file->st_mode & S_IROTH;
    for (char *slash = strchr(path + 1, '/'); is_open && slash; slash = strchr(slash + 1, '/')) {
        struct stat folder;
        *slash = '\0';
        is_open = stat(path, &folder) == 0 && (folder.st_mode & S_IXOTH);
        *slash = '/';
    }
    return is_open;
}

// The answer tells the leader whether a file has a certain content. So unless this machine's
// operator has named the folders, it is given only about files that every user may read.
static int open_own(const struct options *options, const struct offered *offer) {
    bool is_named = options->static_count > 0;
    if (is_named && offer->folder >= options->static_count)
        return -1;
    const char *folder = is_named ? options->static_folders[offer->folder] : folders[offer->folder];
    char path[PATH_MAX];
    struct stat status;
    if (root_resolve(folder, offer->path, path) != 0 || stat(path, &status) != 0 ||
        !S_ISREG(status.st_mode) || (uint64_t)status.st_size != ISO_GET(offer->file.size) ||
        !(is_named || is_public(path, &status)))
        return -1;
    return open(path, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY);
}

// The bytes that are hashed are the very ones that are kept.
static bool copy_if_equal(const struct lineup *lineup, const struct offered *offer, int source) {
    struct hash *hash = heap_or_exit(hash_start());
    uint8_t piece[ISO_CHUNK], digest[HASH_SIZE];
    uint64_t rest = ISO_GET(offer->file.size);
    while (rest > 0) {
        ssize_t size = read(source, piece, iso_min(rest, sizeof piece));
        if (size <= 0 || !snapshot_append(piece, (size_t)size))
            break;
        hash_add(hash, piece, (size_t)size);
        rest -= (uint64_t)size;
        handshake_keep_alive(lineup, NULL);
    }
    hash_finish(hash, digest);
    return rest == 0 && memcmp(digest, offer->file.digest, sizeof digest) == 0;
}

bool statics_copy(const struct lineup *lineup) {
    if (offer_count > 0)
        snapshot_begin();
    for (size_t i = 0; i < offer_count; i++) {
        int source = open_own(lineup->options, &offers[i]);
        offers[i].is_held = source >= 0 && copy_if_equal(lineup, &offers[i], source);
        snapshot_end_file(offers[i].is_held);
        if (source >= 0)
            close(source);
        handshake_keep_alive(lineup, NULL);
    }
    return offer_count > 0;
}

size_t statics_answer(uint8_t bits[STATICS_MAX_ANSWER]) {
    memset(bits, 0, STATICS_MAX_ANSWER);
    for (size_t i = 0; i < offer_count; i++)
        bits[i / 8] |= (uint8_t)(offers[i].is_held << (i % 8));
    return (offer_count + 7) / 8;
}
