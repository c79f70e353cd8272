#include "benign.h"

static bool is_private(const struct iso_thread *thread, int64_t descriptor) {
    const struct iso_split *split = iso_variant(thread)->split;
    if (split && split->is_private)
        return split->is_private(thread->task, (int)descriptor);
    return iso_descriptor_get(&thread->process->descriptors, descriptor) == ISO_DESCRIPTOR_PRIVATE;
}

// Replaces the values that mean something only within one variant by their class.
static void classify_values(struct iso_thread *thread) {
    const struct iso_operation *operation = iso_operation(thread);
    const struct iso_process *process = thread->process;
    for (unsigned i = 0; i < operation->count; i++) {
        uint64_t *value = &thread->call.values[i];
        enum iso_kind kind = operation->arguments[i].kind;
        if (iso_is_descriptor(kind) && is_private(thread, (int64_t)*value)) {
            thread->call.natives[i] = *value;
            *value = ISO_CLASS_PRIVATE;
        } else if (kind == ISO_KIND_PID && *value == (uint64_t)process->leader_pid) {
            *value = ISO_CLASS_SELF;
        }
    }
}

void iso_pick_rule(struct iso_thread *thread) {
    thread->rule = iso_policy_match(iso_variant(thread)->policy, thread->call.form->operation,
                                    thread->subjects);
}

// Only the leader can tell what a shared descriptor refers to. It sends that with the call, if a
// rule asks, or if the call sends data, where a hint needs it.
static void classify_descriptors(struct iso_thread *thread) {
    const struct iso_operation *operation = iso_operation(thread);
    const struct iso_call *call = &thread->call;
    unsigned data = 0;
    bool sends_data = iso_find_stream(call->form->operation, &data);
    for (unsigned i = 0; i < operation->count; i++) {
        unsigned subject = ISO_MAX_ARGUMENTS + i;
        if (!iso_is_descriptor(operation->arguments[i].kind) ||
            call->values[i] == ISO_CLASS_PRIVATE ||
            !(sends_data ||
              iso_policy_asks_class(iso_variant(thread)->policy, call->form->operation, subject)))
            continue;
        thread->subjects[subject] = iso_descriptor_class(
            &thread->process->descriptors, iso_backend(thread), thread->task, (int)call->values[i]);
        iso_pick_rule(thread);
    }
}

static bool is_background_call(const struct iso_thread *thread) {
    return iso_rule_has(thread, ISO_BENIGN_BACKGROUND_THREADS) &&
           thread->rule.run != ISO_RUN_REFUSE && thread->tid != thread->process->pid;
}

static enum iso_outcome outcome(struct iso_thread *thread) {
    iso_conclude_finding(thread);
    if (thread->is_stopped)
        return ISO_HALTED;
    return thread->is_abandoned ? ISO_ABANDONED : ISO_GOES_ON;
}

enum iso_outcome iso_thread_call(struct iso_thread *thread, const struct iso_registers *registers) {
    struct iso_variant *variant = iso_variant(thread);
    struct iso_call *call = &thread->call;
    call->abi = variant->abi;
    call->memory = thread->memory;
    call->scratch = &thread->scratch;
    call->aliases = iso_aliases_of(thread);
    thread->objection = NULL;
    thread->may_not_fit = thread->is_handed_over = false;
    iso_decode(call, registers);
    classify_values(thread);

    // A path's class picks the rule, but it is the path itself that is compared.
    __builtin_memset(thread->subjects, 0, sizeof thread->subjects);
    __builtin_memcpy(thread->subjects, call->values, sizeof call->values);
    iso_classify_paths(thread, thread->subjects);
    iso_classify_masks(thread, thread->subjects);
    iso_pick_rule(thread);
    if (thread->rule.run == ISO_RUN_LOCAL || is_background_call(thread)) {
        iso_run_local(thread);
        return outcome(thread);
    }
    if (iso_is_elsewhere(thread))
        return ISO_ELSEWHERE;

