// The malloc of followers under --diversify. The leader's packs objects tightly, and hands out
// first what was freed last. This one does the opposite, so that a bug has another effect here:
//
// - An object lies at a random offset in a slot of more than twice its size, so the distance
//   between two objects is never the leader's.
// - A freed slot is overwritten, waits in a queue, and then joins a pool from which slots are
//   drawn at random.
// - An object too large for any slot has a mapping of its own.
//
// It makes only local calls: mmap, mremap, munmap and futex.
#include <errno.h>
#include <malloc.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>

// glibc's headers give these functions' parameters reserved names.
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)

enum {
    ALIGNMENT = 16,
    SMALLEST_SHIFT = 7, // slots have 2 to the power of this many bytes, and more
    LARGEST_SHIFT = 20,
    CLASS_COUNT = LARGEST_SHIFT - SMALLEST_SHIFT + 1,
    BLOCK_SHIFT = 22, // slots are cut from mappings of this size
    POOL_BYTES = 256 << 10,
    MIN_POOL = 4,
    MAX_POOL = 64,
    MARGIN = 64 << 10, // on each side of an object that has its own mapping, at most
    MAX_POISON = 4096,
    POISON = 0xdb,
};

struct header { // just before each object
    _Alignas(ALIGNMENT) size_t size;
    uint32_t offset; // of the object, from the start of its slot or mapping
    uint16_t shift;  // of its slot; 0 for a mapping
    uint16_t check;
};

struct slot { // while it is in the queue
    struct slot *next;
};

struct size_class {
    pthread_mutex_t lock;
    uint32_t random;
    char *fresh, *fresh_end;
    struct slot *oldest, *newest;
    size_t queued;
    char *pool[MAX_POOL];
};

static struct size_class classes[CLASS_COUNT]; // glibc's mutex is unlocked when it is zero

static uint32_t draw(struct size_class *class) {
    if (!class->random) {
        uint32_t seeds[4]; // the kernel's, which differ in each variant
        memcpy(seeds, (void *)getauxval(AT_RANDOM), sizeof seeds); // NOLINT(*-int-to-ptr)
        class->random = (seeds[0] ^ seeds[1] ^ seeds[2] ^ seeds[3] ^ (uintptr_t)class) | 1;
    }
    class->random ^= class->random << 13; // xorshift
    class->random ^= class->random >> 17;
    class->random ^= class->random << 5;
    return class->random;
}

static size_t below(uint32_t random, size_t limit) {
    return (size_t)(((uint64_t)random * limit) >> 32);
}

static size_t pool_size(unsigned shift) {
    size_t size = (size_t)POOL_BYTES >> shift;
    size = size < MIN_POOL ? MIN_POOL : size;
    return size > MAX_POOL ? MAX_POOL : size;
}

static char *map(size_t size) {
    void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return memory == MAP_FAILED ? NULL : memory;
}

// The queue keeps as many slots as the pool has.
static char *spare_slot(struct size_class *class, unsigned shift) {
    if (class->queued > pool_size(shift)) {
        struct slot *slot = class->oldest;
        class->oldest = slot->next;
        class->queued--;
        return (char *)slot;
    }
    if (class->fresh == class->fresh_end) {
        char *block = map((size_t)1 << BLOCK_SHIFT);
        if (!block)
            return NULL;
        class->fresh = block;
        class->fresh_end = block + ((size_t)1 << BLOCK_SHIFT);
    }
    char *slot = class->fresh;
    class->fresh += (size_t)1 << shift;
    return slot;
}

static char *take_slot(unsigned shift, uint32_t *random) {
    struct size_class *class = &classes[shift - SMALLEST_SHIFT];
    char *slot = NULL;
    pthread_mutex_lock(&class->lock);
    // A place in the pool is empty until it is first drawn.
    for (char *spare; !slot && (spare = spare_slot(class, shift)) != NULL;) {
        char **place = &class->pool[below(draw(class), pool_size(shift))];
        slot = *place;
        *place = spare;
    }
    *random = draw(class);
    pthread_mutex_unlock(&class->lock);
    return slot;
}

static void return_slot(struct slot *slot, unsigned shift) {
    struct size_class *class = &classes[shift - SMALLEST_SHIFT];
    pthread_mutex_lock(&class->lock);
    *(class->queued++ ? &class->newest->next : &class->oldest) = slot;
    class->newest = slot;
    pthread_mutex_unlock(&class->lock);
}

static char *take_mapping(size_t size, uint32_t *random) {
    pthread_mutex_lock(&classes->lock);
    *random = draw(classes);
    pthread_mutex_unlock(&classes->lock);
    return map(size);
}

static size_t mapping_size(const struct header *header) {
    return header->offset + header->size + MARGIN;
}

// Never 0, which marks an object as freed.
static uint16_t check_of(const struct header *header) {
    uint32_t bits = (uint32_t)((uintptr_t)header ^ header->size) ^ header->offset ^ header->shift;
    return (uint16_t)((bits * 0x9e3779b1U) >> 16 | 1);
}

// After a double free or an overflow, the follower ends, and that is a divergence.
static struct header *header_of(void *object) {
    struct header *header = (struct header *)object - 1;
    if (header->check != check_of(header))
        __builtin_trap();
    return header;
}

// What glibc would make usable, since a program that asks may act on the answer.
static size_t usable_size(size_t size) {
    size_t chunk = (size + sizeof(size_t) + ALIGNMENT - 1) & -(size_t)ALIGNMENT;
    return (chunk < 4 * sizeof(size_t) ? 4 * sizeof(size_t) : chunk) - sizeof(size_t);
}

