// Stand-ins for values that cannot be copied from one variant to another.
//
// A cookie is a variant's own word, often an address, which the kernel keeps and hands back. The
// leader's kernel gets a token instead, and each variant remembers its cookie under that token.
//
// A position in a directory may take 64 bits, but a 32-bit libc keeps it in a long. In a run with
// such a variant, all of them see a 31-bit alias, which the leader turns back when they seek.
#include "internal.h"

enum {
    FIRST_ALIAS = 1 << 30, // smaller positions stand for themselves
};

static struct iso_thread *thread_of(struct iso_aliases *aliases) {
    return ((struct iso_thread_aliases *)aliases)->thread;
}

static void diverge_on_memory(struct iso_thread *thread) {
    iso_diverge(thread, iso_variant(thread)->index == ISO_LEADER,
                "the monitor has no room for another cookie or directory position");
}

// A token that nobody has registered comes from before the run, and is the cookie itself.
static uint64_t cookie_of(struct iso_aliases *aliases, uint64_t token) {
    const struct iso_thread *thread = thread_of(aliases);
    const struct iso_split *split = iso_variant(thread)->split;
    if (split && split->cookie)
        return split->cookie(thread->task, token);
    uint64_t cookie = token;
    unsigned argument = 0;
    // A descriptor keeps the cookies that were registered with it. Others come with a signal.
    bool is_registered = iso_find_argument(thread, ISO_KIND_FD, &argument);
    iso_table_get(is_registered ? &thread->process->cookies : &thread->process->signal_values,
                  token, &cookie);
    return cookie;
}

static bool has_cookie(const struct iso_thread *thread, unsigned *argument) {
    return iso_find_argument(thread, ISO_KIND_COOKIE, argument) &&
           thread->call.values[*argument] != 0;
}

static bool set_cookie(struct iso_thread *thread, uint64_t token, uint64_t cookie) {
    const struct iso_split *split = iso_variant(thread)->split;
    bool is_set = iso_table_set(&thread->process->cookies, iso_backend(thread), token, cookie);
    if (!is_set)
        diverge_on_memory(thread);
    else if (split && split->note_cookie)
        split->note_cookie(thread->task, token);
    return is_set;
}

bool iso_register_cookie(struct iso_thread *thread) {
    unsigned argument = 0;
    if (!has_cookie(thread, &argument))
        return true;
    uint64_t token = thread->replaced_cookie = thread->call.values[argument];
    iso_table_get(&thread->process->cookies, token, &thread->replaced_cookie);
    return set_cookie(thread, token, thread->call.natives[argument]);
}

void iso_withdraw_cookie(struct iso_thread *thread) {
    unsigned argument = 0;
    if (has_cookie(thread, &argument))
        set_cookie(thread, thread->call.values[argument], thread->replaced_cookie);
}

// The aliases of the call's directory, if it has any.
static struct iso_table *positions(struct iso_thread *thread, bool creates) {
    unsigned argument = 0;
    if (!iso_find_argument(thread, ISO_KIND_FD, &argument))
        return NULL;
    return iso_descriptor_positions(&thread->process->descriptors, iso_backend(thread),
                                    (int64_t)thread->call.values[argument], creates);
}

// The same position always gets the same alias, so reading a directory again takes no memory.
static uint64_t alias_of(struct iso_aliases *aliases, uint64_t position) {
    struct iso_thread *thread = thread_of(aliases);
    if (position < FIRST_ALIAS || !iso_variant(thread)->has_narrow_variant)
        return position;
    struct iso_table *table = positions(thread, true);
    uint64_t guess = position ^ (position >> 32), alias = 0, taken = 0;
    do
        alias = FIRST_ALIAS + (guess++ % FIRST_ALIAS);
    while (table && iso_table_get(table, alias, &taken) && taken != position);
    if (!table || !iso_table_set(table, iso_backend(thread), alias, position))
        diverge_on_memory(thread);
    return alias;
}

struct iso_aliases *iso_aliases_of(struct iso_thread *thread) {
    thread->aliases = (struct iso_thread_aliases){{cookie_of, alias_of}, thread};
    return &thread->aliases.functions;
}

bool iso_resolve_aliases(struct iso_thread *thread, uint64_t *words) {
    const uint64_t *values = thread->call.values;
    unsigned argument = 0;
    if (has_cookie(thread, &argument))
        return iso_set_argument(thread, words, argument, values[argument]);
    if (!iso_find_argument(thread, ISO_KIND_POSITION, &argument))
        return true;
    const struct iso_table *table = positions(thread, false);
    uint64_t position = 0;
    return !table || !iso_table_get(table, values[argument], &position) ||
           iso_set_argument(thread, words, argument, position);
}

void iso_alias_result(struct iso_thread *thread) {
    struct iso_call *call = &thread->call;
    if (iso_operation(thread)->result.kind == ISO_KIND_POSITION && !iso_is_error(call->result) &&
        positions(thread, false))
        iso_replace_result(call, (int64_t)alias_of(call->aliases, (uint64_t)call->result));
}
