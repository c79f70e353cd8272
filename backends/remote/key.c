#include "key.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "messages.h"
#include "tls.h"

#define FAMILY "isocall-key-"
#define PREFIX FAMILY "1:"

enum {
    MAX_FILE = 1024,
};

// What an editor may add: white space, a byte order mark, and the zeros of UTF-16.
static bool is_filler(uint8_t byte) {
    return byte == '\0' || strchr(" \t\r\n\xef\xbb\xbf\xfe\xff", byte);
}

static void read_text(const char *path, char text[MAX_FILE + 1]) {
    struct stat status;
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY);
    ssize_t moved = file >= 0 && fstat(file, &status) == 0 ? 1 : -1;
    size_t size = 0, length = 0;
    while (moved > 0 && size < MAX_FILE && (moved = read(file, text + size, MAX_FILE - size)) > 0)
        size += (size_t)moved;
    if (moved < 0)
        fail(EXIT_CANNOT_START, "cannot read the key %s: %s", path, strerror(errno));
    close(file);
    for (size_t i = 0; i < size; i++)
        if (!is_filler((uint8_t)text[i]))
            text[length++] = text[i];
    text[length] = '\0';
    if (S_ISREG(status.st_mode) && (status.st_mode & S_IROTH) && strstr(text, PREFIX) == text)
        tell(EVENT_KEY, "every user may read the key %s; change that with chmod 600", path);
}

void key_load(const char *path) {
    char text[MAX_FILE + 1] = "";
    read_text(path, text);
    const char *digits = text + strlen(PREFIX);
    if (strstr(text, FAMILY) != text)
        fail(EXIT_CANNOT_START, "%s is not a key; 'isocall keygen' makes one", path);
    if (strstr(text, PREFIX) != text)
        fail(EXIT_CANNOT_START, "the key %s has another format version", path);
    uint8_t key[TLS_KEY_SIZE];
    if (strlen(digits) != 2 * sizeof key || digits[strspn(digits, "0123456789abcdefABCDEF")])
        fail(EXIT_CANNOT_START, "the key %s is truncated or damaged", path);
    for (size_t i = 0; i < sizeof key; i++)
        key[i] = (uint8_t)strtoul((char[]){digits[2 * i], digits[(2 * i) + 1], '\0'}, NULL, 16);
    const char *problem = tls_start(key);
    if (problem)
        fail(EXIT_CANNOT_START, "%s", problem);
    explicit_bzero(key, sizeof key);
    explicit_bzero(text, sizeof text);
}
