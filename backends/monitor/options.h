// The monitor's command line:
//   run|trace --table FILE [OPTION]... PROGRAM... [-- ARG...]
#ifndef ISOCALL_OPTIONS_H
#define ISOCALL_OPTIONS_H

#include "isocall.h"

enum {
    MAX_STATIC_FOLDERS = 64,
};

enum command {
    COMMAND_RUN,
    COMMAND_TRACE,
};

struct options {
    enum command command;
    bool is_json;
    const char *table, *report, *output;
    const char *roots[ISO_ABI_COUNT];
    const char *static_folders[MAX_STATIC_FOLDERS];
    unsigned static_count;
    uint64_t lag_ms;
    uint64_t timeout_ms; // for the monitors of remote followers
    bool restarts;
    unsigned restart_limit; // 0 for none
    uint64_t restart_delay_ms;
    char **programs;
    unsigned program_count;
    char **arguments; // ends with NULL
};

// Exits on wrong usage. Sets the format of messages as soon as it comes to that option.
struct options options_parse(int count, char **words);

#endif
