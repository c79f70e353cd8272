// Prints what each of five calls takes, in picoseconds. The argument is a file to read.
#include <fcntl.h>
#include <limits.h>
#include <sched.h>
#include <unistd.h>

#include "timing.h"

static char block[512];
static int source, sink;

static void read_block(void) {
    require(read(source, block, sizeof block) == sizeof block, "read");
}

static void rewind_source(void) {
    require(lseek(source, 0, SEEK_SET) == 0, "lseek");
}

static void write_block(void) {
    require(write(sink, block, sizeof block) == sizeof block, "write");
}

static void read_directory_name(void) {
    static char path[PATH_MAX];
    require(getcwd(path, sizeof path) != NULL, "getcwd");
}

static void yield(void) {
    require(sched_yield() == 0, "sched_yield");
}

static void read_clock(void) {
    now_ns();
}

int main(int count, char **arguments) {
    require(count == 2 && (source = open(arguments[1], O_RDONLY)) >= 0, "the file to read");
    require((sink = open("/dev/null", O_WRONLY)) >= 0, "/dev/null");
    report("read", read_block, rewind_source);
    report("write", write_block, NULL);
    report("getcwd", read_directory_name, NULL);
    report("clock", read_clock, NULL);
    report("sched_yield", yield, NULL);
    return 0;
}
