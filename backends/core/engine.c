#include "internal.h"

static bool is_self(const struct iso_process *process, uint64_t pid) {
    return pid == (uint64_t)process->leader_pid;
}

// Replaces the values that mean something only within one variant by their class.
static void classify_values(struct iso_thread *thread) {
    const struct iso_operation *operation = iso_operation(thread);
    const struct iso_process *process = thread->process;
    for (unsigned i = 0; i < operation->count; i++) {
        uint64_t *value = &thread->call.values[i];
        enum iso_kind kind = operation->arguments[i].kind;
        if (iso_is_descriptor(kind) &&
            iso_descriptor_get(&process->descriptors, (int64_t)*value) == ISO_DESCRIPTOR_PRIVATE) {
            thread->call.natives[i] = *value;
            *value = ISO_CLASS_PRIVATE;
        } else if (kind == ISO_KIND_PID && is_self(process, *value)) {
            *value = ISO_CLASS_SELF;
        }
    }
}

static bool goes_on(struct iso_thread *thread) {
    iso_conclude_finding(thread);
    // A variant that has died is no danger, and its end has yet to be reported.
    return !thread->is_stopped || (!thread->has_finding && !thread->has_lost_link);
}

bool iso_thread_call(struct iso_thread *thread, const struct iso_registers *registers) {
    struct iso_variant *variant = iso_variant(thread);
    struct iso_call *call = &thread->call;
    call->abi = variant->abi;
    call->memory = thread->memory;
    call->scratch = &thread->scratch;
    iso_decode(call, registers);
    classify_values(thread);

    // A path's class picks the rule, but it is the path itself that is compared.
    uint64_t values[ISO_MAX_ARGUMENTS];
    __builtin_memcpy(values, call->values, sizeof values);
    iso_classify_paths(thread, values);
    thread->rule = iso_policy_match(variant->policy, call->form->operation, values);
    if (thread->rule.run == ISO_RUN_LOCAL) {
        iso_run_local(thread);
        return goes_on(thread);
    }

    thread->sequence++;
    thread->lockstep_calls += thread->rule.tier == ISO_TIER_HIGH;
    thread->async_calls += thread->rule.tier == ISO_TIER_MODERATE;
    iso_record_start(iso_current(thread), call->form->operation, call->values);
    if (call->form->operation == ISO_OP_UNKNOWN)
        iso_current(thread)->syscall = call->syscall;
    (variant->index == ISO_LEADER ? iso_lead_call : iso_follow_call)(thread);
    return goes_on(thread);
}

bool iso_thread_end(struct iso_thread *thread, struct iso_end end) {
    struct iso_variant *variant = iso_variant(thread);
    thread->has_ended = true;
    thread->end = end;
    if (end.by_signal)
        thread->end.code = (int32_t)iso_to_canonical(&(struct iso_call){.abi = variant->abi},
                                                     ISO_SET_SIGNAL, (uint64_t)end.code);
    if (thread->is_stopped) // it died in the middle of a frame
        iso_diverge(thread, variant->index == ISO_LEADER, "one variant ended alone");
    else
        (variant->index == ISO_LEADER ? iso_lead_end : iso_follow_end)(thread);
    iso_conclude_finding(thread);
    return !thread->is_stopped;
}

int64_t iso_native_error(struct iso_thread *thread, int canonical) {
    return -(int64_t)iso_to_native(&thread->call, ISO_SET_ERRNO, (uint64_t)canonical);
}

bool iso_set_word(const struct iso_thread *thread, uint64_t *words, unsigned argument,
                  uint64_t value) {
    int word = (int)thread->call.form->word_of[argument];
    if (word == ISO_NO_WORD || thread->call.in_memory)
        return false;
    words[word] = value;
    return true;
}

bool iso_execute(struct iso_thread *thread, uint64_t *words) {
    struct iso_call *call = &thread->call;
    const struct iso_operation *operation = iso_operation(thread);
    for (unsigned i = 0; i < operation->count; i++)
        if (operation->arguments[i].kind == ISO_KIND_PID && call->values[i] == ISO_CLASS_SELF)
            iso_set_word(thread, words, i, (uint64_t)thread->process->pid);

    uint64_t returned = 0;
    if (!iso_backend(thread)->execute(thread->task, call->in_memory ? NULL : words, &returned))
        return false;
    iso_collect_result(call, returned);
    if (operation->result.kind == ISO_KIND_PID && call->result == thread->process->pid)
        call->result = call->native_result = thread->process->leader_pid;
    return true;
}

uint64_t iso_own_capacity(const struct iso_thread *thread, unsigned *argument) {
    const struct iso_operation *operation = iso_operation(thread);
    for (*argument = 0; *argument < operation->count; ++*argument)
        if (operation->arguments[*argument].kind == ISO_KIND_CAPACITY)
            return thread->call.natives[*argument];
    return UINT64_MAX;
}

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

void iso_note_result(struct iso_thread *thread, bool has_run) {
    enum iso_kind kind = iso_operation(thread)->result.kind;
    int64_t result = thread->call.result;
    if (has_run)
        iso_note_closed(thread);
    if (kind == ISO_KIND_NEW_FD && !iso_is_error(result))
        note_shared(thread, result);

    struct iso_record *record = iso_current(thread);
    bool is_own_pid = kind == ISO_KIND_PID && is_self(thread->process, (uint64_t)result);
    record->result = is_own_pid ? (int64_t)ISO_CLASS_SELF : result;
    record->has_result = true;
}

void iso_note_output(struct iso_thread *thread, const struct iso_item *item) {
    const struct iso_type *type = &iso_types[item->type];
    for (size_t i = 0; i < type->count; i++) {
        const struct iso_field *field = &type->fields[i];
        if (field->kind != ISO_KIND_NEW_FD)
            continue;
        for (size_t at = 0; at + type->size <= item->size; at += type->size)
            note_shared(thread, (int32_t)iso_get(item->data + at + field->offset, field->size));
    }
}