    if (variant->index == ISO_LEADER)
        classify_descriptors(thread);
    thread->sequence++;
    variant->counts.lockstep_calls += thread->rule.tier == ISO_TIER_HIGH;
    variant->counts.async_calls += thread->rule.tier == ISO_TIER_MODERATE;
    iso_record_start(iso_current(thread), call->form->operation, call->values);
    if (call->form->operation == ISO_OP_UNKNOWN)
        iso_current(thread)->syscall = call->syscall;
    (variant->index == ISO_LEADER ? iso_lead_call : iso_follow_call)(thread);
    return thread->is_handed_over ? ISO_ELSEWHERE : outcome(thread);
}

bool iso_exits(struct iso_thread *thread) {
    thread->is_exiting =
        iso_operation(thread)->result.kind == ISO_KIND_NEVER && thread->rule.run == ISO_RUN_ALL;
    return thread->is_exiting;
}

int64_t iso_native_error(struct iso_thread *thread, int canonical) {
    return -(int64_t)iso_to_native(&thread->call, ISO_SET_ERRNO, (uint64_t)canonical);
}

bool iso_find_argument(const struct iso_thread *thread, enum iso_kind kind, unsigned *argument) {
    const struct iso_operation *operation = iso_operation(thread);
    for (*argument = 0; *argument < operation->count; ++*argument)
        if (operation->arguments[*argument].kind == kind)
            return true;
    return false;
}

bool iso_set_argument(struct iso_thread *thread, uint64_t *words, unsigned argument,
                      uint64_t value) {
    struct iso_call *call = &thread->call;
    const struct iso_form *form = call->form;
    if (form->member.size && form->member.argument == argument) {
        // In a copy of its struct, which may be read-only, or in use by another thread.
        uint8_t *copy = thread->scratch.canonical;
        if (!iso_replace_member(call, copy, value))
            return false;
        argument = form->member.block;
        value = iso_backend(thread)->lend(thread->task, copy, form->member.block_size);
        if (!value)
            return false;
    }
    if (form->word_of[argument] == ISO_NO_WORD || call->in_memory)
        return false;
    words[form->word_of[argument]] = iso_cut(value, call->abi->word_size);
    if (form->high_word_of[argument])
        words[form->high_word_of[argument]] = value >> 32;
    return true;
}

bool iso_execute(struct iso_thread *thread, uint64_t *words) {
    struct iso_call *call = &thread->call;
    const struct iso_process *process = thread->process;
    const struct iso_operation *operation = iso_operation(thread);
    for (unsigned i = 0; i < operation->count && process->pid != process->leader_pid; i++)
        if (operation->arguments[i].kind == ISO_KIND_PID && call->values[i] == ISO_CLASS_SELF)
            iso_set_argument(thread, words, i, (uint64_t)process->pid);

    uint64_t returned = 0;
    if (!iso_backend(thread)->execute(thread->task, call->in_memory ? NULL : words, &returned))
        return false;
    iso_collect_result(call, returned);
    if (operation->result.kind == ISO_KIND_PID && call->result == thread->tid)
        call->result = call->native_result = (int32_t)thread->id;
    return true;
}

uint64_t iso_own_capacity(const struct iso_thread *thread, unsigned *argument) {
    return iso_find_argument(thread, ISO_KIND_CAPACITY, argument) ? thread->call.natives[*argument]
                                                                  : UINT64_MAX;
}

void iso_visit_fields(struct iso_thread *thread, const struct iso_item *item,
                      void (*visit)(struct iso_thread *, enum iso_kind, int32_t)) {
    const struct iso_type *type = &iso_types[item->type];
    for (size_t i = 0; i < type->count; i++) {
        const struct iso_field *field = &type->fields[i];
        if (field->kind != ISO_KIND_FD && field->kind != ISO_KIND_NEW_FD &&
            field->kind != ISO_KIND_PID)
            continue;
        for (size_t at = 0; at + type->size <= item->size; at += type->size)
            visit(thread, field->kind,
                  (int32_t)iso_get(item->data + at + field->offset, field->size));
    }
}

void iso_variant_free(struct iso_variant *variant) {
    for (size_t i = 0; i < ISO_COUNT(variant->temporary_names); i++)
        iso_table_free(&variant->temporary_names[i], variant->backend);
}

void iso_process_free(struct iso_process *process) {
    iso_descriptors_free(&process->descriptors, process->variant->backend);
    iso_table_free(&process->signal_values, process->variant->backend);
    iso_table_free(&process->cookies, process->variant->backend);
}
