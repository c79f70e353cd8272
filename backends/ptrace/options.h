// The monitor's command line:
//   run|trace --table FILE [OPTION]... PROGRAM... [-- ARG...]
#ifndef ISOCALL_OPTIONS_H
#define ISOCALL_OPTIONS_H

#include "isocall.h"

struct options {
    bool is_trace, is_json;
    const char *table, *report, *output;
    const char *roots[ISO_ABI_COUNT];
    uint64_t lag_ms;
    char **programs;
    unsigned program_count;
    char **arguments; // ends with NULL
};

// Exits on wrong usage.
struct options options_parse(int count, char **words);

#endif
