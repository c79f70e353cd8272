#include "stack.h"

#include "text.h"

enum {
    ALIGNMENT = 16,
    // Types of the kernel's entries, which are the same on every ABI; see getauxval(3).
    ENTRY_END = 0,
    ENTRY_IGNORED = 1,
    ENTRY_HEADERS = 3,
    ENTRY_LOADER = 7,
    ENTRY_START = 9,
    ENTRY_PLATFORM = 15,
    ENTRY_BASE_PLATFORM = 24,
    ENTRY_RANDOM = 25,
    ENTRY_PATH = 31,
    ENTRY_VDSO_CALL = 32,
    ENTRY_VDSO = 33,
};

uint64_t iso_push(struct iso_memory *memory, uint64_t address, const void *data, size_t size) {
    address = (address - size) & -(uint64_t)ALIGNMENT;
    return memory->write(memory, address, data, size) == size ? address : 0;
}

static bool next_word(const struct iso_stack *stack, uint64_t *address, uint64_t *word) {
    uint8_t bytes[sizeof(uint64_t)] = {0};
    size_t size = stack->word_size;
    bool is_read = stack->memory->read(stack->memory, *address, bytes, size) == size;
    *address += size;
    *word = iso_get(bytes, size);
    return is_read;
}

// The stack holds a count, the arguments, the environment, and then the kernel's own entries.
static uint64_t kernel_entries(const struct iso_stack *stack) {
    uint64_t address = stack->pointer, word = 0;
    next_word(stack, &address, &word);
    address += (word + 1) * stack->word_size;
    while (next_word(stack, &address, &word) && word != 0)
        continue;
    return address;
}

uint64_t iso_kernel_entries(const struct iso_stack *stack, uint64_t *end) {
    uint64_t start = kernel_entries(stack), type = 0;
    for (*end = start; next_word(stack, end, &type) && type != ENTRY_END;)
        *end += stack->word_size;
    *end += stack->word_size;
    return start;
}

static bool holds_address(uint64_t type) {
    return type == ENTRY_HEADERS || type == ENTRY_LOADER || type == ENTRY_START ||
           type == ENTRY_PLATFORM || type == ENTRY_BASE_PLATFORM || type == ENTRY_RANDOM ||
           type == ENTRY_PATH || type == ENTRY_VDSO_CALL || type == ENTRY_VDSO;
}

bool iso_translate_pointers(const struct iso_stack *stack,
                            uint64_t (*translate)(const void *context, uint64_t address),
                            const void *context) {
    struct iso_memory *memory = stack->memory;
    size_t size = stack->word_size;
    uint64_t end = 0, entries = iso_kernel_entries(stack, &end), type = 0;
    uint8_t words[32 * sizeof(uint64_t)];
    for (uint64_t address = stack->pointer + size; address < end; address += sizeof words) {
        size_t length = iso_min(sizeof words, end - address);
        if (memory->read(memory, address, words, length) != length)
            return false;
        for (size_t at = 0; at < length; at += size) {
            uint64_t word = iso_get(words + at, size);
            if (address + at < entries || holds_address(type))
                iso_put(words + at, size, translate(context, word));
            bool is_type = address + at >= entries && !((address + at - entries) & size);
            type = is_type ? word : ENTRY_IGNORED;
        }
        if (memory->write(memory, address, words, length) != length)
            return false;
    }
    return true;
}

bool iso_hide_vdso(const struct iso_stack *stack) {
    size_t size = stack->word_size;
    uint64_t address = kernel_entries(stack), type = 0;
    for (; next_word(stack, &address, &type); address += size) {
        if (type == ENTRY_END)
            return true;
        uint8_t entry[2 * sizeof(uint64_t)] = {ENTRY_IGNORED};
        if ((type == ENTRY_VDSO || type == ENTRY_VDSO_CALL) &&
            stack->memory->write(stack->memory, address - size, entry, 2 * size) != 2 * size)
            return false;
    }
    return false;
}

static uint64_t push_text(struct iso_memory *memory, uint64_t address, const char *text) {
    return iso_push(memory, address, text, iso_length(text) + 1);
}

bool iso_replace_first_argument(struct iso_stack *stack, const struct iso_backend *backend,
                                const char *const *words, size_t count) {
    if (count == 1 && !words[0])
        return true;
    struct iso_memory *memory = stack->memory;
    size_t size = stack->word_size;
    uint64_t lowest = stack->pointer, rest = lowest, given = 0, first = 0;
    uint64_t end = 0;
    iso_kernel_entries(stack, &end);
    if (!next_word(stack, &rest, &given) || (given > 0 && !next_word(stack, &rest, &first)))
        return false;
    size_t head = (1 + count) * size, tail = end - rest;
    uint8_t *copy = backend->resize(NULL, head + tail);
    if (!copy)
        return false;
    iso_put(copy, size, count + given - (given > 0));
    for (size_t i = 0; i < count && lowest; i++) {
        lowest = push_text(memory, lowest, words[i] ? words[i] : "");
        iso_put(copy + ((1 + i) * size), size, words[i] || !first ? lowest : first);
    }
    bool is_read = lowest && memory->read(memory, rest, copy + head, tail) == tail;
    stack->pointer = is_read ? iso_push(memory, lowest, copy, head + tail) : 0;
    backend->resize(copy, 0);
    return stack->pointer != 0;
}
