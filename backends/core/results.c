// What a matched call's result and outputs change in a variant's tables.
#include "internal.h"

static void note_shared(struct iso_thread *thread, int64_t number) {
    struct iso_descriptors *table = &thread->process->descriptors;
    const char *problem = NULL;
    if (iso_descriptor_get(table, number) == ISO_DESCRIPTOR_PRIVATE)
        problem = "a new descriptor has the number of a private one in this variant";
    else if (!iso_descriptor_set(table, iso_backend(thread), number, ISO_DESCRIPTOR_SHARED))
        problem = "the descriptor table has no room for this number";
    if (problem)
        iso_diverge(thread, iso_variant(thread)->index == ISO_LEADER, problem);
}

void iso_note_closed(struct iso_thread *thread) {
    const struct iso_operation *operation = iso_operation(thread);
    const struct iso_call *call = &thread->call;
    for (unsigned i = 0; i < operation->count; i++) {
        uint64_t number = call->values[i] == ISO_CLASS_PRIVATE ? call->natives[i] : call->values[i];
        if (operation->arguments[i].kind == ISO_KIND_CLOSED_FD)
            iso_descriptor_set(&thread->process->descriptors, iso_backend(thread), (int64_t)number,
                               ISO_DESCRIPTOR_UNKNOWN);
    }
}

void iso_forget_closed(struct iso_thread *thread) {
    struct iso_descriptors *table = &thread->process->descriptors;
    bool is_leader = iso_variant(thread)->index == ISO_LEADER;
    for (int number = 0; (size_t)number < table->count; number++) {
        const struct iso_descriptor_entry *entry = &table->entries[number];
        bool is_known = entry->state != ISO_DESCRIPTOR_UNKNOWN || entry->class != 0;
        if ((is_leader ? is_known : entry->state == ISO_DESCRIPTOR_PRIVATE) &&
            !iso_backend(thread)->descriptor_class(thread->task, number))
            iso_descriptor_set(table, iso_backend(thread), number, ISO_DESCRIPTOR_UNKNOWN);
    }
}

void iso_note_result(struct iso_thread *thread, bool has_run) {
    enum iso_kind kind = iso_operation(thread)->result.kind;
    int64_t result = thread->call.result;
    unsigned argument = 0;
    if (has_run)
        iso_note_closed(thread);
    if (iso_is_error(result)) {
        iso_withdraw_cookie(thread);
    } else {
        if (kind == ISO_KIND_NEW_FD)
            note_shared(thread, result);
        if (iso_find_argument(thread, ISO_KIND_FD_BOUND, &argument))
            iso_forget_closed(thread);
    }

    struct iso_record *record = iso_current(thread);
    bool is_own_pid = kind == ISO_KIND_PID && result == thread->process->leader_pid;
    record->result = is_own_pid ? (int64_t)ISO_CLASS_SELF : result;
    record->has_result = true;
}

static void note_field(struct iso_thread *thread, enum iso_kind kind, int32_t value) {
    if (kind == ISO_KIND_NEW_FD && value >= 0)
        note_shared(thread, value);
}

void iso_note_output(struct iso_thread *thread, const struct iso_item *item) {
    iso_visit_fields(thread, item, note_field);
    thread->may_not_fit = thread->may_not_fit || iso_may_not_fit(item);
}

bool iso_needs_verdict(const struct iso_thread *thread) {
    int64_t result = thread->call.result;
    return iso_variant(thread)->has_narrow_variant && thread->rule.run == ISO_RUN_LEADER &&
           !iso_is_error(result) && (thread->may_not_fit || result != (int32_t)result);
}
