#include "options.h"

#include <getopt.h>
#include <limits.h>
#include <stdio.h>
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

#define USAGE "usage: isocall run|serve|trace [OPTION]... PROGRAM... [-- ARG...]"

static const char *const commands[] = {
    [COMMAND_RUN] = "run", [COMMAND_SERVE] = "serve", [COMMAND_TRACE] = "trace"};

enum { // sets of commands
    RUN = 1 << COMMAND_RUN,
    SERVE = 1 << COMMAND_SERVE,
    TRACE = 1 << COMMAND_TRACE,
    ANY = RUN | SERVE | TRACE,
};

enum flag {
    FLAG_POLICY = UCHAR_MAX + 1, // getopt keeps the numbers below for letters
    FLAG_ROOT,
    FLAG_BACKEND,
    FLAG_LOG_FORMAT,
    FLAG_STATIC,
    FLAG_REPORT,
    FLAG_LAG,
    FLAG_KEY,
    FLAG_TIMEOUT,
    FLAG_DIVERSIFY,
    FLAG_ONLY_STOPS,
    FLAG_RESTART,
    FLAG_RESTART_LIMIT,
    FLAG_RESTART_DELAY,
    FLAG_LISTEN,
    FLAG_ALLOW_EXEC,
    FLAG_FORMAT,
    FLAG_OUTPUT,
    FLAG_HELP,
    FLAG_AGENT,
};

static const struct known_option {
    const char *name, *value; // the second is empty if it takes none
    enum flag flag;
    unsigned commands;
    bool is_internal; // only the Python command passes it
} known[] = {
    {"policy", "P", FLAG_POLICY, .commands = ANY},
    {"root", "ABI=DIR", FLAG_ROOT, .commands = ANY},
    {"backend", "ptrace|kernel", FLAG_BACKEND, .commands = ANY},
    {"log-format", "text|json", FLAG_LOG_FORMAT, .commands = ANY},
    {"static", "DIR", FLAG_STATIC, .commands = ANY},
    {"report", "FILE", FLAG_REPORT, .commands = RUN | TRACE},
    {"lag", "S", FLAG_LAG, .commands = RUN | TRACE},
    {"key", "FILE", FLAG_KEY, .commands = RUN | SERVE},
    {"timeout", "S", FLAG_TIMEOUT, .commands = RUN | SERVE},
    {"diversify", "", FLAG_DIVERSIFY, .commands = RUN},
    {"only-stops", "", FLAG_ONLY_STOPS, .commands = RUN},
    {"restart", "", FLAG_RESTART, .commands = RUN},
    {"restart-limit", "N", FLAG_RESTART_LIMIT, .commands = RUN},
    {"restart-delay", "S", FLAG_RESTART_DELAY, .commands = RUN},
    {"listen", "URL", FLAG_LISTEN, .commands = SERVE},
    {"allow-exec", "PATH", FLAG_ALLOW_EXEC, .commands = SERVE},
    {"format", "text|json", FLAG_FORMAT, .commands = TRACE},
    {"output", "FILE", FLAG_OUTPUT, .commands = TRACE},
    {"help", "", FLAG_HELP, .commands = ANY},
    {"table", "FILE", FLAG_POLICY, ANY, true},
    {"agent", "ABI=FILE", FLAG_AGENT, ANY, true},
};

static _Noreturn void show_help(unsigned wanted) {
    puts(USAGE);
    for (size_t command = 0; command < ISO_COUNT(commands); command++) {
        if (!(wanted >> command & 1))
            continue;
        printf("\noptions of %s:\n", commands[command]);
        for (const struct known_option *each = known; each < known + ISO_COUNT(known); each++)
            if ((each->commands >> command & 1) && !each->is_internal)
                printf("  --%s%s%s\n", each->name, each->value[0] ? " " : "", each->value);
    }
    exit(0);
}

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

