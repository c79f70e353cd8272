#ifndef ISOCALL_JSON_H
#define ISOCALL_JSON_H

#include <stdio.h>

// Writes only ASCII. A byte that is not part of a UTF-8 character becomes U+FFFD.
void json_string(FILE *file, const char *text);

#endif
