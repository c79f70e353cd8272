#include "options.h"

#include <getopt.h>
#include <stdlib.h>
#include <string.h>

#include "engine.h"
#include "messages.h"

enum {
    DEFAULT_LAG_MS = 60 * 1000,
};

static const double max_seconds = 1e9;

static const struct option known[] = {
    {"table", required_argument, NULL, 't'},
    {"report", required_argument, NULL, 'r'},
    {"root", required_argument, NULL, 'R'},
    {"lag", required_argument, NULL, 'l'},
    {"format", required_argument, NULL, 'f'},
    {"output", required_argument, NULL, 'o'},
    {0},
};

static void parse_root(struct options *options, const char *text) {
    size_t length = strcspn(text, "=");
    if (!text[length] || !text[length + 1])
        fail(EXIT_CANNOT_START, "--root takes ABI=DIR, not '%s'", text);
    for (size_t i = 0; i < ISO_ABI_COUNT; i++) {
        if (strlen(iso_abis[i]->name) == length && !strncmp(iso_abis[i]->name, text, length)) {
            options->roots[i] = text + length + 1;
            return;
        }
    }
    fail(EXIT_CANNOT_START, "--root: there is no ABI '%.*s'", (int)length, text);
}

static uint64_t parse_lag(const char *text) {
    char *end = NULL;
    double seconds = strtod(text, &end);
    if (end == text || *end || !(seconds >= 0 && seconds <= max_seconds))
        fail(EXIT_CANNOT_START, "--lag takes a number of seconds, not '%s'", text);
    uint64_t milliseconds = (uint64_t)(seconds * 1000);
    return milliseconds == 0 && seconds > 0 ? 1 : milliseconds;
}

static void parse_option(struct options *options, int option) {
    switch (option) {
    case 't':
        options->table = optarg;
        break;
    case 'r':
        options->report = optarg;
        break;
    case 'R':
        parse_root(options, optarg);
        break;
    case 'l':
        options->lag_ms = parse_lag(optarg);
        break;
    case 'f':
        options->is_json = !strcmp(optarg, "json");
        if (!options->is_json && strcmp(optarg, "text") != 0)
            fail(EXIT_CANNOT_START, "--format takes text or json, not '%s'", optarg);
        break;
    case 'o':
        options->output = optarg;
        break;
    default:
        exit(EXIT_CANNOT_START); // getopt has said why
    }
}

struct options options_parse(int count, char **words) {
    if (count < 2 || (strcmp(words[1], "run") != 0 && strcmp(words[1], "trace") != 0))
        fail(EXIT_CANNOT_START, "usage: run|trace --table FILE [OPTION]... PROGRAM... [-- ARG...]");
    struct options options = {.is_trace = !strcmp(words[1], "trace"), .lag_ms = DEFAULT_LAG_MS};
    int own = 2;
    while (own < count && strcmp(words[own], "--") != 0)
        own++;
    options.arguments = words + own + (own < count);

    optind = 2;
    for (int option; (option = getopt_long(own, words, "", known, NULL)) != -1;)
        parse_option(&options, option);
    options.programs = words + optind;
    options.program_count = (unsigned)(own - optind);

    if (!options.table)
        fail(EXIT_CANNOT_START, "--table must name a policy table");
    if (options.is_trace && options.program_count != 1)
        fail(EXIT_CANNOT_START, "trace takes one program; put its arguments after '--'");
    if (!options.is_trace && options.program_count < 2)
        fail(EXIT_CANNOT_START, "run needs at least two variants");
    if (options.program_count > ISO_MAX_VARIANTS)
        fail(EXIT_CANNOT_START, "run takes at most %d variants; put arguments after '--'",
             ISO_MAX_VARIANTS);
    return options;
}
