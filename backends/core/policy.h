// A policy table, read in place. docs/formats.md describes its layout.
#ifndef ISOCALL_POLICY_H
#define ISOCALL_POLICY_H

#include "isocall.h"

enum iso_tier {
    ISO_TIER_NONE,
    ISO_TIER_MODERATE,
    ISO_TIER_HIGH,
};

enum iso_run {
    ISO_RUN_LEADER,
    ISO_RUN_ALL,
    ISO_RUN_LOCAL,
    ISO_RUN_REFUSE,
};

enum iso_hook {
    ISO_HOOK_NONE,
    ISO_HOOK_SIGNAL,
    ISO_HOOK_SIGNAL_VALUE,
    ISO_HOOK_CLONE,
    ISO_HOOK_EXEC,
    ISO_HOOK_WAIT,
    ISO_HOOK_MAPPING,
    ISO_HOOK_ATTACHMENT,
    ISO_HOOK_COUNT,
};

enum iso_proxy { // a kind of call that a monitor can make in the leader's place
    ISO_PROXY_NONE,
    ISO_PROXY_TRANSFER,
    ISO_PROXY_CLOCK,
    ISO_PROXY_EVENTS,
};

enum iso_benign_kind {
    ISO_BENIGN_ARGUMENT, // its index
    ISO_BENIGN_TEXTS,    // two of equal length
    ISO_BENIGN_MESSAGE,  // the size of each field, or 0 for a word
    ISO_BENIGN_STREAM,
    ISO_BENIGN_TEMPORARY_NAME, // a template
    ISO_BENIGN_BACKGROUND_THREADS,
    ISO_BENIGN_COUNTER,
    ISO_BENIGN_ROUNDING,
    ISO_BENIGN_COUNT,
};

struct iso_benign {
    enum iso_benign_kind kind;
    size_t size;
    const uint8_t *data;
};

enum {
    // What rules test: each argument's value, then the class of each that is a shared descriptor.
    ISO_SUBJECTS = 2 * ISO_MAX_ARGUMENTS,
};

struct iso_rule {
    uint32_t index; // equal in two variants only if the policy treats their calls alike
    enum iso_tier tier;
    enum iso_run run;
    enum iso_hook hook;
    int error;
    bool shares_state;    // with other threads, so its order matters
    bool is_in_process;   // the same in all rules of an operation
    enum iso_proxy proxy; // as is this
    enum iso_proxy ended_proxy;
    uint32_t benign_kinds, ignored_arguments; // a bit for each
};

struct iso_private_path {
    bool from_root;       // else from the machine
    bool opens;           // else it may only be looked up
    bool is_program;      // it is not private, but exec takes it from the variant's root
    uint32_t needed_abis; // a bit for each that the run must have
    const char *pattern;
};

enum iso_section {
    ISO_SECTION_OPERATIONS,
    ISO_SECTION_RULES,
    ISO_SECTION_TESTS,
    ISO_SECTION_BENIGN,
    ISO_SECTION_PATHS,
    ISO_SECTION_FILTERS,
    ISO_SECTION_INSTRUCTIONS,
    ISO_SECTION_COUNT,
};

struct iso_policy {
    const void *rows[ISO_SECTION_COUNT];
    uint32_t counts[ISO_SECTION_COUNT];
};

// Checks every index in the table, which must outlive the policy. Returns NULL, or what is wrong.
const char *iso_policy_load(struct iso_policy *policy, const uint8_t *table, size_t size);

struct iso_rule iso_policy_match(const struct iso_policy *policy, unsigned operation,
                                 const uint64_t subjects[ISO_SUBJECTS]);
// The one that decides if no other does.
struct iso_rule iso_policy_last_rule(const struct iso_policy *policy, unsigned operation);
// Whether any rule of the operation asks which class this subject is of.
bool iso_policy_asks_class(const struct iso_policy *policy, unsigned operation, unsigned subject);
// Whether all its rules say so.
bool iso_policy_is_local(const struct iso_policy *policy, unsigned operation);
// Whether the operation executes code under any of its rules.
bool iso_policy_executes_code(const struct iso_policy *policy, unsigned operation);

// These return false past the last one.
bool iso_policy_benign(const struct iso_policy *policy, const struct iso_rule *rule, size_t index,
                       struct iso_benign *benign);
bool iso_policy_private_path(const struct iso_policy *policy, size_t index,
                             struct iso_private_path *path);
// A filter has the number of its ABI, plus ISO_ABI_COUNT if it is for the in-process gate.
bool iso_policy_instruction(const struct iso_policy *policy, unsigned number, size_t index,
                            struct iso_instruction *instruction);

#endif
