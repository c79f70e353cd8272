// Translation between native syscalls and canonical calls. Freestanding C11.
//
// A monitor fills in the first members of a struct iso_call and then, in this order:
//   1. iso_decode        the registers become an operation and canonical values
//   2. iso_put_inputs    the memory that the kernel would read becomes canonical items
// Two calls are equivalent if their operations, values and items are equal. Once one has run:
//   3. iso_collect_result and iso_put_outputs, where it ran
//   4. iso_deliver, in each variant that skipped it
#ifndef ISOCALL_H
#define ISOCALL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "constants.h"

#define ISO_COUNT(array) (sizeof(array) / sizeof((array)[0]))

enum {
    ISO_CHUNK = 32768, // the most bytes in one item
    ISO_DIGEST_SIZE = 32,
    ISO_NO_WORD = -1,
};

// Descriptions of the canonical calls, for reports.

struct iso_name { // present in a value if (value & mask) == bits
    const char *name;
    uint64_t mask, bits;
};

struct iso_set {
    bool is_flags;
    uint16_t count;
    const struct iso_name *names;
};

struct iso_field { // of a shadow struct
    const char *name;
    uint8_t kind; // enum iso_kind
    bool is_signed;
    uint16_t set, offset, size;
    uint8_t narrowest; // the bytes of the smallest native field, if a value may not fit it
};

struct iso_type {
    const char *name;
    bool is_scalar; // one value behind a pointer
    bool is_chain;  // a header, whose chain takes more room on some ABIs than on others
    uint16_t size, count;
    const struct iso_field *fields;
};

struct iso_argument {
    const char *name;
    uint8_t kind;       // enum iso_kind
    uint16_t set, type; // of its value, and of what it points to
    bool is_compared;
    bool is_data, is_iovec; // it points to the bytes that the call moves
    uint8_t length;         // then the argument that measures it, or ISO_MAX_ARGUMENTS
};

struct iso_operation {
    const char *name;
    struct iso_argument result;
    // Its inputs may hold a descriptor, a pid or a case without a spec, so a monitor must read
    // them even where it does not compare them.
    bool needs_screening;
    uint8_t count;
    const struct iso_argument *arguments;
};

extern const struct iso_set iso_sets[ISO_SET_COUNT];
extern const struct iso_type iso_types[ISO_TYPE_COUNT];
extern const struct iso_operation iso_operations[ISO_OP_COUNT];

// Identifies this translation. Monitors and policy tables work together only if theirs are equal.
extern const uint8_t iso_digest[ISO_DIGEST_SIZE];

// The tables of one ABI.

struct iso_call;

struct iso_constant { // a native mask of 0 means that the ABI lacks it
    uint64_t native_mask, native, canonical_mask, canonical;
};

struct iso_map { // only the constants that differ from their canonical value
    uint16_t count;
    const struct iso_constant *constants;
};

struct iso_member { // an argument that lies in a struct, and that a monitor may have to replace
    uint8_t argument, block; // the second points to the struct
    uint8_t size;            // 0 if the form has no such argument
    uint16_t offset, block_size;
};

struct iso_form {
    // A multiplexer has only this, which returns the form that the call turns out to have.
    const struct iso_form *(*select)(struct iso_call *);

    uint16_t operation;
    int8_t word_of[ISO_MAX_ARGUMENTS];      // the word that holds each argument as it is
    int8_t high_word_of[ISO_MAX_ARGUMENTS]; // the one with its high half, or 0
    struct iso_member member;
    uint8_t growth; // its records take up to this many times the room in another form; 0 for 1
    void (*decode)(struct iso_call *);
    void (*inputs)(struct iso_call *);
    // These run in both directions: call->phase says whether they collect or deliver.
    void (*result)(struct iso_call *);
    void (*outputs)(struct iso_call *);
    void (*failed)(struct iso_call *); // the outputs of a call that has failed
};

struct iso_syscall {
    uint32_t number;
    const char *name;
    const struct iso_form *form; // NULL without a spec
};

