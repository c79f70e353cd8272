// The vocabulary of the generated handlers. A failure is kept in call->status, and turns the
// steps after it into no-ops, so a handler is a plain list of steps.
#ifndef ISOCALL_MARSHAL_H
#define ISOCALL_MARSHAL_H

#include "isocall.h"

enum {
    ISO_MAX_STRUCT = 4096,        // the checker holds every struct to this
    ISO_MAX_TRANSFER = INT32_MAX, // no syscall moves more; see read(2)
};

struct iso_layout;

struct iso_choice {
    uint64_t key;
    const struct iso_layout *layout; // NULL for plain bytes
};

// One native struct, and its conversions to and from its shadow.
struct iso_layout {
    uint16_t type, size;
    void (*load)(struct iso_call *, void *shadow, const void *native);
    void (*store)(struct iso_call *, void *native, const void *shadow);
    bool is_extensible; // a newer kernel may give a meaning to the bytes after it
    bool has_aliases;   // the variant that ran the call must get it converted too
    struct {            // the struct that it turns out to be, or the payload that follows it
        uint64_t (*key)(const void *shadow);
        uint16_t count, error;
        const struct iso_choice *choices;
        const char *spec;
    } variants;
    struct { // as a link of a chain
        uint16_t length_offset, length_size, text_offset, alignment;
        bool has_trailer; // its last byte holds the shadow's byte at `trailer`
        uint16_t trailer;
    } record;
};

static inline size_t iso_shadow_size(const struct iso_layout *layout) {
    return iso_types[layout->type].size;
}

// Selecting a form, and arguments that lie in memory (decode.c).
const struct iso_form *iso_unknown_selector(struct iso_call *call, int error, struct iso_gap gap);
const struct iso_form *iso_fetch_words(struct iso_call *call, uint64_t address, size_t count,
                                       const struct iso_form *form);
bool iso_fetch_more_words(struct iso_call *call, uint64_t address, size_t count);
bool iso_unpack(struct iso_call *call, uint8_t *to, size_t size, uint64_t address);
bool iso_unpack_sized(struct iso_call *call, uint8_t *to, size_t size, uint64_t address,
                      uint64_t given);
bool iso_element(struct iso_call *call, unsigned block, unsigned members, uint64_t index);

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

// The kernel refuses a greater length without reading anything.
static inline uint64_t iso_up_to(uint64_t length, uint64_t most) {
    return length <= most ? length : 0;
}

static inline uint64_t iso_pieces(uint64_t length, uint32_t size) {
    return (length / size) + (length % size != 0);
}

// The size of a struct is each ABI's own, so all that counts is that it is covered.
static inline uint64_t iso_coverage(uint64_t size, size_t whole) {
    return size >= whole && size <= ISO_MAX_TRANSFER ? ISO_CLASS_WHOLE : size;
}

// Converting values (values.c).
void iso_fail(struct iso_call *call, enum iso_status status);
void iso_unfit(struct iso_call *call);
uint64_t iso_load(const struct iso_call *call, const uint8_t *native, size_t size);
void iso_store(struct iso_call *call, uint8_t *native, size_t size, uint64_t value);
void iso_store_signed(struct iso_call *call, uint8_t *native, size_t size, uint64_t value);
uint64_t iso_unless_compared(const struct iso_call *call, uint64_t value, uint64_t ignored);
uint64_t iso_handler_class(uint64_t handler);
uint64_t iso_widen_id(uint64_t id);
uint64_t iso_narrow_id(uint64_t id);
uint64_t iso_widen_limit(uint64_t limit, unsigned bits);
uint64_t iso_narrow_limit(uint64_t limit, unsigned bits);
uint64_t iso_leading_int(const struct iso_call *call, uint64_t word);
uint64_t iso_unit(uint64_t counts, size_t size);
uint64_t iso_cookie(const struct iso_call *call, uint64_t token);
uint64_t iso_position(const struct iso_call *call, uint64_t position);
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
bool iso_get_any_item(struct iso_call *call, struct iso_item *item);
bool iso_get_item(struct iso_call *call, uint16_t type, struct iso_item *item);
void iso_write(struct iso_call *call, uint64_t address, const void *from, size_t size);
void iso_result_within(struct iso_call *call, unsigned capacity);
void iso_result_is_signed(struct iso_call *call);
void iso_result_through(struct iso_call *call, uint64_t address, size_t size);

