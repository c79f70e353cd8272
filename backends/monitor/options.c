#include "options.h"

#include <getopt.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "engine.h"
#include "messages.h"

enum {
    DEFAULT_LAG_MS = 60 * 1000,
    DEFAULT_TIMEOUT_MS = 5 * 1000,
    DEFAULT_RESTART_DELAY_MS = 1000,
    DEFAULT_RESTART_LIMIT = 10,
};

static const double max_seconds = 1e9;

static const struct option known[] = {
    {"table", required_argument, NULL, 't'},
    {"policy", required_argument, NULL, 't'},
    {"backend", required_argument, NULL, 'b'},
    {"report", required_argument, NULL, 'r'},
    {"root", required_argument, NULL, 'R'},
    {"agent", required_argument, NULL, 'A'},
    {"lag", required_argument, NULL, 'l'},
    {"format", required_argument, NULL, 'f'},
    {"output", required_argument, NULL, 'o'},
    {"static", required_argument, NULL, 's'},
    {"timeout", required_argument, NULL, 'T'},
    {"diversify", no_argument, NULL, 'D'},
    {"restart", no_argument, NULL, 'a'},
    {"restart-limit", required_argument, NULL, 'n'},
    {"restart-delay", required_argument, NULL, 'd'},
    {"log-format", required_argument, NULL, 'L'},
    {"key", required_argument, NULL, 'k'},
    {"listen", required_argument, NULL, 'u'},
    {"allow-exec", required_argument, NULL, 'i'},
    {0},
};

static void parse_by_abi(const char *flag, const char *form, const char *text, const char **paths) {
    size_t length = strcspn(text, "=");
    if (!text[length] || !text[length + 1])
        fail(EXIT_CANNOT_START, "%s takes ABI=%s, not '%s'", flag, form, text);
    for (size_t i = 0; i < ISO_ABI_COUNT; i++) {
        if (strlen(iso_abis[i]->name) == length && !strncmp(iso_abis[i]->name, text, length)) {
            paths[i] = text + length + 1;
            return;
        }
    }
    fail(EXIT_CANNOT_START, "%s: there is no ABI '%.*s'", flag, (int)length, text);
}

static uint64_t parse_seconds(const char *flag, const char *text) {
    char *end = NULL;
    double seconds = strtod(text, &end);
    if (end == text || *end || !(seconds >= 0 && seconds <= max_seconds))
        fail(EXIT_CANNOT_START, "%s takes a number of seconds, not '%s'", flag, text);
    uint64_t milliseconds = (uint64_t)(seconds * 1000);
    return milliseconds == 0 && seconds > 0 ? 1 : milliseconds;
}

static uint64_t parse_some_seconds(const char *flag, const char *text) {
    uint64_t milliseconds = parse_seconds(flag, text);
    if (milliseconds == 0)
        fail(EXIT_CANNOT_START, "%s takes more than 0 seconds", flag);
    return milliseconds;
}

static unsigned parse_count(const char *flag, const char *text) {
    char *end = NULL;
    long long count = strtoll(text, &end, 10);
    if (end == text || *end || count < 0 || count > INT_MAX)
        fail(EXIT_CANNOT_START, "%s takes a whole number from 0, not '%s'", flag, text);
    return (unsigned)count;
}

static bool is_json(const char *flag, const char *text) {
    if (strcmp(text, "json") != 0 && strcmp(text, "text") != 0)
        fail(EXIT_CANNOT_START, "%s takes text or json, not '%s'", flag, text);
    return !strcmp(text, "json");
}

static enum backend find_backend(const char *text) {
    static const char *const names[] = {[BACKEND_PTRACE] = "ptrace",
                                        [BACKEND_INPROCESS] = "inprocess",
                                        [BACKEND_KERNEL] = "kernel"};
    for (size_t i = 0; i < ISO_COUNT(names); i++)
        if (!strcmp(text, names[i]))
            return (enum backend)i;
    fail(EXIT_CANNOT_START, "--backend takes ptrace, inprocess or kernel, not '%s'", text);
}