struct iso_abi {
    const char *name;
    uint8_t id; // enum iso_abi_id
    uint8_t word_size;
    bool big_endian;
    uint16_t elf_machine;
    uint32_t audit_arch;
    uint32_t foreign_numbers; // a bit that marks another ABI's syscalls
    uint32_t services[ISO_SERVICE_COUNT];
    const struct iso_map *maps; // by enum iso_set_id
    uint16_t syscall_count;
    const struct iso_syscall *syscalls; // by ascending number
};

extern const struct iso_abi *const iso_abis[ISO_ABI_COUNT];

// NULL if the ABI has no such number.
const char *iso_syscall_name(const struct iso_abi *abi, uint32_t number);

struct iso_instruction { // of classic BPF, laid out as seccomp(2) takes it
    uint16_t code;
    uint8_t if_true, if_false;
    uint32_t operand;
};

struct iso_filter {
    uint16_t count;
    const struct iso_instruction *instructions;
};

// What a monitor supplies.

struct iso_memory { // each returns how many bytes it moved before the first fault
    size_t (*read)(struct iso_memory *, uint64_t address, void *to, size_t size);
    size_t (*write)(struct iso_memory *, uint64_t address, const void *from, size_t size);
};

// Stand-ins for results that cannot be copied from one variant to another.
struct iso_aliases {
    // The cookie that this variant has registered under a token.
    uint64_t (*cookie)(struct iso_aliases *, uint64_t token);
    // A number that every variant can hold, for a position in a directory.
    uint64_t (*position)(struct iso_aliases *, uint64_t position);
};

// A piece of one argument's canonical data. Equal data is cut into equal items on every ABI.
struct iso_item {
    uint8_t argument;
    bool is_last;  // of this buffer
    bool is_fault; // the memory after it cannot be read
    uint16_t type; // ISO_TYPE_BYTES, or the shadow struct that it holds an array of
    uint32_t size;
    const uint8_t *data;
};

bool iso_items_equal(const struct iso_item *first, const struct iso_item *second);

enum iso_flow {
    ISO_FLOW_MORE,
    ISO_FLOW_NEXT_ARGUMENT,
    ISO_FLOW_STOP,
};

struct iso_stream {
    enum iso_flow (*put)(struct iso_stream *, const struct iso_item *);
    bool (*get)(struct iso_stream *, struct iso_item *); // its data is valid until the next get
};

struct iso_scratch {
    uint8_t native[ISO_CHUNK], canonical[ISO_CHUNK];
};

// One call.

enum iso_status {
    ISO_OK,
    ISO_STOPPED,   // by the stream
    ISO_TOO_BIG,   // a result does not suit this variant's capacity
    ISO_UNFIT,     // all was delivered, but a value does not fit this variant's native type
    ISO_FAULT,     // a result cannot be written to this variant's memory
    ISO_MALFORMED, // the stream's items are not this call's
};

enum iso_phase {
    ISO_COMPARING,
    ISO_COLLECTING,
    ISO_DELIVERING,
};

struct iso_gap { // a case that the specs lack
    uint64_t selector;
    const char *what, *spec; // what it selects, and the file to add it to; NULL for a syscall
};

struct iso_call {
    // Set by the monitor, once.
    const struct iso_abi *abi;
    struct iso_memory *memory;
    struct iso_scratch *scratch;
    struct iso_aliases *aliases; // NULL to pass cookies and positions on as they are

    // Set by iso_decode.
    const struct iso_form *form;
    const char *syscall; // NULL if the ABI has no such number
    uint32_t number;
    bool in_memory;                     // the words came from a block in memory, not from registers
    uint64_t words[2 * ISO_MAX_WORDS];  // then those of a block that one of them points to
    uint64_t values[ISO_MAX_ARGUMENTS]; // canonical; of a pointer, whether it is not null
    uint64_t natives[ISO_MAX_ARGUMENTS]; // addresses and capacities, which are never compared
    uint64_t rooms[ISO_MAX_ARGUMENTS];   // the capacity behind a pointer, before the call

