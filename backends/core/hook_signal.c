// Sending signals, and the values that they carry.
#include "hooks.h"

// A monitor ignores the signals that variants send to its group, as far as a process can.
static bool lead_signal(struct iso_thread *thread, uint64_t *words) {
    uint64_t signal = iso_value_named(thread, "signal");
    unsigned target = iso_argument_named(thread, "pid");
    int64_t pid = target < ISO_MAX_ARGUMENTS ? (int64_t)thread->call.values[target] : 1;
    bool is_uncatchable = signal == ISO_SIGKILL || signal == ISO_SIGSTOP;
    if (pid <= 0 && is_uncatchable && iso_backend(thread)->is_off_limits(thread->task, (int)pid)) {
        iso_refuse(thread, ISO_EPERM, ISO_REACHES_IN);
        return true;
    }
    iso_variant(thread)->has_sent_kill |= signal == ISO_SIGKILL;
    return iso_execute(thread, words);
}

const struct iso_hooks iso_signal_hooks = {.lead = lead_signal};

// The leader's kernel gets the leader's value, and each follower remembers its own under that.
static bool lead_value(struct iso_thread *thread, uint64_t *words) {
    uint8_t value[sizeof(uint64_t)];
    ISO_PUT(value, iso_native_named(thread, "value"));
    int error = 0;
    return iso_propose(thread, (struct iso_plan){value, sizeof value}, &error) &&
           lead_signal(thread, words);
}

static int remember_value(struct iso_thread *thread, struct iso_plan plan) {
    uint64_t theirs = iso_get(plan.data, iso_min(plan.size, sizeof theirs));
    uint64_t own = iso_native_named(thread, "value");
    // Another process cannot use a pointer, so what leaves this one must be the same number.
    bool leaves = iso_argument_named(thread, "pidfd") < ISO_MAX_ARGUMENTS ||
                  (iso_argument_named(thread, "pid") < ISO_MAX_ARGUMENTS &&
                   iso_value_named(thread, "pid") != ISO_CLASS_SELF);
    if (leaves && (uint32_t)own != (uint32_t)theirs)
        iso_side_called(
            &iso_diverge(thread, ISO_LEADER, "the variants sent different values with a signal")
                 ->other,
            &thread->theirs);
    // The junk beside an int may differ, and needs no entry.
    else if ((uint32_t)own != (uint32_t)theirs && theirs != UINT64_MAX &&
             !iso_table_set(&thread->process->signal_values, iso_backend(thread), theirs, own))
        iso_diverge(thread, ISO_LEADER, "the monitor has no room for another signal value");
    return 0;
}

const struct iso_hooks iso_signal_value_hooks = {
    .lead = lead_value, .consider = remember_value, .proposes_first = true};
