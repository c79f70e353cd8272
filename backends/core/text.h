// Builds text in a fixed buffer. What does not fit is cut off and marked with "...".
#ifndef ISOCALL_TEXT_H
#define ISOCALL_TEXT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct iso_text {
    char *data; // always terminated
    size_t length, capacity;
};

struct iso_text iso_text_in(char *buffer, size_t capacity);
#define ISO_TEXT_IN(array) iso_text_in(array, sizeof(array))

void iso_text_add(struct iso_text *text, const char *string);
void iso_text_number(struct iso_text *text, uint64_t value, unsigned base);
void iso_text_signed(struct iso_text *text, int64_t value);
// As a C string literal of printable ASCII, so that no data can pose as part of a report.
void iso_text_quoted(struct iso_text *text, const uint8_t *bytes, size_t size);

// For text from another machine: replaces control characters, and bytes that are not UTF-8.
void iso_make_printable(char *string, bool keeps_lines);

// Returns the length of the character that starts the bytes, or 0 if it is not UTF-8.
size_t iso_decode_utf8(const uint8_t *bytes, size_t size, uint32_t *point);

static inline size_t iso_length(const char *string) {
    size_t length = 0;
    while (string[length])
        length++;
    return length;
}

static inline bool iso_is_digit(uint8_t byte) {
    return byte >= '0' && byte <= '9';
}

static inline bool iso_is_letter(uint8_t byte) {
    return (byte | ' ') >= 'a' && (byte | ' ') <= 'z';
}

// Whether it can be in the random part of a temporary file's name.
static inline bool iso_is_alphanumeric(uint8_t byte) {
    return iso_is_digit(byte) || iso_is_letter(byte);
}

static inline bool iso_continues_utf8(uint8_t byte) {
    return (byte & 0xc0) == 0x80;
}

#endif
