// Turns a mismatch into the text of a report.
#include "describe.h"
#include "hint.h"

static void set_text(char *buffer, size_t capacity, const char *string) {
    struct iso_text text = iso_text_in(buffer, capacity);
    iso_text_add(&text, string);
}

// Where no argument is singled out, a variant's value is its whole call.
static void default_value(struct iso_side *side) {
    if (!side->value[0])
        set_text(side->value, sizeof side->value, side->call);
}

void iso_side_did(struct iso_side *side, const char *what) {
    set_text(side->call, sizeof side->call, what);
    default_value(side);
}

void iso_side_called(struct iso_side *side, const struct iso_record *record) {
    struct iso_text text = ISO_TEXT_IN(side->call);
    iso_describe_call(&text, record);
    default_value(side);
}

void iso_side_ended(struct iso_side *side, struct iso_end end) {
    struct iso_text text = ISO_TEXT_IN(side->call);
    iso_text_add(&text, end.by_signal ? "killed by " : "exited with status ");
    iso_describe_value(&text, end.by_signal ? ISO_KIND_SET : ISO_KIND_SIGNED, ISO_SET_SIGNAL,
                       (uint64_t)end.code);
    default_value(side);
}

static void add_history(struct iso_thread *thread) {
    struct iso_finding *finding = &thread->finding;
    uint64_t first = thread->sequence > ISO_HISTORY ? thread->sequence - ISO_HISTORY : 1;
    for (uint64_t sequence = first; sequence < thread->sequence; sequence++) {
        struct iso_text text = ISO_TEXT_IN(finding->history[finding->history_count]);
        iso_describe_call(&text, iso_history(thread, sequence));
        finding->history_count++;
    }
}

// The leader's call where that is known, else this variant's.
static const char *call_name(const struct iso_thread *thread) {
    if (thread->theirs_sequence == thread->sequence && thread->sequence != 0)
        return iso_operations[thread->theirs.operation].name;
    if (thread->has_ended && !thread->has_open_call)
        return "exit";
    return thread->call.form ? iso_operation(thread)->name : "start";
}

// Stops the run first, and takes its time afterwards. Only a thread's first finding counts.
static void stop(struct iso_thread *thread, unsigned peer, const char *reason) {
    struct iso_abort *abort = iso_variant(thread)->abort;
    thread->is_stopped = true;
    if (thread->has_finding)
        return;
    abort->raise(abort);
    thread->has_finding = true;
    thread->finding.sequence = thread->sequence;
    thread->finding.thread = thread->id;
    thread->finding.pid = thread->process->leader_pid;
    thread->finding.has_threads = thread->process->has_threads;
    thread->finding.peer = peer;
    set_text(thread->finding.reason, sizeof thread->finding.reason, reason);
    set_text(thread->finding.call, sizeof thread->finding.call, call_name(thread));
    add_history(thread);
    iso_hint_nothing(thread);
}

// This reads the call's inputs again, so it must wait until no handler is running.
void iso_conclude_finding(struct iso_thread *thread) {
    struct iso_finding *finding = &thread->finding;
    if (!thread->has_finding || finding->own.call[0])
        return;
    if (thread->has_ended) {
        iso_side_ended(&finding->own, thread->end);
        return;
    }
    iso_record_inputs(iso_current(thread), &thread->call);
    iso_side_called(&finding->own, iso_current(thread));
}

struct iso_finding *iso_diverge(struct iso_thread *thread, unsigned peer, const char *reason) {
    stop(thread, peer, reason);
    return &thread->finding;
}

static void stop_on_argument(struct iso_thread *thread, unsigned argument, const char *reason) {
    const struct iso_operation *operation = iso_operation(thread);
    stop(thread, ISO_LEADER, reason);
    set_text(thread->finding.argument, sizeof thread->finding.argument,
             argument < operation->count ? operation->arguments[argument].name : "result");
}

void iso_diverge_on_value(struct iso_thread *thread, unsigned argument) {
    stop_on_argument(thread, argument, "the variants passed different values");
    struct iso_text own = ISO_TEXT_IN(thread->finding.own.value);
    struct iso_text other = ISO_TEXT_IN(thread->finding.other.value);
    iso_describe_argument(&own, iso_current(thread), argument);
    iso_describe_argument(&other, &thread->theirs, argument);
}

