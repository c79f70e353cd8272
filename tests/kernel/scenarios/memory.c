// A process's own mappings.
#include <linux/membarrier.h>
#include <linux/mempolicy.h>
#include <linux/mman.h>

#include "scenario.h"

#define ANONYMOUS(pages) NULL, (pages) * PAGE, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0

static long new_pages(int count) {
#ifdef __i386__
    return SET_UP(mmap2, ANONYMOUS(count));
#else
    return SET_UP(mmap, ANONYMOUS(count));
#endif
}

SCENARIO(mappings) {
    long pages = new_pages(3);
    CALL_64(mmap, ANONYMOUS(1));
    CALL_32(mmap2, ANONYMOUS(1));
    CALL_32(mmap, INS(long, 0, PAGE, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
    CALL(brk, 0);
    CALL(mprotect, pages, PAGE, PROT_READ | PROT_WRITE);
    CALL(madvise, pages, PAGE, MADV_WILLNEED);
    CALL(msync, pages, PAGE, MS_ASYNC);
    CALL(mincore, pages, 2 * PAGE + 1, poisoned(3));
    CALL(mremap, pages, 3 * PAGE, 2 * PAGE, 0);
    CALL(munmap, pages, PAGE);
    CALL(mseal, new_pages(1), PAGE, 0);
    CALL(remap_file_pages, shared_page(), PAGE, 0, 0, 0);
    CALL(membarrier, MEMBARRIER_CMD_QUERY, 0, 0);
}

SCENARIO(locked_memory) {
    long page = new_pages(1);
    CALL(mlock, page, PAGE);
    CALL(munlock, page, PAGE);
    CALL(mlock2, page, PAGE, MLOCK_ONFAULT);
    CALL(mlockall, MCL_FUTURE);
    CALL(munlockall);
}

SCENARIO(protection_keys) {
    int key = CALL(pkey_alloc, 0, 0);
    CALL(pkey_mprotect, new_pages(1), PAGE, PROT_READ, -1);
    CALL(pkey_free, key);
}

// The kernel takes the number of nodes plus one.
#define FIRST_NODE IN(uint64_t, 1), 65

SCENARIO(memory_nodes) {
    long page = new_pages(1);
    CALL(set_mempolicy, MPOL_PREFERRED, FIRST_NODE);
    CALL(get_mempolicy, OUT(int), poisoned(128), 1025, NULL, 0);
    CALL(get_mempolicy, NULL, poisoned(136), 1030, NULL, 0);
    CALL(mbind, page, PAGE, MPOL_BIND, FIRST_NODE, 0);
    CALL(set_mempolicy_home_node, page, PAGE, 0, 0);
    CALL(migrate_pages, 0, 65, IN(uint64_t, 1), IN(uint64_t, 1));
    CALL(move_pages, 0, 2, INS(long, page, page), INS(int, 0, 0), OUTS(int, 2), 0);
    CALL(move_pages, 0, 2, INS(long, page, page), NULL, OUTS(int, 2), 0);
}
