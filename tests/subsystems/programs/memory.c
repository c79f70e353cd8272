#include <linux/mempolicy.h>
#include <stdint.h>
#include <sys/mman.h>

#include "show.h"

enum {
    PAGE = 4096,
    MSEAL = 462,
    WRITABLE = PROT_READ | PROT_WRITE
};

static char *map(size_t pages, int sharing) {
    return (char *)(intptr_t)MUST(
        (intptr_t)mmap(NULL, pages * PAGE, WRITABLE, sharing | MAP_ANONYMOUS, -1, 0));
}

static void residence(void) {
    char *pages = map(3, MAP_PRIVATE);
    unsigned char resident[4] = {9, 9, 9, 9};
    pages[0] = 1;
    SHOW(mlock(pages + (2 * PAGE), PAGE));
    SHOW(mincore(pages, (2 * PAGE) + 1, resident));
    printf("%d %d %d %d\n", resident[0], resident[1], resident[2], resident[3]);
    SHOW(munlock(pages, 3 * PAGE));
    SHOW(mlock2(pages, PAGE, MLOCK_ONFAULT));
    SHOW(mlockall(0));
    SHOW(munlockall());
    SHOW(msync(pages, PAGE, MS_SYNC));
    SHOW(madvise(pages, PAGE, MADV_COLD));
    SHOW(madvise(pages, PAGE, MADV_POPULATE_WRITE));
    pages = mremap(pages, 3 * PAGE, 300 * PAGE, MREMAP_MAYMOVE);
    SHOW(pages[0]);
    SHOW(madvise(pages, PAGE, MADV_DONTNEED));
    SHOW(pages[0]);
    SHOW(syscall(MSEAL, pages, PAGE, 0));
    SHOW(munmap(pages, PAGE));
}

static void shared(void) {
    char *pages = map(2, MAP_SHARED);
    pages[PAGE] = 7;
    SHOW(remap_file_pages(pages, PAGE, 0, 1, 0));
    SHOW(pages[0]);
    SHOW(madvise(pages, PAGE, MADV_REMOVE));
    SHOW(pages[PAGE]);
}

static void executable(void) {
    char *page = map(1, MAP_PRIVATE);
#ifdef __i386__
    show("executable", syscall(SYS_pkey_mprotect, page, PAGE, PROT_READ | PROT_EXEC, -1));
#else
    show("executable", mprotect(page, PAGE, PROT_READ | PROT_EXEC));
#endif
}

static void nodes(void) {
    char *page = map(1, MAP_PRIVATE);
    *page = 1;
    // The bound is one more than the number of bits, so the junk after them is never read.
    struct {
        uint64_t bits[16], junk;
    } allowed = {.junk = sizeof(long) / 4};
    int mode = -1, place = -1, bound = (8 * sizeof allowed.bits) + 1;
    SHOW(syscall(SYS_get_mempolicy, NULL, &allowed, bound, NULL, MPOL_F_MEMS_ALLOWED));
    SHOW(syscall(SYS_set_mempolicy, MPOL_INTERLEAVE, &allowed, bound));
    SHOW(syscall(SYS_get_mempolicy, &mode, NULL, 0, NULL, 0));
    SHOW(mode);
    SHOW(syscall(SYS_mbind, page, PAGE, MPOL_BIND, &allowed, bound, MPOL_MF_MOVE));
    SHOW(syscall(SYS_migrate_pages, getpid(), bound, &allowed, &allowed));
    SHOW(syscall(SYS_move_pages, getpid(), 1, &page, NULL, &place, 0));
    SHOW(place >= 0);
}

int main(void) {
    residence();
    shared();
    executable();
    nodes();
}