static void describe_window(struct iso_side *side, const struct iso_item *item, size_t at,
                            const struct iso_progress *progress) {
    size_t start = at > ISO_CONTEXT ? at - ISO_CONTEXT : 0;
    size_t end = iso_min(item->size, at + ISO_CONTEXT + 1);
    size_t earlier = progress->offset > 0 ? ISO_CONTEXT - (at - start) : 0;
    uint8_t bytes[(2 * ISO_CONTEXT) + 1];
    __builtin_memcpy(bytes, progress->before + ISO_CONTEXT - earlier, earlier);
    __builtin_memcpy(bytes + earlier, item->data + start, end - start);
    struct iso_item window = {.type = ISO_TYPE_BYTES,
                              .is_last = item->is_last && end == item->size,
                              .is_fault = item->is_fault && end == item->size,
                              .size = (uint32_t)(earlier + end - start),
                              .data = bytes};
    struct iso_text text = ISO_TEXT_IN(side->value);
    iso_text_add(&text, start > 0 || progress->offset > 0 ? "..." : "");
    iso_describe_item(&text, &window);
}

static void describe_fields(struct iso_finding *finding, const struct iso_item *own,
                            const struct iso_item *theirs, uint64_t offset, size_t at) {
    const struct iso_type *type = &iso_types[own->type];
    const struct iso_field *field = &type->fields[0];
    size_t start = at - (at % type->size);
    while (start + field->offset + field->size <= at)
        field++;
    struct iso_text name = ISO_TEXT_IN(finding->field);
    if (own->size > type->size || offset > 0) {
        iso_text_add(&name, "[");
        iso_text_number(&name, (offset + at) / type->size, 10);
        iso_text_add(&name, type->is_scalar ? "]" : "].");
    }
    iso_text_add(&name, type->is_scalar ? "" : field->name);
    struct iso_text own_text = ISO_TEXT_IN(finding->own.value);
    struct iso_text other_text = ISO_TEXT_IN(finding->other.value);
    iso_describe_field(&own_text, field, own->data + start);
    iso_describe_field(&other_text, field, theirs->data + start);
}

void iso_diverge_on_item(struct iso_thread *thread, const struct iso_item *own,
                         const struct iso_item *theirs, const struct iso_progress *progress) {
    struct iso_finding *finding = &thread->finding;
    uint64_t offset = progress->offset;
    stop_on_argument(thread, own->argument, "the variants passed different data");
    iso_hint_on_item(thread, own, theirs, offset);
    size_t at = 0, common = iso_min(own->size, theirs->size);
    while (at < common && own->data[at] == theirs->data[at])
        at++;
    bool is_buffer = iso_operation(thread)->arguments[own->argument].kind != ISO_KIND_PATH;
    size_t element = iso_types[own->type].size;
    if (own->type == ISO_TYPE_BYTES && theirs->type == ISO_TYPE_BYTES) {
        finding->has_offset = true;
        finding->offset = offset + at;
    }
    if (finding->has_offset && (is_buffer || common > ISO_LINE_SIZE / 2)) {
        describe_window(&finding->own, own, at, progress);
        describe_window(&finding->other, theirs, at, progress);
    } else if (!finding->has_offset && own->type == theirs->type &&
               at < common - (common % element)) {
        describe_fields(finding, own, theirs, offset, at);
    } else {
        struct iso_text own_text = ISO_TEXT_IN(finding->own.value);
        struct iso_text other_text = ISO_TEXT_IN(finding->other.value);
        iso_describe_item(&own_text, own);
        iso_describe_item(&other_text, theirs);
    }
}

void iso_diverge_on_result(struct iso_thread *thread, enum iso_status status) {
    if (status == ISO_MALFORMED) {
        iso_side_did(&iso_diverge(thread, ISO_LEADER, "the monitors do not agree")->other,
                     "sent a result that is not this call's");
        return;
    }
    struct iso_finding *finding = &thread->finding;
    const struct iso_call *call = &thread->call;
    unsigned culprit = call->culprit, capacity = 0;
    uint64_t room = iso_own_capacity(thread, &capacity);
    if (status == ISO_TOO_BIG && room != UINT64_MAX)
        culprit = capacity;
    stop_on_argument(thread, culprit, "a follower cannot take the leader's result");
    struct iso_text own = ISO_TEXT_IN(finding->own.value);
    if (status == ISO_FAULT) {
        iso_text_add(&own, "<bad address>");
    } else if (culprit == capacity && room != UINT64_MAX) {
        iso_text_add(&own, "has room for ");
        iso_text_number(&own, room, 10);
    } else {
        iso_text_add(&own, "is too small for the result");
    }
    thread->theirs.has_result = true;
    thread->theirs.result = call->result;
    struct iso_text other = ISO_TEXT_IN(finding->other.value);
    iso_text_add(&other, "returned ");
    iso_describe_result(&other, &thread->theirs);
    iso_side_called(&finding->other, &thread->theirs);
}
