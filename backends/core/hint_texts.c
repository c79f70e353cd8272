// Finds the texts, or the template of a name, that cover how two runs of bytes differ.
#include "hint.h"

enum {
    MAX_PAIRS = 4,
    MAX_DIFFERENCE = 36, // with its context, this stays within a policy's 63 bytes
    MAX_CONTEXT = 12,
    MIN_RANDOM = 6,
    MAX_RANDOM = 32,
};

struct sides {
    const uint8_t *own, *theirs;
    size_t size;
};

struct span {
    size_t start, end;
};

static bool differs(const struct sides *sides, size_t at) {
    return sides->own[at] != sides->theirs[at];
}

// Digits are left out of the context, since times and pids will be others in the next run.
static bool is_context(const struct sides *sides, size_t at) {
    uint8_t byte = sides->own[at];
    return !differs(sides, at) && byte >= ' ' && byte <= '~' && !iso_is_digit(byte);
}

// From a difference to the last one in its word, in whole characters, with what stands around it.
static struct span span_around(const struct sides *sides, size_t at) {
    struct span span = {at, at + 1};
    while (span.start > 0 && at - span.start < 3 && iso_continues_utf8(sides->own[span.start]))
        span.start--;
    size_t limit = iso_min(sides->size, span.start + MAX_DIFFERENCE);
    for (size_t i = at; i < limit && (differs(sides, i) || sides->own[i] > ' '); i++)
        span.end = differs(sides, i) ? i + 1 : span.end;
    for (size_t i = 0; i < 3 && span.end < sides->size; i++)
        span.end += iso_continues_utf8(sides->own[span.end]);
    for (size_t i = 0; i < MAX_CONTEXT; i++) {
        span.start -= span.start > 0 && is_context(sides, span.start - 1);
        span.end += span.end < sides->size && is_context(sides, span.end);
    }
    return span;
}

// Returns the end of a repetition of the span that covers a difference, or 0.
static size_t cover(const struct sides *sides, struct span span, size_t at) {
    size_t length = span.end - span.start;
    for (size_t start = at - iso_min(at, length - 1); start <= at; start++)
        if (start + length <= sides->size &&
            __builtin_memcmp(sides->own + start, sides->own + span.start, length) == 0 &&
            __builtin_memcmp(sides->theirs + start, sides->theirs + span.start, length) == 0)
            return start + length;
    return 0;
}

// As a YAML string of printable ASCII. False unless it is UTF-8, as all of a policy's texts are.
static bool add_string(struct iso_text *text, const uint8_t *bytes, struct span span) {
    iso_text_add(text, "\"");
    for (size_t at = span.start, length = 0; at < span.end; at += length) {
        uint32_t point = 0;
        length = iso_decode_utf8(bytes + at, span.end - at, &point);
        if (length == 0)
            return false;
        if (point >= ' ' && point <= '~') {
            iso_text_add(text, point == '"' || point == '\\' ? "\\" : "");
            iso_text_add(text, (char[]){(char)point, '\0'});
            continue;
        }
        iso_text_add(text, length == 1 ? "\\x" : "\\U");
        for (int shift = length == 1 ? 4 : 28; shift >= 0; shift -= 4)
            iso_text_add(text, (char[]){"0123456789abcdef"[(point >> shift) & 0xf], '\0'});
    }
    iso_text_add(text, "\"");
    return true;
}

bool iso_hint_texts(struct iso_text *text, const uint8_t *own, const uint8_t *theirs, size_t size) {
    struct sides sides = {own, theirs, size};
    struct span pairs[MAX_PAIRS];
    size_t count = 0;
    iso_text_add(text, "texts: [");
    for (size_t at = 0, end = 0; at < size; at = end) {
        end = differs(&sides, at) ? 0 : at + 1;
        for (size_t i = 0; i < count && !end; i++)
            end = cover(&sides, pairs[i], at);
        if (end)
            continue;
        if (count == MAX_PAIRS)
            return false;
        struct span span = pairs[count] = span_around(&sides, at);
        iso_text_add(text, count++ ? ", [" : "[");
        bool is_text = add_string(text, theirs, span);
        iso_text_add(text, ", ");
        if (!is_text || !add_string(text, own, span))
            return false;
        iso_text_add(text, "]");
        end = span.end;
    }
    iso_text_add(text, "]");
    return count > 0 && text->length + 1 < text->capacity;
}

static bool is_random(const struct sides *sides, size_t at) {
    return iso_is_alphanumeric(sides->own[at]) && iso_is_alphanumeric(sides->theirs[at]);
}

static bool is_in_prefix(uint8_t byte) {
    return (iso_is_letter(byte) && byte != 'X') || byte == '.' || byte == '_' || byte == '-';
}

bool iso_hint_template(struct iso_text *text, const uint8_t *own, const uint8_t *theirs,
                       size_t size) {
    struct sides sides = {own, theirs, size};
    struct span random = {0};
    while (random.start < size && !differs(&sides, random.start))
        random.start++;
    size_t differences = 0;
    for (random.end = random.start; random.end < size && is_random(&sides, random.end);
         random.end++)
        differences += differs(&sides, random.end);
    while (random.start > 0 && is_random(&sides, random.start - 1))
        random.start--;
    for (size_t at = random.end; at < size; at++)
        if (differs(&sides, at) || own[at] == '/')
            return false;
    size_t length = random.end - random.start, prefix = random.start;
    if (differences < 2 || length < MIN_RANDOM || length > MAX_RANDOM)
        return false;
    while (prefix > 0 && random.start - prefix < MAX_RANDOM && is_in_prefix(own[prefix - 1]))
        prefix--;
    iso_text_add(text, "temporary-names: [\"");
    for (size_t at = prefix; at < random.end; at++)
        iso_text_add(text, at < random.start ? (char[]){(char)own[at], '\0'} : "X");
    iso_text_add(text, "\"]");
    return true;
}
