#include "hint.h"

#include "benign.h"
#include "describe.h"
#include "wire.h"

enum {
    LAST_STANDARD_STREAM = 2,
};

static void advise(struct iso_thread *thread, const char *advice) {
    struct iso_text text = ISO_TEXT_IN(thread->finding.advice);
    iso_text_add(&text, advice);
}

void iso_hint_nothing(struct iso_thread *thread) {
    advise(thread, "No rule can declare this benign: rules cover only differences in what the "
                   "variants pass to one call.");
}

static bool can_have_rule(struct iso_thread *thread) {
    if (iso_policy_executes_code(iso_variant(thread)->policy, thread->call.form->operation))
        advise(thread, "No rule can declare this benign: the call can execute code.");
    else if (thread->rule.run != ISO_RUN_LEADER)
        advise(thread, "No rule can declare this benign: the leader does not make this call on "
                       "behalf of the others.");
    else
        return true;
    return false;
}

static const char *class_name(uint64_t class) {
    static const struct {
        uint64_t class;
        const char *name;
    } names[] = {{ISO_CLASS_FILE, "file"},     {ISO_CLASS_DIRECTORY, "directory"},
                 {ISO_CLASS_PIPE, "pipe"},     {ISO_CLASS_SOCKET, "socket"},
                 {ISO_CLASS_DEVICE, "device"}, {ISO_CLASS_OTHER, "other"}};
    for (size_t i = 0; i < ISO_COUNT(names); i++)
        if (names[i].class == class)
            return names[i].name;
    return NULL;
}

// A standard stream keeps its number from run to run, and any other descriptor only its class.
static void add_class(struct iso_text *text, const struct iso_thread *thread) {
    const char *name = NULL;
    unsigned count = 0;
    for (unsigned i = 0; i < iso_operation(thread)->count; i++) {
        if (!iso_is_descriptor(iso_operation(thread)->arguments[i].kind))
            continue;
        count++;
        if (thread->call.values[i] > LAST_STANDARD_STREAM)
            name = class_name(thread->subjects[ISO_MAX_ARGUMENTS + i]);
    }
    if (count != 1 || !name)
        return;
    iso_text_add(text, "    descriptors: [");
    iso_text_add(text, name);
    iso_text_add(text, "]\n");
}

static bool is_number(enum iso_kind kind) {
    return kind == ISO_KIND_SIGNED || kind == ISO_KIND_UNSIGNED || kind == ISO_KIND_HEX ||
           kind == ISO_KIND_OCTAL || kind == ISO_KIND_POSITION;
}

// The constant that a value is, or the flags that two values share.
static bool add_constants(struct iso_text *text, const struct iso_set *set, uint64_t own,
                          uint64_t theirs) {
    bool has_any = false;
    for (size_t i = 0; i < set->count && (set->is_flags || !has_any); i++) {
        const struct iso_name *name = &set->names[i];
        bool is_flag = name->mask == name->bits && name->bits && !(name->bits & (name->bits - 1));
        if (set->is_flags ? !is_flag || !(own & theirs & name->bits)
                          : own != name->bits || theirs != name->bits)
            continue;
        const char *opening = set->is_flags ? "all: [" : "is: [";
        iso_text_add(text, has_any ? ", " : opening);
        iso_text_add(text, name->name);
        has_any = true;
    }
    return has_any;
}

// Adds an operator and an open list, if a condition on this argument is likely to hold again.
static bool add_test(struct iso_text *text, const struct iso_thread *thread, unsigned index,
                     bool is_culprit) {
    const struct iso_argument *argument = &iso_operation(thread)->arguments[index];
    uint64_t own = thread->call.values[index], theirs = thread->theirs.values[index];
    if (!argument->is_compared)
        return false;
    if (argument->kind == ISO_KIND_SET)
        return add_constants(text, &iso_sets[argument->set], own, theirs);
    bool is_standard =
        iso_is_descriptor(argument->kind) && own == theirs && own <= LAST_STANDARD_STREAM;
    if (!is_standard && !(is_culprit && is_number(argument->kind)))
        return false;
    iso_text_add(text, "is: [");
    iso_describe_value(text, argument->kind, argument->set, theirs);
    if (own != theirs) {
        iso_text_add(text, ", ");
        iso_describe_value(text, argument->kind, argument->set, own);
    }
    return true;
}

static void add_conditions(struct iso_text *text, const struct iso_thread *thread,
                           unsigned culprit) {
    const char *opening = "    when:\n";
    for (unsigned i = 0; i < iso_operation(thread)->count; i++) {
        char buffer[ISO_LINE_SIZE];
        struct iso_text test = ISO_TEXT_IN(buffer);
        if (!add_test(&test, thread, i, i == culprit))
            continue;
        const char *pieces[] = {opening, "      ", iso_operation(thread)->arguments[i].name,
                                ": {",   buffer,   "]}\n"};
        for (size_t piece = 0; piece < ISO_COUNT(pieces); piece++)
            iso_text_add(text, pieces[piece]);
        opening = "";
    }
}

