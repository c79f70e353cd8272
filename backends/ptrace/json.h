#ifndef ISOCALL_JSON_H
#define ISOCALL_JSON_H

#include <stdio.h>

// The engine's text is ASCII. Any other byte is written as the code point of its value.
void json_string(FILE *file, const char *text);

#endif