static void parse_option(struct options *options, enum flag flag) {
    switch (flag) {
    case FLAG_POLICY:
        if (options->table)
            fail(EXIT_CANNOT_START, "this executable takes one --policy; "
                                    "'isocall compile-policy' makes one table of several");
        options->table = optarg;
        break;
    case FLAG_BACKEND:
        options->backend = find_backend(optarg);
        break;
    case FLAG_REPORT:
        options->report = optarg;
        break;
    case FLAG_ROOT:
        parse_by_abi("--root", "DIR", optarg, options->roots);
        break;
    case FLAG_AGENT:
        parse_by_abi("--agent", "FILE", optarg, options->agents);
        break;
    case FLAG_LAG:
        options->lag_ms = parse_seconds("--lag", optarg);
        break;
    case FLAG_FORMAT:
        options->is_json = is_json("--format", optarg);
        break;
    case FLAG_OUTPUT:
        options->output = optarg;
        break;
    case FLAG_STATIC:
        if (options->static_count == MAX_STATIC_FOLDERS)
            fail(EXIT_CANNOT_START, "--static takes at most %d folders", MAX_STATIC_FOLDERS);
        options->static_folders[options->static_count++] = optarg;
        break;
    case FLAG_KEY:
        options->key = optarg;
        break;
    case FLAG_LISTEN:
        options->listen = optarg;
        break;
    case FLAG_ALLOW_EXEC:
        if (options->allowed_count == MAX_ALLOWED_PROGRAMS)
            fail(EXIT_CANNOT_START, "--allow-exec takes at most %d programs", MAX_ALLOWED_PROGRAMS);
        options->allowed_programs[options->allowed_count++] = optarg;
        break;
    case FLAG_TIMEOUT:
        options->timeout_ms = parse_some_seconds("--timeout", optarg);
        break;
    case FLAG_DIVERSIFY:
        options->diversifies = true;
        break;
    case FLAG_ONLY_STOPS:
        options->only_stops = true;
        break;
    case FLAG_RESTART:
        options->restarts = true;
        break;
    case FLAG_RESTART_LIMIT:
        options->restart_limit = parse_count("--restart-limit", optarg);
        break;
    case FLAG_RESTART_DELAY:
        options->restart_delay_ms = parse_some_seconds("--restart-delay", optarg);
        break;
    case FLAG_LOG_FORMAT:
        messages_are_json = is_json("--log-format", optarg);
        break;
    case FLAG_HELP:
        show_help(1U << options->command);
    }
}

// Leaves the other words from `optind` on.
static void parse_options(struct options *options, int count, char **words) {
    struct option list[ISO_COUNT(known) + 1] = {0};
    for (size_t i = 0; i < ISO_COUNT(known); i++)
        list[i] =
            (struct option){known[i].name, known[i].value[0] ? required_argument : no_argument,
                            NULL, (int)known[i].flag};
    bool tunes_restarts = false;
    optind = 2;
    opterr = 0;
    for (int flag, index = 0; (flag = getopt_long(count, words, "", list, &index)) != -1;) {
        if (flag == '?' && optopt != 0 && optopt < FLAG_POLICY)
            fail(EXIT_CANNOT_START, "the option '-%c' is unknown", optopt);
        if (flag == '?')
            fail(EXIT_CANNOT_START, "the option '%s' is unknown, or lacks its value",
                 words[optind - 1]);
        if (!(known[index].commands >> options->command & 1))
            fail(EXIT_CANNOT_START, "--%s does not go with %s", known[index].name,
                 commands[options->command]);
        parse_option(options, known[index].flag);
        tunes_restarts |= flag == FLAG_RESTART_LIMIT || flag == FLAG_RESTART_DELAY;
    }
    if (tunes_restarts && !options->restarts)
        fail(EXIT_CANNOT_START, "--restart-limit and --restart-delay go only with --restart");
}

static enum command find_command(const char *word) {
    for (size_t i = 0; i < ISO_COUNT(commands); i++)
        if (!strcmp(word, commands[i]))
            return (enum command)i;
    if (!strcmp(word, "--help"))
        show_help(ANY);
    fail(EXIT_CANNOT_START, USAGE);
}

struct options options_parse(int count, char **words) {
    struct options options = {
        .command = find_command(count > 1 ? words[1] : ""),
        .lag_ms = DEFAULT_LAG_MS,
        .restart_limit = DEFAULT_RESTART_LIMIT,
        .restart_delay_ms = DEFAULT_RESTART_DELAY_MS,
    };
    int own = 2;
    while (own < count && strcmp(words[own], "--") != 0)
        own++;
    options.arguments = words + own + (own < count);
    parse_options(&options, own, words);
    options.table = options.table ? options.table : "default";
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
    if (options.backend != BACKEND_PTRACE && options.diversifies)
        fail(EXIT_CANNOT_START, "--diversify works only with --backend ptrace");
    if (options.backend == BACKEND_KERNEL && options.only_stops)
        fail(EXIT_CANNOT_START, "--only-stops does not go with --backend kernel");
    if (options.program_count > ISO_MAX_VARIANTS)
        fail(EXIT_CANNOT_START, "run takes at most %d variants; put arguments after '--'",
             ISO_MAX_VARIANTS);
    return options;
}

uint64_t options_timeout(const struct options *options) {
    return options->timeout_ms ? options->timeout_ms : DEFAULT_TIMEOUT_MS;
}
