// The file that `isocall keygen` writes.
#ifndef ISOCALL_KEY_H
#define ISOCALL_KEY_H

// Sets up TLS with it. Exits with a message if it is missing or is no key.
void key_load(const char *path);

#endif
