// In place of tls.c, hash.c and enet.c, so that a monitor for local variants needs no library.
// Since tls_start fails, none of the rest is ever reached.
#include <stdlib.h>

#include "hash.h"
#include "tls.h"

const struct transport enet_transport = {.scheme = "enet"};

const char *tls_start(const uint8_t key[TLS_KEY_SIZE]) {
    (void)key;
    return "this monitor was built without the network";
}

struct stream *tls_wrap(struct stream *inner, bool is_client) {
    (void)inner, (void)is_client;
    abort();
}

void tls_read_ahead(struct stream *stream) {
    (void)stream;
    abort();
}

int tls_hand_to_kernel(struct stream *stream) {
    (void)stream;
    abort();
}

struct hash *hash_start(void) {
    abort();
}

void hash_add(struct hash *hash, const void *data, size_t size) {
    (void)hash, (void)data, (void)size;
    abort();
}

// NOLINTNEXTLINE(readability-non-const-parameter)
void hash_finish(struct hash *hash, uint8_t digest[HASH_SIZE]) {
    (void)hash, (void)digest;
    abort();
}
