// The monitor.
//
// 1. Read the options and the policy table (options.c, policy_file.c).
// 2. Find each variant's ABI, root and loader (program.c), and copy the static files (snapshot.c).
// 3. Have a backend launch the local variants (runner.h), and recruit the others (recruit.c).
// 4. Let them run, report the outcome (report.c), and perhaps start again (restart.c).
//
// `serve` does the same for each leader that comes (follower.c).
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "fiber.h"
#include "follower.h"
#include "messages.h"
#include "partner.h"
#include "recruit.h"
#include "report.h"
#include "restart.h"
#include "snapshot.h"
#include "trace.h"
#include "zones.h"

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
    if (options->command == COMMAND_TRACE)
        trace_start(outputs.trace ? outputs.trace : stderr, options->is_json);
    return outputs;
}

static void close_outputs(struct outputs outputs) {
    if (outputs.report)
        fclose(outputs.report);
    if (outputs.trace)
        fclose(outputs.trace);
}

static void seat_variants(struct lineup *lineup) {
    lineup->count = lineup->options->program_count;
    for (unsigned i = 0; i < lineup->count; i++) {
        const char *variant = lineup->options->programs[i];
        if (!url_is_one(variant))
            lineup_seat(lineup, i, variant);
        else if (i == ISO_LEADER)
            fail(EXIT_CANNOT_START, "%s: the first variant must be a program on this machine",
                 variant);
    }
}

static int lead(struct lineup *lineup, const struct runner *runner) {
    static struct outcome outcome;
    const struct options *options = lineup->options;
    seat_variants(lineup);
    recruit_prepare(lineup);
    if (options->diversifies)
        zones_tell_caveats(lineup);
    snapshot_take(options);
    void *run = runner->launch(lineup);
    recruit_followers(lineup);
    struct outputs outputs = open_outputs(options);
    if (!options->restarts)
        close_inherited_descriptors();

    for (struct restarts restarts = {0};;) {
        uint64_t began_ms = fiber_now_ms();
        runner->finish(run, &outcome);
        partners_close(lineup, &outcome);
        int status = report_outcome(lineup, &outcome, restarts.total, outputs.report);
        flush(outputs.report, options->report);
        flush(outputs.trace, options->output);
        if (!restart_is_due(&restarts, options, &outcome, fiber_now_ms() - began_ms)) {
            close_outputs(outputs);
            return status;
        }
        // The start stays as it is: what an earlier attempt has written must not become a library.
        memset(&outcome, 0, sizeof outcome);
        seat_variants(lineup);
        run = runner->launch(lineup);
        recruit_followers(lineup);
    }
}

int main(int count, char **words) {
    static const struct runner *const runners[] = {
        [BACKEND_PTRACE] = &ptrace_runner,
        [BACKEND_INPROCESS] = &inprocess_runner,
        [BACKEND_KERNEL] = &kernel_runner,
    };
    static struct options options;
    static struct policy_file policy;
    static struct lineup lineup;
    occupy_standard_numbers();
    options = options_parse(count, words);
    policy_file_load(&policy, options.table);
    lineup_create(&lineup, &options, &policy);
    const struct runner *runner = runners[options.backend];
    if (runner->check)
        runner->check(&lineup);
    return (options.command == COMMAND_SERVE ? follower_serve : lead)(&lineup, runner);
}