static bool is_too_large(size_t size, size_t alignment) {
    bool is_refused =
        alignment > INT32_MAX || size > PTRDIFF_MAX - alignment - (3 * (size_t)MARGIN);
    if (is_refused)
        errno = ENOMEM;
    return is_refused;
}

// 0 if no slot is large enough.
static unsigned shift_for(size_t size, size_t alignment) {
    for (unsigned shift = SMALLEST_SHIFT; shift <= LARGEST_SHIFT; shift++)
        if (size + alignment + sizeof(struct header) <= (size_t)1 << (shift - 1))
            return shift;
    return 0;
}

static void *allocate(size_t size, size_t alignment) {
    if (is_too_large(size, alignment))
        return NULL;
    struct header made = {.size = usable_size(size)};
    made.shift = (uint16_t)shift_for(made.size, alignment);
    size_t needed = made.size + alignment + sizeof made;
    size_t slack = made.shift ? ((size_t)1 << made.shift) - (2 * needed) + ALIGNMENT : MARGIN;
    size_t mapped = needed + (2 * (size_t)MARGIN);
    uint32_t random = 0;
    char *start = made.shift ? take_slot(made.shift, &random) : take_mapping(mapped, &random);
    if (!start)
        return NULL;
    char *object = start + sizeof made + below(random, slack);
    object += -(uintptr_t)object & (alignment - 1);
    made.offset = (uint32_t)(object - start);
    if (!made.shift) // so that the header tells its size
        (void)mremap(start, mapped, mapping_size(&made), 0);
    struct header *header = (struct header *)object - 1;
    *header = made;
    header->check = check_of(header);
    return object;
}

static void release(void *object) {
    struct header *header = header_of(object);
    char *start = (char *)object - header->offset;
    header->check = 0;
    if (header->shift) {
        memset(object, POISON, header->size < MAX_POISON ? header->size : MAX_POISON);
        return_slot((struct slot *)start, header->shift);
    } else {
        int error = errno;
        munmap(start, mapping_size(header));
        errno = error;
    }
}

static void *remap(void *object, size_t size) {
    struct header old = *header_of(object), new = old;
    new.size = size;
    char *start =
        mremap((char *)object - old.offset, mapping_size(&old), mapping_size(&new), MREMAP_MAYMOVE);
    if (start == MAP_FAILED)
        return NULL;
    struct header *header = (struct header *)(start + new.offset) - 1;
    header->size = size;
    header->check = check_of(header);
    return header + 1;
}

void *malloc(size_t size) {
    return allocate(size, ALIGNMENT);
}

void free(void *object) {
    if (object)
        release(object);
}

void *calloc(size_t count, size_t size) {
    size_t total = 0;
    void *object =
        allocate(__builtin_mul_overflow(count, size, &total) ? SIZE_MAX : total, ALIGNMENT);
    if (object && header_of(object)->shift)
        memset(object, 0, header_of(object)->size);
    return object;
}

void *realloc(void *object, size_t size) {
    if (!object)
        return allocate(size, ALIGNMENT);
    if (size == 0) {
        release(object);
        return NULL;
    }
    if (is_too_large(size, ALIGNMENT))
        return NULL;
    struct header *header = header_of(object);
    size_t usable = usable_size(size);
    unsigned shift = shift_for(usable, ALIGNMENT);
    if (!shift && !header->shift)
        return remap(object, usable);
    // In place if a gap of its size still follows it, or growing by steps would take square time.
    if (shift == header->shift && header->offset + (2 * usable) <= (size_t)1 << shift) {
        header->size = usable;
        header->check = check_of(header);
        return object;
    }
    void *moved = allocate(size, ALIGNMENT);
    if (moved) {
        memcpy(moved, object, header->size < usable ? header->size : usable);
        release(object);
    }
    return moved;
}

void *memalign(size_t alignment, size_t size) {
    size_t power = ALIGNMENT;
    while (power < alignment && power <= INT32_MAX)
        power *= 2;
    return allocate(size, power);
}

void *aligned_alloc(size_t alignment, size_t size) {
    return memalign(alignment, size);
}

int posix_memalign(void **result, size_t alignment, size_t size) {
    if (alignment < sizeof(void *) || (alignment & (alignment - 1)))
        return EINVAL;
    void *object = memalign(alignment, size);
    if (object)
        *result = object;
    return object ? 0 : ENOMEM;
}

void *valloc(size_t size) {
    return allocate(size, getauxval(AT_PAGESZ));
}

void *pvalloc(size_t size) {
    size_t page = getauxval(AT_PAGESZ);
    return is_too_large(size, page) ? NULL : allocate((size + page - 1) & -page, page);
}

size_t malloc_usable_size(void *object) {
    return object ? header_of(object)->size : 0;
}

static void lock_all(void) {
    for (size_t i = 0; i < CLASS_COUNT; i++)
        pthread_mutex_lock(&classes[i].lock);
}

static void unlock_all(void) {
    for (size_t i = 0; i < CLASS_COUNT; i++)
        pthread_mutex_unlock(&classes[i].lock);
}

// What pthread_atfork calls, which is itself in no shared library.
int register_at_fork(void (*before)(void), void (*in_parent)(void), void (*in_child)(void),
                     void *library) __asm__("__register_atfork");

// It runs before other libraries' constructors, so their handlers for fork may allocate.
__attribute__((constructor)) static void start(void) {
    register_at_fork(lock_all, unlock_all, unlock_all, NULL);
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)
