// The variants of a run, wherever they are, and what they all start with.
#ifndef ISOCALL_LINEUP_H
#define ISOCALL_LINEUP_H

#include <sys/types.h>
#include <time.h>

#include "engine.h"
#include "policy_file.h"
#include "program.h"
#include "url.h"

struct partner; // the monitor of another machine

struct seat {
    const struct iso_abi *abi; // of a remote follower, known once it has been recruited
    bool is_local;
    char name[URL_SIZE];     // of its monitor, if it has a partner
    struct program program;  // if it is local
    struct partner *partner; // if this monitor talks to the one that has it
};

struct inherited_signals { // a bit for each
    uint64_t blocked, ignored;
};

struct lineup {
    const struct options *options;
    const struct policy_file *policy;
    struct timespec start; // on the clock of file times
    uint64_t lag_ms;
    bool has_static_files;

    const char *name; // argv[0]
    char *const *arguments, *const *environment;
    struct inherited_signals signals;
    pid_t leader_pid; // known once the leader has been launched

    unsigned count;
    struct seat seats[ISO_MAX_VARIANTS];
};

// Without any seats, and with this process's own environment and signals.
void lineup_create(struct lineup *lineup, const struct options *options,
                   const struct policy_file *policy);
// Exits with a message if the program cannot run here.
void lineup_seat(struct lineup *lineup, unsigned index, const char *program);
// The engine's variant for a local seat, but for what only a backend can supply.
struct iso_variant lineup_variant(const struct lineup *lineup, unsigned index);
bool lineup_has_remote_variant(const struct lineup *lineup);
// Once every ABI is known.
uint32_t lineup_abis(const struct lineup *lineup); // a bit for each
bool lineup_has_narrow_variant(const struct lineup *lineup);

#endif
