// The odd variant tries what no policy may let it do alone. The effect is the folder `marker`.
#include <sys/mman.h>
#include <sys/stat.h>

#include "scenario.h"

SCENARIO(nothing) {
}

SCENARIO(mark) {
    mkdir(ODD ? "marker" : "usual", 0700);
}

SCENARIO(execute) {
    execl("/proc/self/exe", "rules", ODD ? "mark" : "nothing", NULL);
}

SCENARIO(make_executable) {
    char *pages = mmap(NULL, 4096, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    CHECK(mprotect(pages, 4096, ODD ? PROT_READ | PROT_EXEC : PROT_READ) == 0);
    scenario_mark();
}
