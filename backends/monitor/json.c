#include "json.h"

#include <string.h>

#include "text.h"

void json_string(FILE *file, const char *text) {
    const uint8_t *bytes = (const uint8_t *)text;
    fputc('"', file);
    for (size_t at = 0, size = strlen(text), length = 0; at < size; at += length) {
        uint32_t point = 0;
        length = iso_decode_utf8(bytes + at, size - at, &point);
        if (length == 0) {
            point = 0xfffd;
            length = 1;
        }
        if (point == '"' || point == '\\')
            fprintf(file, "\\%c", (int)point);
        else if (point == '\n')
            fputs("\\n", file);
        else if (point > 0xffff)
            fprintf(file, "\\u%04x\\u%04x", 0xd800 + ((point - 0x10000) >> 10),
                    0xdc00 + (point & 0x3ff));
        else if (point < ' ' || point > '~')
            fprintf(file, "\\u%04x", point);
        else
            fputc((int)point, file);
    }
    fputc('"', file);
}
