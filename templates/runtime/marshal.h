// The vocabulary of the generated handlers. A failure is kept in call->status, and turns the
// steps after it into no-ops, so a handler is a plain list of steps.
#ifndef ISOCALL_MARSHAL_H
#define ISOCALL_MARSHAL_H

#include "isocall.h"

// One native struct, and its conversions to and from its shadow.
struct iso_layout {
    uint16_t type, size;
    void (*load)(struct iso_call *, void *shadow, const void *native);
    void (*store)(struct iso_call *, void *native, const void *shadow);
    // The layout that a struct with variants turns out to have, or NULL.
    const struct iso_layout *(*select)(const void *shadow);
    struct {
        uint16_t length_offset, length_size, text_offset, alignment;
    } record;
};

// Selecting a form (decode.c).
const struct iso_form *iso_unknown_selector(struct iso_call *call, uint64_t selector, int error);
const struct iso_form *iso_fetch_words(struct iso_call *call, uint64_t address, size_t count,
                                       const struct iso_form *form);

// Decoding words.

static inline uint64_t iso_long(const struct iso_call *call, uint64_t word) {
    return iso_extend_sign(word, call->abi->word_size);
}

static inline uint64_t iso_join(uint64_t low, uint64_t high) {
    return (high << 32) | low;
}

static inline void iso_pointer(struct iso_call *call, unsigned argument, uint64_t address) {
    call->natives[argument] = address;
    call->values[argument] = address != 0;
}

// Zero often asks for a size instead of data, so that much is compared.
static inline void iso_capacity(struct iso_call *call, unsigned argument, uint64_t capacity) {
    call->natives[argument] = capacity;
    call->values[argument] = capacity != 0;
}

// Converting values (values.c).
void iso_fail(struct iso_call *call, enum iso_status status);
uint64_t iso_load(const struct iso_call *call, const uint8_t *native, size_t size);
void iso_store(struct iso_call *call, uint8_t *native, size_t size, uint64_t value);
void iso_store_signed(struct iso_call *call, uint8_t *native, size_t size, uint64_t value);
uint64_t iso_unless_compared(const struct iso_call *call, uint64_t value, uint64_t ignored);
uint64_t iso_handler_class(uint64_t handler);
uint64_t iso_widen_id(uint64_t id);
uint64_t iso_narrow_id(uint64_t id);
uint64_t iso_widen_limit(uint64_t limit, size_t size);
uint64_t iso_narrow_limit(uint64_t limit, size_t size);
uint64_t iso_device(uint64_t major, uint64_t minor);
uint64_t iso_device_major(uint64_t device);
uint64_t iso_device_minor(uint64_t device);
void iso_copy_bytes(uint8_t *to, const uint8_t *from, size_t size);
void iso_copy_text(uint8_t *to, const uint8_t *from, size_t size);
void iso_copy_socket_path(uint8_t *to, const uint8_t *from, size_t size);

#define ISO_LOAD(call, field)                iso_load(call, field, sizeof(field))
#define ISO_LOAD_SIGNED(call, field)         iso_extend_sign(ISO_LOAD(call, field), sizeof(field))
#define ISO_STORE(call, field, value)        iso_store(call, field, sizeof(field), value)
#define ISO_STORE_SIGNED(call, field, value) iso_store_signed(call, field, sizeof(field), value)

// Items, and results (transfer.c).
bool iso_begin(struct iso_call *call, unsigned argument);
bool iso_put_item(struct iso_call *call, struct iso_item item);
bool iso_get_item(struct iso_call *call, uint16_t type, struct iso_item *item);
void iso_write(struct iso_call *call, uint64_t address, const void *from, size_t size);
uint64_t iso_filled(struct iso_call *call, unsigned capacity);
void iso_result_is_signed(struct iso_call *call);
void iso_result_through(struct iso_call *call, uint64_t address, size_t size);

// Bytes (buffers.c).
void iso_in_text(struct iso_call *call, unsigned argument);
void iso_in_empty_text(struct iso_call *call, unsigned argument);
void iso_in_bytes(struct iso_call *call, unsigned argument, uint64_t length);
void iso_in_iovec(struct iso_call *call, unsigned argument, uint64_t count);
void iso_out_bytes(struct iso_call *call, unsigned argument, uint64_t length);
void iso_out_iovec(struct iso_call *call, unsigned argument, uint64_t count);

// Structs (structs.c).
void iso_in_structs(struct iso_call *call, unsigned argument, const struct iso_layout *layout,
                    uint64_t count);
void iso_in_sized(struct iso_call *call, unsigned argument, const struct iso_layout *layout,
                  uint64_t size);
void iso_in_null(struct iso_call *call, unsigned argument, uint16_t type);
void iso_out_structs(struct iso_call *call, unsigned argument, const struct iso_layout *layout,
                     uint64_t count);
void iso_out_records(struct iso_call *call, unsigned argument, const struct iso_layout *layout,
                     unsigned capacity);
void iso_out_nothing(struct iso_call *call, unsigned argument, uint16_t type);
void iso_out_returned_field(struct iso_call *call, unsigned argument, uint16_t type, size_t field,
                            uint64_t copy_address);

#endif
