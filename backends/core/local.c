// Calls that one variant runs alone, and the private files that most of them are about.
#include "internal.h"
#include "paths.h"

enum {
    PRIVATE_DESCRIPTORS = 64,
    // Programs index arrays by descriptor, and select(2) takes none above this.
    HIGHEST_PRIVATE_BASE = 1024 - PRIVATE_DESCRIPTORS,
};

static bool find_private(struct iso_thread *thread, char *path) {
    const struct iso_variant *variant = iso_variant(thread);
    struct iso_process *process = thread->process;
    bool opens = iso_operation(thread)->result.kind == ISO_KIND_NEW_FD;
    if (opens && process->unloaded_program && iso_path_equal(path, process->unloaded_program)) {
        process->unloaded_program = NULL;
        return true;
    }
    if (path[0] != '/')
        return false;
    iso_path_normalize(path);
    iso_path_strip(path, variant->root); // as $ORIGIN yields it
    struct iso_private_path listed;
    if (!iso_path_find(variant->policy, path, &listed) || (opens && !listed.opens) ||
        (listed.needed_abis & ~variant->abis))
        return false;
    thread->private_path.is_program = listed.is_program;
    return !listed.is_program && variant->backend->find_private(thread->task, listed.from_root,
                                                                path, &thread->private_path.error);
}

void iso_classify_paths(struct iso_thread *thread, uint64_t *values) {
    const struct iso_operation *operation = iso_operation(thread);
    const struct iso_call *call = &thread->call;
    char *path = thread->private_path.text;
    thread->private_path.argument = -1;
    thread->private_path.error = 0;
    thread->private_path.is_program = false;
    for (unsigned i = 0; i < operation->count && thread->private_path.argument < 0; i++) {
        if (operation->arguments[i].kind != ISO_KIND_PATH || values[i] == 0 ||
            !iso_policy_asks_class(iso_variant(thread)->policy, call->form->operation, i))
            continue;
        bool is_implied = call->natives[i] == 0, is_fault = false;
        size_t length = is_implied ? 0
                                   : iso_read_text(call->memory, call->natives[i], path,
                                                   ISO_PATH_MAX, &is_fault);
        if (is_fault || length == ISO_PATH_MAX)
            continue;
        if (length == 0) {
            values[i] = ISO_CLASS_EMPTY;
            continue;
        }
        if (find_private(thread, path))
            values[i] = ISO_CLASS_PRIVATE;
        if (values[i] == ISO_CLASS_PRIVATE || thread->private_path.is_program)
            thread->private_path.argument = (int)i;
    }
}

// Points the call at the variant's own copy of the file. Returns 0, or the native error.
static int64_t redirect_path(struct iso_thread *thread, uint64_t *words) {
    if (thread->private_path.error)
        return -thread->private_path.error;
    size_t size = iso_length(thread->private_path.text) + 1;
    uint64_t address = iso_backend(thread)->lend(thread->task, thread->private_path.text, size);
    bool is_set = address &&
                  iso_set_argument(thread, words, (unsigned)thread->private_path.argument, address);
    return is_set ? 0 : iso_native_error(thread, ISO_ENOMEM);
}

void iso_find_program(struct iso_thread *thread, uint64_t *words) {
    if (thread->private_path.is_program &&
        iso_backend(thread)->find_program(thread->task, thread->private_path.text))
        redirect_path(thread, words);
}

// The lowest number that private descriptors should take.
static int private_base(const struct iso_thread *thread) {
    uint64_t limit = iso_backend(thread)->descriptor_limit(thread->task);
    return (int)iso_min(limit - iso_min(PRIVATE_DESCRIPTORS, limit / 4), HIGHEST_PRIVATE_BASE);
}

// To the lowest free number from `minimum`. Returns that, or a negative errno.
static int move_descriptor(struct iso_thread *thread, int descriptor, int minimum) {
    int64_t moved =
        ISO_SERVE(thread, FCNTL, (uint64_t)descriptor, ISO_F_DUPFD_CLOEXEC, (uint64_t)minimum);
    ISO_SERVE(thread, CLOSE, (uint64_t)descriptor);
    bool is_past_limit = moved == iso_native_error(thread, ISO_EINVAL);
    return (int)(is_past_limit ? iso_native_error(thread, ISO_EMFILE) : moved);
}

static int64_t adopt_descriptor(struct iso_thread *thread, int descriptor) {
    const struct iso_backend *backend = iso_backend(thread);
    struct iso_descriptors *table = &thread->process->descriptors;
    int minimum = iso_descriptor_first_free(table, private_base(thread));
    int moved = move_descriptor(thread, descriptor, minimum);
    if (moved >= 0 && !iso_descriptor_set(table, backend, moved, ISO_DESCRIPTOR_PRIVATE))
        iso_diverge(thread, iso_variant(thread)->index == ISO_LEADER,
                    "the descriptor table has no room for a private file");
    return moved;
}

static bool needs_watching(const struct iso_thread *thread) {
    const struct iso_operation *operation = iso_operation(thread);
    bool has_pid = operation->result.kind == ISO_KIND_PID;
    for (unsigned i = 0; i < operation->count; i++)
        has_pid |= operation->arguments[i].kind == ISO_KIND_PID;
    return has_pid || thread->private_path.argument >= 0;
}

void iso_run_local(struct iso_thread *thread) {
    const struct iso_backend *backend = iso_backend(thread);
    struct iso_call *call = &thread->call;
    iso_note_closed(thread);
    if (!needs_watching(thread)) {
        backend->release(thread->task);
        return;
    }
    uint64_t words[ISO_MAX_WORDS];
    __builtin_memcpy(words, call->words, sizeof words);
    int64_t result = thread->private_path.argument >= 0 ? redirect_path(thread, words) : 0;
    if (result == 0) {
        if (!iso_execute(thread, words))
            return;
        result = call->native_result;
        if (iso_operation(thread)->result.kind == ISO_KIND_NEW_FD && !iso_is_error(result))
            result = adopt_descriptor(thread, (int)result);
    }
    backend->finish(thread->task, result, &(struct iso_signal){0});
}