// `culprit` is the argument that the rule stops comparing, or ISO_MAX_ARGUMENTS.
static void propose(struct iso_thread *thread, const char *benign, unsigned culprit,
                    bool needs_lockstep) {
    struct iso_text text = ISO_TEXT_IN(thread->finding.policy);
    iso_text_add(&text, "version: 1\nrules:\n  - calls: [");
    iso_text_add(&text, iso_operation(thread)->name);
    iso_text_add(&text, "]\n");
    add_class(&text, thread);
    add_conditions(&text, thread, culprit);
    iso_text_add(&text, needs_lockstep ? "    tier: high\n" : "");
    iso_text_add(&text, "    benign: {");
    iso_text_add(&text, benign);
    iso_text_add(&text, "}\n    why: FILL IN why this difference is harmless\n");
    advise(thread, culprit == ISO_MAX_ARGUMENTS
                       ? "If you know that this difference is harmless, this policy allows it:"
                       : "If you know that this difference is harmless, this policy allows it, by "
                         "no longer comparing the argument:");
}

static void propose_argument(struct iso_thread *thread, unsigned argument) {
    char *benign = (char *)thread->scratch.native;
    struct iso_text text = iso_text_in(benign, ISO_LINE_SIZE);
    iso_text_add(&text, "arguments: [");
    iso_text_add(&text, iso_operation(thread)->arguments[argument].name);
    iso_text_add(&text, "]");
    propose(thread, benign, argument, false);
}

static void propose_stream(struct iso_thread *thread, unsigned data, bool has_equal_start) {
    if (has_equal_start && iso_operation(thread)->arguments[data].length != ISO_MAX_ARGUMENTS)
        propose(thread, "stream: true", ISO_MAX_ARGUMENTS, true);
    else
        advise(thread, "No rule can declare this benign: the data differs in length, and is not "
                       "one stream that is split differently.");
}

struct comparison {
    struct iso_stream stream;
    struct iso_thread *thread;
    unsigned data;
    bool has_equal_start;
};

// The run is stopping, so the rest of the leader's call may never come.
static bool next_of_theirs(struct iso_thread *thread) {
    struct iso_frame *frame = &thread->frame;
    if (!iso_receive(thread, ISO_LEADER, ISO_WAIT_BRIEFLY))
        return false;
    frame->is_held = frame->kind != ISO_FRAME_ITEM || frame->sequence != thread->sequence;
    if (!frame->is_held)
        iso_record_add(&thread->theirs, &frame->item);
    return !frame->is_held;
}

static enum iso_flow compare_start(struct iso_stream *stream, const struct iso_item *own) {
    struct comparison *comparison = (struct comparison *)stream;
    const struct iso_item *theirs = &comparison->thread->frame.item;
    if (own->argument != comparison->data)
        return ISO_FLOW_NEXT_ARGUMENT;
    do {
        if (!next_of_theirs(comparison->thread))
            return ISO_FLOW_STOP;
    } while (theirs->argument != own->argument);
    size_t common = iso_min(own->size, theirs->size);
    comparison->has_equal_start =
        common > 0 && __builtin_memcmp(own->data, theirs->data, common) == 0;
    return comparison->has_equal_start && !theirs->is_last ? ISO_FLOW_MORE : ISO_FLOW_STOP;
}

void iso_hint_on_value(struct iso_thread *thread, unsigned argument) {
    const struct iso_argument *arguments = iso_operation(thread)->arguments;
    struct comparison comparison = {.stream.put = compare_start, .thread = thread};
    if (!can_have_rule(thread))
        return;
    if (iso_find_stream(thread->call.form->operation, &comparison.data) &&
        arguments[comparison.data].length == argument) {
        iso_put_inputs(&thread->call, &comparison.stream);
        propose_stream(thread, comparison.data, comparison.has_equal_start);
    } else if (is_number(arguments[argument].kind) || arguments[argument].kind == ISO_KIND_SET) {
        propose_argument(thread, argument);
    } else {
        advise(thread, "No rule is suggested: the variants would go on with different ideas of "
                       "what the call has done.");
    }
}

void iso_hint_on_item(struct iso_thread *thread, const struct iso_item *own,
                      const struct iso_item *theirs, uint64_t offset) {
    const struct iso_argument *argument = &iso_operation(thread)->arguments[own->argument];
    if (!can_have_rule(thread))
        return;
    if (own->is_fault || theirs->is_fault) {
        advise(thread, "No rule is suggested: a variant passed a bad address.");
        return;
    }
    size_t common = iso_min(own->size, theirs->size);
    bool is_equal = __builtin_memcmp(own->data, theirs->data, common) == 0;
    bool is_even = (own->size == theirs->size && own->is_last == theirs->is_last) ||
                   (iso_rule_has(thread, ISO_BENIGN_STREAM) && argument->is_data && !is_equal);
    bool are_bytes = own->type == ISO_TYPE_BYTES && theirs->type == ISO_TYPE_BYTES;
    char *benign = (char *)thread->scratch.native; // items lie in the other half
    struct iso_text text = iso_text_in(benign, ISO_POLICY_SIZE / 2);
    if (!is_even && argument->is_data)
        propose_stream(thread, own->argument, is_equal && offset + common > 0);
    else if (is_even && are_bytes &&
             (argument->kind == ISO_KIND_PATH ? iso_hint_template : iso_hint_texts)(
                 &text, own->data, theirs->data, common))
        propose(thread, benign, ISO_MAX_ARGUMENTS, false);
    else
        propose_argument(thread, own->argument);
}
