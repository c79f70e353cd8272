// Mapping a file that only the leader has open. Each follower maps the same file for itself,
// read-only or as a private copy, while the leader still holds it. One on another machine maps a
// copy of the bytes that the leader sends it.
#include "hooks.h"
#include "wire.h"

enum {
    MAX_COPY = 256 << 20,
    LARGEST_PAGE = 65536, // a program may read on to the end of its last page
};

// How many bytes of a file the call maps.
static uint64_t mapped_bytes(const struct iso_thread *thread, uint64_t file_size) {
    uint64_t rest = file_size - iso_min(file_size, iso_value_named(thread, "offset"));
    return iso_min(rest, iso_min(rest, iso_value_named(thread, "length")) + LARGEST_PAGE);
}

static bool send_copy(struct iso_thread *thread, unsigned peer, uint64_t file_size) {
    struct iso_wire_mapping plan;
    ISO_PUT(plan.file_size, file_size);
    if (!iso_send(thread, peer, ISO_FRAME_PLAN, ISO_PAYLOAD(plan)))
        return false;
    uint64_t offset = iso_value_named(thread, "offset"), rest = mapped_bytes(thread, file_size);
    struct iso_item item = {.data = thread->scratch.canonical};
    while (rest > 0 && !item.is_fault) {
        item.size = (uint32_t)iso_min(rest, ISO_CHUNK);
        item.is_fault =
            !iso_backend(thread)->read_mapped(thread->task, (int)iso_value_named(thread, "fd"),
                                              offset, thread->scratch.canonical, item.size);
        offset += item.size;
        rest -= item.size;
        item.size = item.is_fault ? 0 : item.size;
        if (!iso_send(thread, peer, ISO_FRAME_ITEM, &item))
            return false;
    }
    return true;
}

static bool send_plans(struct iso_thread *thread, struct iso_plan plan, uint64_t file_size) {
    struct iso_item item = {.size = (uint32_t)plan.size, .data = plan.data};
    for (unsigned peer = 1; peer < iso_variant(thread)->count; peer++)
        if (!(thread->links[peer]->is_remote ? send_copy(thread, peer, file_size)
                                             : iso_send(thread, peer, ISO_FRAME_PLAN, &item)))
            return false;
    return true;
}

static bool lead_mapping(struct iso_thread *thread, uint64_t *words) {
    unsigned descriptor = iso_argument_named(thread, "fd");
    if (thread->call.in_memory || thread->call.form->word_of[descriptor] == ISO_NO_WORD) {
        iso_refuse(thread, ISO_ENODEV, " has no register for a follower's own descriptor");
        return true;
    }
    struct iso_plan plan = {thread->scratch.native, ISO_CHUNK};
    bool is_shared = (iso_value_named(thread, "flags") & ISO_MAP_TYPE) != ISO_MAP_PRIVATE;
    uint64_t file_size = 0;
    int error = iso_backend(thread)->plan_mapping(
        thread->task, (int)thread->call.values[descriptor], is_shared, &plan, &file_size);
    error = iso_canonical_error(thread, error);
    if (error) {
        iso_refuse(thread, error,
                   error != ISO_ENODEV ? NULL
                                       : " is not of a plain file, or could become writable");
        return true;
    }
    if (mapped_bytes(thread, file_size) > MAX_COPY && iso_has_remote_link(thread)) {
        iso_refuse(thread, ISO_ENODEV, " is of more than 256 MiB, too much to copy to a follower");
        return true;
    }
    // The followers go first, since they have more ways to fail.
    if (!send_plans(thread, plan, file_size) || !iso_await_consent(thread, &error))
        return false;
    if (!error)
        return iso_execute(thread, words);
    iso_refuse(thread, error, " is of a file that a follower cannot map");
    return true;
}

// Takes all the items even if it has no copy to put them in. Returns whether the copy is whole.
static bool fill_copy(struct iso_thread *thread, int copy, uint64_t rest) {
    const struct iso_item *item = &thread->frame.item;
    bool is_whole = copy >= 0;
    for (uint64_t offset = iso_value_named(thread, "offset"); rest > 0; rest -= item->size) {
        if (!iso_expect(thread, ISO_FRAME_ITEM, ISO_WAIT_FOREVER) || item->is_fault)
            return false;
        if (item->size != iso_min(rest, ISO_CHUNK)) {
            iso_reject_frame(thread, ISO_LEADER);
            return false;
        }
        is_whole = is_whole && iso_backend(thread)->write_copy(thread->task, copy, offset,
                                                               item->data, item->size);
        offset += item->size;
    }
    return is_whole;
}

// Returns the variant's descriptor, or a negative errno.
static int receive_copy(struct iso_thread *thread, struct iso_plan plan) {
    const struct iso_backend *backend = iso_backend(thread);
    uint64_t file_size = iso_get(plan.data, iso_min(plan.size, sizeof(struct iso_wire_mapping)));
    uint64_t size = mapped_bytes(thread, file_size);
    if (size > MAX_COPY) {
        iso_reject_frame(thread, ISO_LEADER);
        return (int)iso_native_error(thread, ISO_EINVAL);
    }
    int copy = backend->create_copy(thread->task, file_size);
    bool is_whole = fill_copy(thread, copy, size);
    return copy < 0 ? copy : backend->seal_copy(thread->task, copy, is_whole);
}

static int64_t map_and_close(struct iso_thread *thread, int descriptor, int word) {
    uint64_t words[ISO_MAX_WORDS];
    __builtin_memcpy(words, thread->call.words, sizeof words);
    words[word] = (uint64_t)descriptor;
    int64_t result = iso_backend(thread)->inject(thread->task, thread->call.number, words);
    ISO_SERVE(thread, CLOSE, (uint64_t)descriptor);
    return result;
}

static int map_too(struct iso_thread *thread, struct iso_plan plan) {
    struct iso_call *call = &thread->call;
    int word = (int)call->form->word_of[iso_argument_named(thread, "fd")];
    if (call->in_memory || word == ISO_NO_WORD)
        return ISO_ENODEV;
    int descriptor = thread->links[ISO_LEADER]->is_remote
                         ? receive_copy(thread, plan)
                         : iso_backend(thread)->open_planned(thread->task, plan);
    int64_t result = descriptor < 0 ? descriptor : map_and_close(thread, descriptor, word);
    if (iso_is_error(result))
        return iso_canonical_error(thread, (int)-result);
    iso_collect_result(call, (uint64_t)result);
    return 0;
}

// Its own address is already the call's result.
static void follow_mapping(struct iso_thread *thread, int64_t result) {
    (void)thread, (void)result;
}

const struct iso_hooks iso_mapping_hooks = {lead_mapping, map_too, follow_mapping, true};
