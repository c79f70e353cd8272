#include "url.h"

#include <netdb.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "messages.h"

#define SEPARATOR "://"

static const struct transport *const transports[] = {&tcp_transport, &enet_transport, NULL};

bool url_is_one(const char *text) {
    return !strncmp(text + strcspn(text, ":/"), SEPARATOR, strlen(SEPARATOR));
}

static const struct transport *find_transport(const char *text) {
    size_t length = strcspn(text, ":");
    for (const struct transport *const *each = transports; url_is_one(text) && *each; each++)
        if (strlen((*each)->scheme) == length && !strncmp((*each)->scheme, text, length))
            return *each;
    fail(EXIT_CANNOT_START, "%s: a URL is tcp://HOST:PORT or enet://HOST:PORT", text);
}

// Returns the port.
static const char *split(const char *text, char host[NI_MAXHOST]) {
    const char *start = strstr(text, SEPARATOR) + strlen(SEPARATOR), *colon = strrchr(start, ':');
    const char *port = colon ? colon + 1 : "";
    size_t digits = strspn(port, "0123456789");
    if (!colon || digits == 0 || digits > 5 || port[digits] || strtol(port, NULL, 10) > UINT16_MAX)
        fail(EXIT_CANNOT_START, "%s: a URL must end with a port, from 0 to 65535", text);
    size_t length = (size_t)(colon - start);
    bool has_brackets = length > 2 && start[0] == '[' && colon[-1] == ']';
    if (length == 0 || length >= NI_MAXHOST || (!has_brackets && memchr(start, ':', length)))
        fail(EXIT_CANNOT_START, "%s: a URL needs a host, in brackets if it is an IPv6 address",
             text);
    snprintf(host, NI_MAXHOST, "%.*s", (int)length - (2 * has_brackets), start + has_brackets);
    return port;
}

void url_resolve(struct url *url, const char *text) {
    *url = (struct url){.transport = find_transport(text)};
    char host[NI_MAXHOST];
    const char *port = split(text, host);
    struct addrinfo *found = NULL, hints = {.ai_flags = AI_NUMERICSERV,
                                            .ai_family = url->transport->family,
                                            .ai_socktype = url->transport->type};
    int error = getaddrinfo(host, port, &hints, &found);
    if (error)
        fail(EXIT_CANNOT_START, "%s: cannot find the host%s: %s", text,
             hints.ai_family == AF_INET ? "'s IPv4 address" : "", gai_strerror(error));
    for (struct addrinfo *each = found; each && url->count < MAX_ADDRESSES; each = each->ai_next) {
        struct address *address = &url->addresses[url->count++];
        address->size = each->ai_addrlen;
        memcpy(&address->socket, each->ai_addr, each->ai_addrlen);
    }
    freeaddrinfo(found);
}

void url_format(char text[URL_SIZE], const struct transport *transport,
                const struct address *address) {
    char host[URL_SIZE / 2] = "?", port[8] = "?";
    getnameinfo((const struct sockaddr *)&address->socket, address->size, host, sizeof host, port,
                sizeof port, NI_NUMERICHOST | NI_NUMERICSERV);
    snprintf(text, URL_SIZE, strchr(host, ':') ? "%s://[%s]:%s" : "%s://%s:%s", transport->scheme,
             host, port);
}
