// The ptrace monitor.
//
// 1. Read the options and the policy table (options.c).
// 2. Find each variant's ABI, root and loader (program.c), and copy the static files (snapshot.c).
// 3. Start each in a fiber of its own (run.c, launch.c).
// 4. Hand every call that the seccomp filter stops to the engine (events.c, serve.c,
// backends/core/).
// 5. Report how the run ended (report.c), and perhaps start again (restart.c).
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "messages.h"
#include "report.h"
#include "restart.h"
#include "snapshot.h"
#include "trace.h"

static void load_policy(struct iso_policy *policy, const char *path) {
    struct stat status;
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0 || fstat(file, &status) != 0)
        fail(EXIT_CANNOT_START, "cannot open the policy table %s: %s", path, strerror(errno));
    // A copy, so that no later write to the file can change the run's policy.
    size_t size = (size_t)status.st_size;
    void *table = mmap(NULL, size + 1, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (table == MAP_FAILED || read(file, table, size) < 0)
        fail(EXIT_CANNOT_START, "cannot read the policy table %s: %s", path, strerror(errno));
    close(file);
    const char *problem = iso_policy_load(policy, table, size);
    if (problem)
        fail(EXIT_CANNOT_START, "cannot use the policy table %s: %s", path, problem);
}

// So that no file of the monitor's takes the number of a standard stream that is closed.
static void occupy_standard_numbers(void) {
    int file;
    do
        file = open("/dev/null", O_RDWR | O_CLOEXEC);
    while (file >= 0 && file <= STDERR_FILENO);
    if (file >= 0)
        close(file);
}

// They are the leader's now: a pipe must reach its end when the program closes it.
static void close_inherited_descriptors(void) {
    DIR *folder = opendir("/proc/self/fd");
    if (!folder)
        fail(EXIT_CANNOT_START, "cannot read /proc/self/fd: %s", strerror(errno));
    for (const struct dirent *entry; (entry = readdir(folder)) != NULL;) {
        int file = (int)strtol(entry->d_name, NULL, 10);
        if (entry->d_name[0] != '.' && file != STDERR_FILENO && fcntl(file, F_GETFD) == 0)
            close(file);
    }
    closedir(folder);
}

static FILE *create(const char *path) {
    FILE *file = path ? fopen(path, "we") : NULL;
    if (path && !file)
        fail(EXIT_CANNOT_START, "cannot write %s: %s", path, strerror(errno));
    return file;
}

static void flush(FILE *file, const char *path) {
    if (file && (fflush(file) | ferror(file)) != 0)
        say("cannot write %s: %s", path, strerror(errno));
}

struct outputs {
    FILE *report, *trace;
};

// Only after the first launch, so that a run that cannot start leaves no file.
static struct outputs open_outputs(const struct options *options) {
    struct outputs outputs = {create(options->report), create(options->output)};
    if (options->is_trace)
        trace_start(outputs.trace ? outputs.trace : stderr, options->is_json);
    return outputs;
}

static void close_outputs(struct outputs outputs) {
    if (outputs.report)
        fclose(outputs.report);
    if (outputs.trace)
        fclose(outputs.trace);
}

// The monitor is closed to other processes, except while it forks variants, which it must trace.
static void launch_variants(struct run *run) {
    prctl(PR_SET_DUMPABLE, 1);
    run_launch(run);
    prctl(PR_SET_DUMPABLE, 0);
}

int main(int count, char **words) {
    occupy_standard_numbers();
    struct options options = options_parse(count, words);
    struct iso_policy policy;
    load_policy(&policy, options.table);
    struct run run;
    run_create(&run, &options, &policy);
    struct timespec start = run.start;
    snapshot_take(&options);
    launch_variants(&run);
    struct outputs outputs = open_outputs(&options);
    if (!options.restarts)
        close_inherited_descriptors();

    for (struct restarts restarts = {0};;) {
        uint64_t began_ms = fiber_now_ms();
        run_to_end(&run);
        int status = report_outcome(&run, restarts.total, outputs.report);
        flush(outputs.report, options.report);
        flush(outputs.trace, options.output);
        bool goes_on = restart_is_due(&restarts, &run, fiber_now_ms() - began_ms);
        run_destroy(&run);
        if (!goes_on) {
            close_outputs(outputs);
            return status;
        }
        run_create(&run, &options, &policy);
        run.start = start; // what an earlier attempt has written must not become a library
        launch_variants(&run);
    }
}
