// What a program can find out about its addresses and its allocator.
#include <malloc.h>
#include <pthread.h>
#include <stdint.h>
#include <sys/mman.h>
#include <sys/wait.h>

#include "scenario.h"

enum {
    OBJECTS = 200,
    THREADS = 4,
};

static void *volatile kept; // so that the compiler keeps each allocation

static void *keep(void *object) {
    CHECK((kept = object) != NULL);
    return kept;
}

static void *map(void *address, size_t size, int flags) {
    return mmap(address, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | flags, -1, 0);
}

static void *rest(void *argument) {
    return keep(malloc(100)) ? argument : NULL;
}

static size_t use_stack(size_t pages) {
    volatile char page[4096];
    page[0] = 1;
    return pages ? use_stack(pages - 1) + page[0] : 0;
}

// Gets memory in every way, and then waits for the test to look.
SCENARIO(hold) {
    pthread_t thread;
    keep(malloc(100));
    keep(malloc(10 << 20));
    CHECK(sbrk(1 << 20) != (void *)-1);
    CHECK(map((void *)0x50000000, 4096, 0) != MAP_FAILED); // the same hint in every variant
    CHECK(mremap(map(NULL, 4096, 0), 4096, 8 << 20, MREMAP_MAYMOVE) != MAP_FAILED);
    CHECK(use_stack(1000) == 1000);
    CHECK(!pthread_create(&thread, NULL, rest, NULL) && !pthread_join(thread, NULL));
    say("ready\n");
    CHECK(getchar() == EOF);
}

SCENARIO(hold_after_exec) {
    if (fork() == 0)
        execl("/proc/self/exe", "child", "hold", NULL);
    int status = 0;
    CHECK(wait(&status) > 0 && status == 0);
}

SCENARIO(reuse) {
    void *first = keep(malloc(40));
    uintptr_t address = (uintptr_t)first;
    free(first);
    say((uintptr_t)keep(malloc(40)) == address ? "reused\n" : "not reused\n");
}

SCENARIO(neighbours) {
    uintptr_t first = (uintptr_t)keep(malloc(40)), second = (uintptr_t)keep(malloc(40));
    say((first < second ? second - first : first - second) < 80 ? "adjacent\n" : "apart\n");
}

static void *churn(void *seed) {
    struct {
        unsigned char *data;
        size_t size;
    } objects[OBJECTS] = {0};
    unsigned state = (unsigned)(uintptr_t)seed;
    for (int round = 0; round < 20 * OBJECTS; round++) {
        int i = rand_r(&state) % OBJECTS, way = rand_r(&state) % 3;
        size_t size = 1 + (rand_r(&state) % (round % 100 ? 3000 : 2 << 20));
        size_t alignment = (size_t)16 << (rand_r(&state) % 10);
        size_t kept_size = way ? 0 : objects[i].size;
        unsigned char *data = objects[i].data;
        for (size_t at = 0; at < objects[i].size; at += 7)
            CHECK(data[at] == i);
        if (way)
            free(data);
        data = way == 0   ? realloc(data, size)
               : way == 1 ? calloc(size, 1)
                          : memalign(alignment, size);
        CHECK(data && (uintptr_t)data % (way == 2 ? alignment : 16) == 0);
        for (size_t at = 0; at < size && (way == 1 || at < kept_size); at += 7)
            CHECK(data[at] == (way ? 0 : i));
        CHECK(malloc_usable_size(data) >= size);
        objects[i].data = memset(data, i, malloc_usable_size(data));
        objects[i].size = size;
    }
    return NULL;
}

// A check that fails in the follower alone is a divergence.
SCENARIO(contract) {
    volatile size_t huge = SIZE_MAX / 2 + 2;
    void *object = NULL;
    CHECK(!malloc(huge) && errno == ENOMEM && !calloc(huge, 2) && !realloc(keep(malloc(1)), huge));
    CHECK(posix_memalign(&object, 24, 1) == EINVAL && !posix_memalign(&object, 4096, 1));
    CHECK((uintptr_t)object % 4096 == 0 && (uintptr_t)keep(valloc(1)) % 4096 == 0);

    pthread_t threads[THREADS];
    for (uintptr_t i = 0; i < THREADS; i++)
        CHECK(!pthread_create(&threads[i], NULL, churn, (void *)i));
    if (fork() == 0) // while other threads may hold the allocator's locks
        _exit(churn(NULL) != NULL);
    int status = 0;
    CHECK(wait(&status) > 0 && status == 0);
    for (int i = 0; i < THREADS; i++)
        CHECK(!pthread_join(threads[i], NULL));
}
