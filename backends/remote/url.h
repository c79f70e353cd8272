// SCHEME://HOST:PORT, where the scheme names a transport.
#ifndef ISOCALL_URL_H
#define ISOCALL_URL_H

#include "stream.h"

enum {
    MAX_ADDRESSES = 8,
    URL_SIZE = 128,
};

struct url {
    const struct transport *transport;
    struct address addresses[MAX_ADDRESSES];
    size_t count;
};

bool url_is_one(const char *text);
// Exits with a message if it is malformed, or its host is unknown.
void url_resolve(struct url *url, const char *text);
void url_format(char text[URL_SIZE], const struct transport *transport,
                const struct address *address);

#endif
