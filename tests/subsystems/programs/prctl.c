#include <linux/capability.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>

#include "show.h"

#define UNREAD sizeof(long) // differs by ABI, in an argument that the kernel does not look at

static void names(void) {
    char name[20] = "a name that is long";
    name[15] = (char)UNREAD;
    SHOW(prctl(PR_SET_NAME, name, UNREAD, UNREAD, UNREAD));
    memset(name, '#', sizeof name - 1);
    SHOW(prctl(PR_GET_NAME, name, UNREAD));
    printf("%s|%s\n", name, name + 16);
}

static void set_and_read(int set, unsigned long value, int get) {
    int found = -1;
    SHOW(prctl(set, value, UNREAD));
    SHOW(prctl(get, &found, UNREAD));
    SHOW(found);
}

static void privileges(void) {
    SHOW(prctl(PR_SET_KEEPCAPS, 1L));
    SHOW(prctl(PR_GET_KEEPCAPS, UNREAD));
    SHOW(prctl(PR_GET_SECUREBITS));
    SHOW(prctl(PR_CAPBSET_DROP, (long)CAP_SYS_BOOT));
    SHOW(prctl(PR_CAPBSET_READ, (long)CAP_SYS_BOOT));
    SHOW(prctl(PR_CAPBSET_READ, 1000L));
    SHOW(prctl(PR_CAP_AMBIENT, (long)PR_CAP_AMBIENT_CLEAR_ALL, 0L, 0L, 0L));
    SHOW(prctl(PR_CAP_AMBIENT, (long)PR_CAP_AMBIENT_IS_SET, (long)CAP_KILL, 0L, 0L));
    SHOW(prctl(PR_SET_NO_NEW_PRIVS, 1L, 0L, 0L, 1L));
    SHOW(prctl(PR_SET_NO_NEW_PRIVS, 1L, 0L, 0L, 0L));
    SHOW(prctl(PR_GET_NO_NEW_PRIVS, 0L, 0L, 0L, 0L));
    SHOW(prctl(PR_SET_DUMPABLE, 1L));
    SHOW(prctl(PR_GET_DUMPABLE));
}

static void memory(void) {
    SHOW(prctl(PR_SET_THP_DISABLE, 1L, 0L, 0L, 0L));
    SHOW(prctl(PR_GET_THP_DISABLE, 0L, 0L, 0L, 0L));
    SHOW(prctl(PR_MCE_KILL, (long)PR_MCE_KILL_SET, (long)PR_MCE_KILL_EARLY, 0L, 0L));
    SHOW(prctl(PR_MCE_KILL_GET, 0L, 0L, 0L, 0L));
    void *page = mmap(NULL, 4096, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    SHOW(prctl(PR_SET_VMA, (long)PR_SET_VMA_ANON_NAME, page, 4096L, "named"));
}

int main(void) {
    names();
    set_and_read(PR_SET_PDEATHSIG, SIGUSR2, PR_GET_PDEATHSIG);
    set_and_read(PR_SET_CHILD_SUBREAPER, 1, PR_GET_CHILD_SUBREAPER);
    set_and_read(PR_SET_TSC, PR_TSC_ENABLE, PR_GET_TSC);
    privileges();
    memory();
    SHOW(prctl(PR_SET_TIMERSLACK, 123456L));
    SHOW(prctl(PR_GET_TIMERSLACK));
    SHOW(prctl(PR_GET_TIMING));
    SHOW(prctl(PR_GET_SPECULATION_CTRL, (long)PR_SPEC_STORE_BYPASS, 0L, 0L, 0L) >= 0);
}
