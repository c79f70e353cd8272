// TLS 1.3 over any stream, with a key that both sides have. It is OpenSSL's.
#ifndef ISOCALL_TLS_H
#define ISOCALL_TLS_H

#include <stdint.h>

#include "stream.h"

enum {
    TLS_KEY_SIZE = 32,
};

// Once, before anything else here. Returns NULL, or why it cannot be used.
const char *tls_start(const uint8_t key[TLS_KEY_SIZE]);
// Takes over the stream; NULL without memory. The handshake is part of the first transfers, and no
// byte passes unless the other side has shown the key.
struct stream *tls_wrap(struct stream *inner, bool is_client);
// Until then it takes no byte from the inner stream beyond the record that it returns.
void tls_read_ahead(struct stream *stream);
// Between two records of a stream over TCP: gives the keys to the kernel, and returns the socket,
// which then takes and gives plain bytes. The stream is only to be closed. -1 and errno on failure.
int tls_hand_to_kernel(struct stream *stream);

#endif
