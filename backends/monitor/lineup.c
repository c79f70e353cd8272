#include "lineup.h"

#include <signal.h>
#include <unistd.h>

static struct inherited_signals own_signals(void) {
    struct inherited_signals signals = {0};
    sigset_t mask;
    sigprocmask(SIG_BLOCK, NULL, &mask);
    for (int number = 1; number < NSIG; number++) {
        struct sigaction action;
        bool is_ignored = sigaction(number, NULL, &action) == 0 && action.sa_handler == SIG_IGN;
        signals.ignored |= (uint64_t)is_ignored << (number - 1);
        signals.blocked |= (uint64_t)(sigismember(&mask, number) == 1) << (number - 1);
    }
    return signals;
}

void lineup_create(struct lineup *lineup, const struct options *options,
                   const struct policy_file *policy) {
    *lineup = (struct lineup){
        .options = options,
        .policy = policy,
        .lag_ms = options->lag_ms,
        .has_static_files = options->static_count > 0,
        .name = options->programs[0],
        .arguments = options->arguments,
        .environment = environ,
        .signals = own_signals(),
    };
    clock_gettime(CLOCK_REALTIME_COARSE, &lineup->start);
}

void lineup_seat(struct lineup *lineup, unsigned index, const char *program) {
    struct seat *seat = &lineup->seats[index];
    program_find(&seat->program, program, lineup->options);
    seat->is_local = true;
    seat->abi = iso_abis[seat->program.abi];
}

struct iso_variant lineup_variant(const struct lineup *lineup, unsigned index) {
    return (struct iso_variant){
        .index = index,
        .count = lineup->count,
        .abi = lineup->seats[index].abi,
        .policy = &lineup->policy->policy,
        .lag_ms = lineup->lag_ms,
        .root = lineup->seats[index].program.root,
        .has_static_files = lineup->has_static_files,
    };
}

bool lineup_has_remote_variant(const struct lineup *lineup) {
    for (unsigned i = 0; i < lineup->count; i++)
        if (!lineup->seats[i].is_local)
            return true;
    return false;
}

uint32_t lineup_abis(const struct lineup *lineup) {
    uint32_t abis = 0;
    for (unsigned i = 0; i < lineup->count; i++)
        abis |= 1U << lineup->seats[i].abi->id;
    return abis;
}

bool lineup_has_narrow_variant(const struct lineup *lineup) {
    for (unsigned i = 0; i < lineup->count; i++)
        if (lineup->seats[i].abi->word_size < sizeof(uint64_t))
            return true;
    return false;
}
