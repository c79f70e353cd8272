// The monitor's command line:
//   run|serve|trace [OPTION]... PROGRAM... [-- ARG...]
#ifndef ISOCALL_OPTIONS_H
#define ISOCALL_OPTIONS_H

#include "isocall.h"

enum {
    MAX_STATIC_FOLDERS = 64,
    MAX_ALLOWED_PROGRAMS = 16,
};

enum command {
    COMMAND_RUN,
    COMMAND_SERVE,
    COMMAND_TRACE,
};

enum backend {
    BACKEND_PTRACE,
    BACKEND_INPROCESS,
    BACKEND_KERNEL,
};

struct options {
    enum command command;
    enum backend backend;
    bool is_json;
    const char *table, *report, *output, *key, *listen;
    const char *roots[ISO_ABI_COUNT], *agents[ISO_ABI_COUNT];
    const char *static_folders[MAX_STATIC_FOLDERS];
    unsigned static_count;
    const char *allowed_programs[MAX_ALLOWED_PROGRAMS];
    unsigned allowed_count;
    uint64_t lag_ms;
    uint64_t timeout_ms; // 0 if none was given
    bool diversifies, only_stops, restarts;
    unsigned restart_limit; // 0 for none
    uint64_t restart_delay_ms;
    char **programs;
    unsigned program_count;
    char **arguments; // ends with NULL
};

// Exits on wrong usage. Sets the format of messages as soon as it comes to that option.
struct options options_parse(int count, char **words);
// How long the monitor of another machine may be silent.
uint64_t options_timeout(const struct options *options);

#endif
