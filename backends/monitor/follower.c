#include "follower.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "door.h"
#include "enlist.h"
#include "inbox.h"
#include "key.h"
#include "messages.h"
#include "report.h"

static int follow(struct lineup *lineup, const struct runner *runner, struct partner *leader) {
    static struct outcome outcome;
    lineup_create(lineup, lineup->options, lineup->policy);
    lineup->count = 1;
    lineup->seats[ISO_LEADER].partner = leader;
    unsigned index = enlist_accept(lineup);
    lineup_seat(lineup, index, lineup->options->programs[0]);
    void *run = runner->launch(lineup);
    enlist_confirm(lineup, index);
    tell(EVENT_FOLLOW, "following %s", leader->name);
    runner->finish(run, &outcome);
    int status = report_outcome(lineup, &outcome, 0, NULL);
    partners_close(lineup, &outcome);
    return status;
}

static void start_run(struct lineup *lineup, const struct runner *runner, struct partner *leader) {
    pid_t parent = getpid(), child = fork();
    if (child == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        door_abandon();
        exit(getppid() == parent ? follow(lineup, runner, leader) : EXIT_LOST);
    }
    if (child < 0)
        say("cannot follow %s: %s", leader->name, strerror(errno));
    partner_destroy(leader, child < 0);
}

static void check_folders(const struct options *options) {
    for (unsigned i = 0; i < options->static_count; i++)
        if (access(options->static_folders[i], R_OK | X_OK) != 0)
            fail(EXIT_CANNOT_START, "--static: cannot read the folder %s: %s",
                 options->static_folders[i], strerror(errno));
}

int follower_serve(struct lineup *lineup, const struct runner *runner) {
    const struct options *options = lineup->options;
    // So that a mistake shows now, and not when a leader comes.
    lineup_seat(lineup, ISO_LEADER, options->programs[0]);
    check_folders(options);
    prctl(PR_SET_DUMPABLE, 0);
    key_load(options->key);
    inbox_open();
    door_open(options->listen, options_timeout(options));
    for (;;) {
        struct partner *leader = door_admit(inbox_descriptor());
        siginfo_t info;
        if (leader)
            start_run(lineup, runner, leader);
        else if (inbox_await(&info, 0) > 0 && inbox_asks_to_end(&info))
            return 0;
        while (waitpid(-1, NULL, WNOHANG) > 0)
            continue;
    }
}