static void parse_option(struct options *options, int option, const char *word) {
    switch (option) {
    case 't':
        options->table = optarg;
        break;
    case 'b':
        options->backend = find_backend(optarg);
        break;
    case 'r':
        options->report = optarg;
        break;
    case 'R':
        parse_by_abi("--root", "DIR", optarg, options->roots);
        break;
    case 'A':
        parse_by_abi("--agent", "FILE", optarg, options->agents);
        break;
    case 'l':
        options->lag_ms = parse_seconds("--lag", optarg);
        break;
    case 'f':
        options->is_json = is_json("--format", optarg);
        break;
    case 'o':
        options->output = optarg;
        break;
    case 's':
        if (options->static_count == MAX_STATIC_FOLDERS)
            fail(EXIT_CANNOT_START, "--static takes at most %d folders", MAX_STATIC_FOLDERS);
        options->static_folders[options->static_count++] = optarg;
        break;
    case 'k':
        options->key = optarg;
        break;
    case 'u':
        options->listen = optarg;
        break;
    case 'i':
        if (options->allowed_count == MAX_ALLOWED_PROGRAMS)
            fail(EXIT_CANNOT_START, "--allow-exec takes at most %d programs", MAX_ALLOWED_PROGRAMS);
        options->allowed_programs[options->allowed_count++] = optarg;
        break;
    case 'T':
        options->timeout_ms = parse_some_seconds("--timeout", optarg);
        break;
    case 'D':
        options->diversifies = true;
        break;
    case 'a':
        options->restarts = true;
        break;
    case 'n':
        options->restart_limit = parse_count("--restart-limit", optarg);
        break;
    case 'd':
        options->restart_delay_ms = parse_some_seconds("--restart-delay", optarg);
        break;
    case 'L':
        messages_are_json = is_json("--log-format", optarg);
        break;
    default:
        fail(EXIT_CANNOT_START, "the option '%s' is unknown, or lacks its value", word);
    }
}

static enum command find_command(const char *word) {
    static const char *const names[] = {
        [COMMAND_RUN] = "run", [COMMAND_SERVE] = "serve", [COMMAND_TRACE] = "trace"};
    for (size_t i = 0; i < ISO_COUNT(names); i++)
        if (!strcmp(word, names[i]))
            return (enum command)i;
    fail(EXIT_CANNOT_START, "usage: isocall run|serve|trace [OPTION]... PROGRAM... [-- ARG...]");
}

struct options options_parse(int count, char **words) {
    struct options options = {
        .command = find_command(count > 1 ? words[1] : ""),
        .table = "default",
        .lag_ms = DEFAULT_LAG_MS,
        .restart_limit = DEFAULT_RESTART_LIMIT,
        .restart_delay_ms = DEFAULT_RESTART_DELAY_MS,
    };
    int own = 2;
    while (own < count && strcmp(words[own], "--") != 0)
        own++;
    options.arguments = words + own + (own < count);

    optind = 2;
    opterr = 0;
    for (int option; (option = getopt_long(own, words, "", known, NULL)) != -1;)
        parse_option(&options, option, words[optind - 1]);
    options.programs = words + optind;
    options.program_count = (unsigned)(own - optind);

    if (options.command == COMMAND_TRACE && options.program_count != 1)
        fail(EXIT_CANNOT_START, "trace takes one program; put its arguments after '--'");
    if (options.command == COMMAND_RUN && options.program_count < 2)
        fail(EXIT_CANNOT_START, "run needs at least two variants");
    if (options.command == COMMAND_SERVE && (options.program_count != 1 || options.arguments[0]))
        fail(EXIT_CANNOT_START, "serve takes one program; its arguments come from the leader");
    if (options.command == COMMAND_SERVE && !(options.listen && options.key))
        fail(EXIT_CANNOT_START, "serve needs --listen URL and --key FILE");
    if (options.command != COMMAND_SERVE && (options.listen || options.allowed_count))
        fail(EXIT_CANNOT_START, "--listen and --allow-exec go only with serve");
    if (options.command != COMMAND_RUN && options.diversifies)
        fail(EXIT_CANNOT_START, "--diversify goes only with run");
    if (options.backend != BACKEND_PTRACE && options.diversifies)
        fail(EXIT_CANNOT_START, "--diversify works only with --backend ptrace");
    if (options.program_count > ISO_MAX_VARIANTS)
        fail(EXIT_CANNOT_START, "run takes at most %d variants; put arguments after '--'",
             ISO_MAX_VARIANTS);
    return options;
}

uint64_t options_timeout(const struct options *options) {
    return options->timeout_ms ? options->timeout_ms : DEFAULT_TIMEOUT_MS;
}
