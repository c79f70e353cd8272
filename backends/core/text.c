#include "text.h"

static const char digits[] = "0123456789abcdef";

struct iso_text iso_text_in(char *buffer, size_t capacity) {
    buffer[0] = '\0';
    return (struct iso_text){.data = buffer, .capacity = capacity};
}

static void add_char(struct iso_text *text, char character) {
    if (text->length + 1 < text->capacity) {
        text->data[text->length++] = character;
        text->data[text->length] = '\0';
        return;
    }
    for (size_t i = 1; i <= 3 && i <= text->length; i++)
        text->data[text->length - i] = '.';
}

void iso_text_add(struct iso_text *text, const char *string) {
    while (*string)
        add_char(text, *string++);
}

void iso_text_number(struct iso_text *text, uint64_t value, unsigned base) {
    char reversed[24];
    size_t count = 0;
    if (base != 10 && value != 0)
        iso_text_add(text, base == 16 ? "0x" : "0");
    do {
        reversed[count++] = digits[value % base];
        value /= base;
    } while (value);
    while (count)
        add_char(text, reversed[--count]);
}

void iso_text_signed(struct iso_text *text, int64_t value) {
    if (value < 0)
        add_char(text, '-');
    iso_text_number(text, value < 0 ? -(uint64_t)value : (uint64_t)value, 10);
}

void iso_text_quoted(struct iso_text *text, const uint8_t *bytes, size_t size) {
    add_char(text, '"');
    for (size_t i = 0; i < size; i++) {
        uint8_t byte = bytes[i];
        if (byte == '\n' || byte == '\t') {
            iso_text_add(text, byte == '\n' ? "\\n" : "\\t");
        } else if (byte < ' ' || byte > '~') {
            iso_text_add(text, (char[]){'\\', 'x', digits[byte >> 4], digits[byte & 0xf], '\0'});
        } else {
            if (byte == '"' || byte == '\\')
                add_char(text, '\\');
            add_char(text, (char)byte);
        }
    }
    add_char(text, '"');
}

size_t iso_decode_utf8(const uint8_t *bytes, size_t size, uint32_t *point) {
    static const uint32_t smallest[] = {[2] = 0x80, [3] = 0x800, [4] = 0x10000};
    size_t length = 0;
    while (bytes[0] & (0x80U >> length))
        length++;
    *point = bytes[0] & (0x7fU >> length);
    if (length == 0)
        return 1;
    if (length == 1 || length > 4 || length > size)
        return 0;
    for (size_t i = 1; i < length; i++) {
        if (!iso_continues_utf8(bytes[i]))
            return 0;
        *point = (*point << 6) | (bytes[i] & 0x3fU);
    }
    bool is_surrogate = *point >= 0xd800 && *point <= 0xdfff;
    return *point >= smallest[length] && *point <= 0x10ffff && !is_surrogate ? length : 0;
}

void iso_make_printable(char *string, bool keeps_lines) {
    size_t size = iso_length(string);
    for (size_t at = 0, length; at < size; at += length) {
        uint32_t point = 0;
        length = iso_decode_utf8((const uint8_t *)string + at, size - at, &point);
        bool is_control = point < ' ' || (point >= 0x7f && point < 0xa0);
        if (length == 0 || (is_control && !(keeps_lines && point == '\n'))) {
            string[at] = '?';
            length = 1;
        }
    }
}
