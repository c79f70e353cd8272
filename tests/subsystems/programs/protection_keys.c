#include <sys/mman.h>

#include "show.h"

enum {
    PAGE = 4096
};

int main(void) {
    static _Alignas(PAGE) char page[PAGE];
    int key = (int)SHOW(syscall(SYS_pkey_alloc, 0, 0));
    SHOW(syscall(SYS_pkey_mprotect, page, PAGE, PROT_READ, key));
    SHOW(syscall(SYS_pkey_free, key));
}
