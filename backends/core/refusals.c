// Calls that nobody runs, and the one log line that each kind of them gets.
#include "describe.h"
#include "internal.h"

// Remembers a bounded number of refusals. Past that the log is silent, so it cannot be flooded.
static bool is_first_time(struct iso_variant *variant, const struct iso_call *call) {
    for (size_t i = 0; i < variant->logged_count; i++) {
        const struct iso_logged *logged = &variant->logged[i];
        if (logged->number == call->number && logged->operation == call->form->operation &&
            logged->gap.selector == call->gap.selector && logged->gap.what == call->gap.what)
            return false;
    }
    if (variant->logged_count == ISO_COUNT(variant->logged))
        return false;
    variant->logged[variant->logged_count++] =
        (struct iso_logged){call->number, call->form->operation, call->gap};
    return true;
}

static void describe_gap(struct iso_text *text, const struct iso_call *call) {
    if (call->syscall) {
        iso_text_add(text, call->syscall);
    } else {
        iso_text_add(text, "syscall ");
        iso_text_signed(text, (int32_t)call->number);
    }
    if (call->gap.what) {
        iso_text_add(text, " ");
        iso_text_add(text, call->gap.what);
        iso_text_add(text, " ");
        iso_text_number(text, call->gap.selector, 16);
    }
    iso_text_add(text, " on ");
    iso_text_add(text, call->abi->name);
    iso_text_add(text, " has no spec");
}

void iso_log_refusal(struct iso_thread *thread, int error, const char *why) {
    const struct iso_call *call = &thread->call;
    if (!is_first_time(iso_variant(thread), call))
        return;
    char *line = (char *)thread->scratch.canonical;
    struct iso_text text = iso_text_in(line, 2 * (size_t)ISO_LINE_SIZE);
    if (why) {
        iso_describe_call(&text, iso_current(thread));
        iso_text_add(&text, why);
    } else {
        describe_gap(&text, call);
    }
    iso_text_add(&text, ", so it fails with ");
    iso_describe_value(&text, ISO_KIND_SET, ISO_SET_ERRNO, (uint64_t)error);
    if (!why && call->gap.spec) {
        iso_text_add(&text, "; add it to ");
        iso_text_add(&text, call->gap.spec);
    }
    iso_backend(thread)->log(thread->task, line);
}

static void object(struct iso_thread *thread, int error, const char *why) {
    if (thread->call.refusal)
        return;
    thread->call.refusal = error;
    thread->objection = why;
}

static void screen_number(struct iso_thread *thread, enum iso_kind kind, int32_t value) {
    if (kind == ISO_KIND_PID) {
        if (value > 0 && iso_backend(thread)->is_off_limits(thread->task, value))
            object(thread, ISO_EPERM, ISO_REACHES_IN);
    } else if (thread->rule.run == ISO_RUN_LEADER &&
               iso_descriptor_get(&thread->process->descriptors, value) == ISO_DESCRIPTOR_PRIVATE) {
        object(thread, ISO_EBADF, " would share a private file");
    }
}

void iso_screen_item(struct iso_thread *thread, const struct iso_item *item) {
    iso_visit_fields(thread, item, screen_number);
}

// A negative clock id holds a complemented number above three bits for its type: the pid whose
// processor time it is, or the descriptor of a clock device.
static void screen_clock(struct iso_thread *thread, int32_t clock) {
    enum {
        TYPE_BITS = 3,
        TYPE_MASK = 7,
        DEVICE = 3
    };
    if (clock < 0)
        screen_number(thread, (clock & TYPE_MASK) == DEVICE ? ISO_KIND_FD : ISO_KIND_PID,
                      ~clock >> TYPE_BITS);
}

static void screen_values(struct iso_thread *thread) {
    const struct iso_operation *operation = iso_operation(thread);
    const struct iso_call *call = &thread->call;
    for (unsigned i = 0; i < operation->count; i++) {
        enum iso_kind kind = operation->arguments[i].kind;
        if (iso_is_descriptor(kind) && call->values[i] == ISO_CLASS_PRIVATE)
            screen_number(thread, kind, (int32_t)call->natives[i]);
        else if (kind == ISO_KIND_PID && call->values[i] != ISO_CLASS_SELF)
            screen_number(thread, kind, (int32_t)call->values[i]);
        else if (kind == ISO_KIND_SET && operation->arguments[i].set == ISO_SET_CLOCK)
            screen_clock(thread, (int32_t)call->values[i]);
    }
}

int iso_refusal(struct iso_thread *thread) {
    const struct iso_call *call = &thread->call;
    if (thread->rule.run == ISO_RUN_REFUSE)
        object(thread, thread->rule.error, " is refused by the policy");
    screen_values(thread);
    // A bad pointer is the program's own business, as it is natively.
    if (call->refusal && call->refusal != ISO_EFAULT)
        iso_log_refusal(thread, call->refusal, thread->objection);
    return call->refusal;
}
