// Makes a real call as a leader would, and checks that a follower ends up with the same memory.
//
// Prints a line for the call, and one for each fault of its spec. ../results.py explains those.
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "arena.h"
#include "tape.h"

#ifdef __i386__
#define OWN_ABI ISO_ABI_I386
#else
#define OWN_ABI ISO_ABI_X86_64
#endif

struct variant {
    struct image image;
    struct iso_call call;
    struct tape inputs;
};

// The stranger is a second follower, with other garbage where the leader has poison.
static struct variant leader, follower, stranger;
static struct image before, after;
static struct tape outputs;

static void report(const char *fault) {
    dprintf(STDOUT_FILENO, "fault %s 0 0\n", fault);
}

static void enter(struct variant *variant, long number, const long *words) {
    static struct iso_scratch scratch;
    const struct iso_abi *abi = iso_abis[OWN_ABI];
    struct iso_registers registers = {.audit_arch = abi->audit_arch, .number = number};
    for (size_t i = 0; i < ISO_MAX_WORDS; i++)
        registers.words[i] = (unsigned long)words[i];
    variant->call =
        (struct iso_call){.abi = abi, .memory = &variant->image.memory, .scratch = &scratch};
    iso_decode(&variant->call, &registers);
    iso_put_inputs(&variant->call, blank_tape(&variant->inputs));
}

static const struct iso_operation *operation(void) {
    return &iso_operations[leader.call.form->operation];
}

// Whether the spec takes the buffer for an `address`, and so does not follow the pointer.
static bool is_opaque(const struct buffer *buffer) {
    for (size_t i = 0; i < operation()->count; i++) {
        int word = leader.call.form->word_of[i];
        bool is_followed = leader.call.natives[i] != 0; // as an optional unpacked struct is
        if (operation()->arguments[i].kind == ISO_KIND_ADDRESS && !is_followed &&
            word != ISO_NO_WORD && buffer_at(leader.call.words[word]) == buffer)
            return true;
    }
    return false;
}

static void change_poison(struct image *image) {
    for (size_t i = 0; i < buffer_count; i++)
        for (size_t at = 0; at < buffers[i].size; at++)
            if (image->bytes[i][at] == poison && !buffers[i].is_waived[at])
                image->bytes[i][at] = ~poison;
}

static bool stranger_matches(void) {
    for (size_t i = 0; i < operation()->count; i++)
        if (operation()->arguments[i].is_compared &&
            stranger.call.values[i] != leader.call.values[i])
            return false;
    return tapes_are_equal(&stranger.inputs, &leader.inputs);
}

static const char *fault_of_byte(size_t i, size_t at) {
    uint8_t old = before.bytes[i][at], real = after.bytes[i][at];
    uint8_t delivered = follower.image.bytes[i][at];
    bool is_delivered = follower.image.is_written[i][at];
    if (old != poison && !follower.image.is_read[i][at])
        return "unread";
    if (real != old && !is_delivered)
        return leader.image.is_read[i][at] ? "withheld" : "undeclared";
    if (real != old)
        return delivered == real ? NULL : "garbled";
    if (delivered != real)
        return buffers[i].has_gaps && real == poison && delivered == 0 ? NULL : "clobbered";
    return is_delivered && real == poison && stranger.image.bytes[i][at] == poison ? "surplus"
                                                                                   : NULL;
}

static void compare_buffer(size_t i) {
    if (is_opaque(&buffers[i])) {
        report("opaque");
        return;
    }
    for (size_t at = 0; at < buffers[i].size; at++) {
        const char *fault = buffers[i].is_waived[at] ? NULL : fault_of_byte(i, at);
        if (fault)
            dprintf(STDOUT_FILENO, "fault %s %zu %zu\n", fault, buffers[i].size, at);
    }
}

static void replicate(long result) {
    take_image(&leader.image); // its reads are now those of the outputs
    iso_collect_result(&leader.call, (unsigned long)result);
    if (iso_put_outputs(&leader.call, blank_tape(&outputs)) != ISO_OK ||
        iso_deliver(&follower.call, leader.call.result, &outputs.stream) != ISO_OK ||
        outputs.played != outputs.count)
        report("undelivered");
    outputs.played = 0;
    iso_deliver(&stranger.call, leader.call.result, &outputs.stream);
    if ((long)follower.call.native_result != result)
        report("result");
    if (!iso_is_error(result) && (leader.image.has_strayed || follower.image.has_strayed))
        report("overrun");
}

static void compare(long result) {
    if (result == -EFAULT)
        report("efault");
    if (!stranger_matches())
        report("garbage");
    replicate(result);
    for (size_t i = 0; i < buffer_count; i++)
        compare_buffer(i);
}

bool is_specified(long number, const long *words) {
    take_image(&leader.image);
    enter(&leader, number, words);
    return !leader.call.gap.what;
}

long checked_call(const char *file, int line, long number, const long *words) {
    take_image(&before);
    take_image(&leader.image);
    take_image(&follower.image);
    take_image(&stranger.image);
    change_poison(&stranger.image);
    enter(&leader, number, words);
    enter(&follower, number, words);
    enter(&stranger, number, words);

    pid_t caller = getpid();
    long result = raw_call(number, words);
    if (getpid() != caller) // the call has made a child
        _exit(0);
    take_image(&after);

    dprintf(STDOUT_FILENO, "call %s:%d %s %s %ld\n", basename(file), line, leader.call.syscall,
            operation()->name, iso_is_error(result) ? -result : 0);
    if (leader.call.refusal)
        report("unspecified");
    else
        compare(result);
    retire_buffers();
    return result;
}
