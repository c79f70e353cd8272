// What a scenario is written with. It includes no header that could clash with the kernel's.
#ifndef SCENARIO_H
#define SCENARIO_H

#include <asm/unistd.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    PAGE = 4096,
};

// Scenarios. Each runs without privilege, in a process and an empty folder of its own.

struct scenario {
    const char *name;
    void (*run)(void);
    bool needs_namespaces;
    struct scenario *next;
};

void add_scenario(struct scenario *scenario);

#define DEFINE_SCENARIO(name, needs_namespaces)                                                    \
    static void run_##name(void);                                                                  \
    __attribute__((constructor)) static void add_##name(void) {                                    \
        static struct scenario scenario = {#name, run_##name, needs_namespaces, NULL};             \
        add_scenario(&scenario);                                                                   \
    }                                                                                              \
    static void run_##name(void)

#define SCENARIO(name) DEFINE_SCENARIO(name, false)
// For calls that would reach beyond the process and its folder, but for new namespaces.
#define ISOLATED_SCENARIO(name) DEFINE_SCENARIO(name, true)

// Buffers. Each ends at a guard page and belongs to the next checked call, so such calls do not
// nest. Give it the size that the kernel needs: what is not poison is input that the spec must
// read.

void *poisoned(size_t size);
void *copied(const void *bytes, size_t size);

// Copies the bytes that are set in `fields`, and poisons the others.
void *copied_fields(const void *bytes, const void *fields, size_t size);
// For a field that the kernel does not read.
long poison_word(void);

// Padding stays poison.
#define COPY(object)                                                                               \
    ({                                                                                             \
        __typeof__(object) fields;                                                                 \
        __builtin_memset(&fields, -1, sizeof fields);                                              \
        __builtin_clear_padding(&fields);                                                          \
        copied_fields(&(object), &fields, sizeof fields);                                          \
    })
#define OUT(type)         ((type *)poisoned(sizeof(type)))
#define OUTS(type, count) ((type *)poisoned((count) * sizeof(type)))
#define IN(type, ...)     ((type *)COPY(((type){__VA_ARGS__})))
#define INS(type, ...)    ((type *)COPY(((type[]){__VA_ARGS__})))
#define UNSET             poison_word()
#define TEXT(text)        ((char *)copied(text, __builtin_strlen(text) + 1))
#define BYTES(text)       ((char *)copied(text, __builtin_strlen(text)))
// Two arguments: a pointer, and the size of what it points to.
#define SIZED_OUT(type)     OUT(type), sizeof(type)
#define SIZED_IN(type, ...) IN(type, __VA_ARGS__), sizeof(type)
#define SIZED_BYTES(text)   BYTES(text), __builtin_strlen(text)
#define ROOM(size)          poisoned(size), size

// The kernel skips this buffer's padding, which a delivery may fill with zeros.
void *with_gaps(void *buffer);
// The spec may try to read beyond this buffer's end. Say why beside it.
void *with_overrun(void *buffer);
// Takes bytes out of all checks. Say why beside it.
void waive(const void *bytes, size_t size);
#define WAIVE(field) waive(&(field), sizeof(field))

// Calls. All return a negative errno on failure.

long checked_call(const char *file, int line, long number, const long *words);
bool is_specified(long number, const long *words);
long raw_call(long number, const long *words);
// Ends the scenario, and the test, if a step that every kernel supports has failed.
long required(const char *file, int line, long result);

#define SIX_WORDS(number, a, b, c, d, e, f, ...)                                                   \
    number, (const long[]) {                                                                       \
        (long)(a), (long)(b), (long)(c), (long)(d), (long)(e), (long)(f)                           \
    }
#define CHECKED(...)    checked_call(__FILE__, __LINE__, SIX_WORDS(__VA_ARGS__, 0, 0, 0, 0, 0, 0))
#define UNCHECKED(...)  raw_call(SIX_WORDS(__VA_ARGS__, 0, 0, 0, 0, 0, 0))
#define CALL(name, ...) CHECKED(__NR_##name __VA_OPT__(, ) __VA_ARGS__)
#define IS_SPECIFIED(name, ...) is_specified(SIX_WORDS(__NR_##name, __VA_ARGS__, 0, 0, 0, 0, 0))
// Prepares for a checked call, with ordinary pointers.
#define SET_UP(name, ...)                                                                          \
    required(__FILE__, __LINE__, UNCHECKED(__NR_##name __VA_OPT__(, ) __VA_ARGS__))

// CALL_32 and CALL_64 are made on that ABI alone. WIDE is the words of a 64-bit argument.
#ifdef __i386__
#define CALL_32(...) CALL(__VA_ARGS__)
#define CALL_64(...) (void)0
#define WIDE(value)  (uint32_t)(value), (uint32_t)((uint64_t)(value) >> 32)
#else
#define CALL_32(...) (void)0
#define CALL_64(...) CALL(__VA_ARGS__)
#define WIDE(value)  (value)
#endif

// Common fixtures.

// Creates a file with some text, and returns a descriptor that reads and writes from its start.
int new_file(const char *path);
struct pipe {
    int reader, writer;
};
// With some text waiting in it.
struct pipe new_pipe(void);
// Zeroed, and shared with later children.
void *shared_page(void);
// Interrupts whatever the scenario waits for, from now on.
void keep_interrupting(void);

#endif