// Lengths behind a pointer (lengths.c). `size` is that of the native integer.
uint64_t iso_read_length(struct iso_call *call, unsigned argument, size_t size);
void iso_write_length(struct iso_call *call, unsigned argument, size_t size, uint64_t length);
// Each transfers the length that the kernel has stored, and returns how much of it has room.
uint64_t iso_out_count(struct iso_call *call, unsigned room, size_t size);
uint64_t iso_out_size(struct iso_call *call, unsigned room, size_t size, size_t whole);
uint64_t iso_out_span(struct iso_call *call, unsigned room, size_t size, size_t element);

// Bytes (buffers.c).
void iso_put_bytes(struct iso_call *call, uint64_t address, uint64_t length);
// Returns how many bytes came. Only the first `room` of them are written.
uint64_t iso_get_bytes(struct iso_call *call, uint64_t address, uint64_t room);
void iso_in_bytes(struct iso_call *call, unsigned argument, uint64_t length);
void iso_in_iovec(struct iso_call *call, unsigned argument, uint64_t count);
void iso_out_bytes(struct iso_call *call, unsigned argument, uint64_t length);
void iso_out_iovec(struct iso_call *call, unsigned argument, uint64_t count, uint64_t length);

// Text (strings.c).
void iso_in_text(struct iso_call *call, unsigned argument, uint64_t limit);
void iso_in_strings(struct iso_call *call, unsigned argument);

// Bit sets, kept in words (bits.c).
void iso_in_bits(struct iso_call *call, unsigned argument, uint64_t count);
void iso_in_sized_bits(struct iso_call *call, unsigned argument, uint64_t size);
void iso_out_bits(struct iso_call *call, unsigned argument, uint64_t count);
void iso_out_sized_bits(struct iso_call *call, unsigned argument, uint64_t size);

// Structs, and arrays of them (structs.c).
void iso_load_struct(struct iso_call *call, const struct iso_layout *layout, uint8_t *shadow,
                     const uint8_t *native);
void iso_put_structs(struct iso_call *call, const struct iso_layout *layout, uint64_t address,
                     uint64_t count);
uint64_t iso_get_structs(struct iso_call *call, const struct iso_layout *layout, uint64_t address,
                         uint64_t room, bool is_update);
void iso_in_structs(struct iso_call *call, unsigned argument, const struct iso_layout *layout,
                    uint64_t count);
void iso_in_milliseconds(struct iso_call *call, unsigned argument, uint16_t type);
void iso_in_field(struct iso_call *call, unsigned argument, uint16_t type, size_t field);
void iso_out_structs(struct iso_call *call, unsigned argument, const struct iso_layout *layout,
                     uint64_t count);
void iso_update_structs(struct iso_call *call, unsigned argument, const struct iso_layout *layout,
                        uint64_t count);
void iso_out_nothing(struct iso_call *call, unsigned argument, uint16_t type);
void iso_out_returned_seconds(struct iso_call *call, unsigned argument, uint16_t type, size_t field,
                              uint64_t copy_address);
void iso_out_returned_field(struct iso_call *call, unsigned argument, uint16_t type, size_t field,
                            uint64_t copy_address);

// Structs whose size is given, and their variants (sized.c).
// The variant that a shadow selects. Without one, an input refuses the call.
const struct iso_choice *iso_choose(struct iso_call *call, const struct iso_layout *layout,
                                    const uint8_t *shadow);
void iso_in_sized(struct iso_call *call, unsigned argument, const struct iso_layout *layout,
                  uint64_t size);
void iso_out_sized(struct iso_call *call, unsigned argument, const struct iso_layout *layout,
                   uint64_t size);

// Records that end in a name (records.c).
void iso_out_records(struct iso_call *call, unsigned argument, const struct iso_layout *layout,
                     unsigned capacity);

// Chains of headers with payloads (chains.c).
void iso_in_chain(struct iso_call *call, unsigned argument, const struct iso_layout *layout,
                  uint64_t size);
void iso_out_chain(struct iso_call *call, unsigned argument, const struct iso_layout *layout,
                   unsigned room, size_t size);

#endif
