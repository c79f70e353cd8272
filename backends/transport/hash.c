#include "hash.h"

#include <openssl/evp.h>

struct hash *hash_start(void) {
    EVP_MD_CTX *hash = EVP_MD_CTX_new();
    if (hash && EVP_DigestInit_ex(hash, EVP_sha256(), NULL))
        return (struct hash *)hash;
    EVP_MD_CTX_free(hash);
    return NULL;
}

void hash_add(struct hash *hash, const void *data, size_t size) {
    EVP_DigestUpdate((EVP_MD_CTX *)hash, data, size);
}

void hash_finish(struct hash *hash, uint8_t digest[HASH_SIZE]) {
    EVP_DigestFinal_ex((EVP_MD_CTX *)hash, digest, NULL);
    EVP_MD_CTX_free((EVP_MD_CTX *)hash);
}
