// SHA-256, with which two monitors compare their policies and static files. It is OpenSSL's.
#ifndef ISOCALL_HASH_H
#define ISOCALL_HASH_H

#include <stddef.h>
#include <stdint.h>

enum {
    HASH_SIZE = 32,
};

struct hash;

struct hash *hash_start(void); // NULL without memory
void hash_add(struct hash *hash, const void *data, size_t size);
void hash_finish(struct hash *hash, uint8_t digest[HASH_SIZE]); // and frees it

#endif