    // Set by iso_decode or iso_put_inputs: the call must not run, but fail with this errno.
    int refusal;
    struct iso_gap gap;

    // A negative errno, or what the operation returns.
    int64_t result, native_result;

    // The transfer under way.
    struct iso_stream *stream;
    enum iso_phase phase;
    enum iso_status status;
    uint8_t culprit; // the argument that the status is about; ISO_MAX_ARGUMENTS for the result
    bool is_unfit;
    uint8_t unfit_argument;
    uint64_t element; // of an array of unpacked structs
};

struct iso_registers {
    uint32_t audit_arch; // of the entry point that was used
    uint32_t number;
    uint64_t words[ISO_MAX_WORDS];
};

// Never fails: a call without a spec is ISO_OP_UNKNOWN, with its errno as the only value.
void iso_decode(struct iso_call *call, const struct iso_registers *registers);
enum iso_status iso_put_inputs(struct iso_call *call, struct iso_stream *stream);

// Sets call->result from the return register.
void iso_collect_result(struct iso_call *call, uint64_t returned);
enum iso_status iso_put_outputs(struct iso_call *call, struct iso_stream *stream);

// Writes the outputs to the variant's memory, and sets call->native_result for its register.
enum iso_status iso_deliver(struct iso_call *call, int64_t result, struct iso_stream *stream);

// Gives a call that has run another result. Sets call->native_result for its register.
void iso_replace_result(struct iso_call *call, int64_t result);

// Copies the struct that holds form->member, with another value in it. False on a fault.
bool iso_replace_member(struct iso_call *call, uint8_t *copy, uint64_t value);

// Whether a variant with narrower types might find an output item ISO_UNFIT.
bool iso_may_not_fit(const struct iso_item *item);

bool iso_is_error(int64_t result);
bool iso_is_interruption(int64_t result);

// Values that the set does not know are kept, apart from the canonical values that it does.
uint64_t iso_to_canonical(const struct iso_call *call, enum iso_set_id set, uint64_t native);
uint64_t iso_to_native(struct iso_call *call, enum iso_set_id set, uint64_t canonical);

// Reads the string at an address. Returns its length, or `limit` if that came before its end.
size_t iso_read_text(struct iso_memory *memory, uint64_t address, char *to, size_t limit,
                     bool *is_fault);

static inline uint64_t iso_min(uint64_t a, uint64_t b) {
    return a < b ? a : b;
}

// Little-endian integers of 1 to 8 bytes, as shadow structs hold them.

static inline uint64_t iso_little_endian(uint64_t value) {
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
    return __builtin_bswap64(value);
#else
    return value;
#endif
}

// A copy becomes one instruction. A loop over the bytes would double the time to compile.
static inline uint64_t iso_get(const uint8_t *bytes, size_t size) {
    uint64_t value = 0;
    __builtin_memcpy(&value, bytes, iso_min(size, sizeof value));
    return iso_little_endian(value);
}

static inline void iso_put(uint8_t *bytes, size_t size, uint64_t value) {
    value = iso_little_endian(value);
    __builtin_memcpy(bytes, &value, iso_min(size, sizeof value));
}

static inline uint64_t iso_cut(uint64_t value, size_t size) {
    return size < 8 ? value & ((UINT64_C(1) << (8 * size)) - 1) : value;
}

static inline uint64_t iso_extend_sign(uint64_t value, size_t size) {
    uint64_t sign = iso_cut(UINT64_MAX, size) ^ (iso_cut(UINT64_MAX, size) >> 1);
    return (iso_cut(value, size) ^ sign) - sign;
}

#define ISO_GET(field)        iso_get(field, sizeof(field))
#define ISO_GET_SIGNED(field) iso_extend_sign(ISO_GET(field), sizeof(field))
#define ISO_PUT(field, value) iso_put(field, sizeof(field), value)

#endif
