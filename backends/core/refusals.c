// Calls that nobody runs, and the one log line that each kind of them gets.
#include "describe.h"
#include "internal.h"

// Remembers a bounded number of refusals. Past that the log is silent, so it cannot be flooded.
static bool is_first_time(struct iso_variant *variant, const struct iso_call *call) {
    for (size_t i = 0; i < variant->logged_count; i++)
        if (variant->logged[i].number == call->number &&
            variant->logged[i].selector == call->selector &&
            variant->logged[i].operation == call->form->operation)
            return false;
    if (variant->logged_count == ISO_COUNT(variant->logged))
        return false;
    variant->logged[variant->logged_count++] =
        (struct iso_logged){call->number, call->form->operation, call->selector};
    return true;
}

static void describe_unknown(struct iso_text *text, const struct iso_call *call) {
    if (call->syscall) {
        iso_text_add(text, call->syscall);
    } else {
        iso_text_add(text, "syscall ");
        iso_text_signed(text, (int32_t)call->number);
    }
    if (call->has_selector) {
        iso_text_add(text, " command ");
        iso_text_number(text, call->selector, 16);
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
        describe_unknown(&text, call);
    }
    iso_text_add(&text, ", so it fails with ");
    iso_describe_value(&text, ISO_KIND_SET, ISO_SET_ERRNO, (uint64_t)error);
    iso_backend(thread)->log(thread->task, line);
}

static int refuse(struct iso_thread *thread, int error, const char *why) {
    iso_log_refusal(thread, error, why);
    return error;
}

int iso_refusal(struct iso_thread *thread) {
    const struct iso_call *call = &thread->call;
    if (call->form->operation == ISO_OP_UNKNOWN) {
        int error = (int)call->values[0];
        return error == ISO_EFAULT ? error : refuse(thread, error, NULL);
    }
    if (thread->rule.run == ISO_RUN_REFUSE)
        return refuse(thread, thread->rule.error, " is refused by the policy");

    const struct iso_operation *operation = iso_operation(thread);
    for (unsigned i = 0; thread->rule.run == ISO_RUN_LEADER && i < operation->count; i++)
        if (iso_is_descriptor(operation->arguments[i].kind) && call->values[i] == ISO_CLASS_PRIVATE)
            return refuse(thread, ISO_EBADF, " would share a private file");
    return 0;
}
