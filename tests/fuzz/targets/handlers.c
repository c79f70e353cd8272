// The generated handlers, with any registers and memory, and with any items to deliver.
//
// The input is two ABIs, one step, and then what happens to each item on its way. It is played
// twice over different junk, since nothing may depend on what an earlier call has left behind.
#include <stdlib.h>
#include <string.h>

#include "scene.h"

enum {
    MAX_ITEMS = 64,
};

struct play {
    struct iso_stream stream;
    struct iso_call *call;
    struct input fate;
    struct iso_item items[MAX_ITEMS];
    size_t count, next;
    uint8_t *delivered; // the data of the last item
    uint64_t digest;    // of all that a monitor or a variant could observe
};

static void observe(struct play *play, const void *bytes, size_t size) {
    play->digest = add_to_digest(play->digest, bytes, size);
}

static enum iso_flow put(struct iso_stream *stream, const struct iso_item *item) {
    struct play *play = (struct play *)stream;
    REQUIRE(item->argument < iso_operations[play->call->form->operation].count);
    REQUIRE(item->type < ISO_TYPE_COUNT && item->size <= ISO_CHUNK);
    REQUIRE(item->is_last || !item->is_fault);
    uint32_t header[] = {item->argument, item->is_last, item->is_fault, item->type};
    observe(play, header, sizeof header);
    observe(play, item->data, item->size);
    MILESTONE(item->size == ISO_CHUNK, "a whole chunk");
    MILESTONE(item->is_fault, "a bad pointer");
    if (play->call->phase == ISO_COMPARING)
        return ISO_FLOW_MORE;
    if (play->count == MAX_ITEMS)
        return ISO_FLOW_STOP;
    play->items[play->count] = *item;
    play->items[play->count++].data = exact_copy(item->data, item->size);
    return ISO_FLOW_MORE;
}

// An item keeps only what wire.c makes sure of.
static bool get(struct iso_stream *stream, struct iso_item *item) {
    struct play *play = (struct play *)stream;
    struct input *fate = &play->fate;
    uint64_t changes = take(fate, 1);
    if (play->count == 0 || (play->next >= play->count && !changes))
        return false;
    const struct iso_item *original = &play->items[play->next % play->count];
    *item = *original;
    play->next += !(changes & 1);
    item->is_last ^= (changes & 2) != 0;
    item->is_fault ^= (changes & 4) != 0;
    if (changes & 8)
        item->argument = take(fate, 1) % ISO_MAX_ARGUMENTS;
    if (changes & 16)
        item->type = take(fate, 2) % ISO_TYPE_COUNT;
    if (changes & 32)
        item->size = take(fate, 2) % (ISO_CHUNK + 1);
    free(play->delivered);
    item->data = play->delivered = calloc(item->size, 1);
    for (size_t at = 0; at < item->size && original->size > 0; at += original->size)
        memcpy(play->delivered + at, original->data, iso_min(original->size, item->size - at));
    if (changes & 64)
        scramble(fate, play->delivered, item->size);
    if (changes & 128)
        take_bytes(fate, play->delivered, iso_min(item->size, take(fate, 1)));
    iso_may_not_fit(item);
    return true;
}

static uint64_t alias(struct iso_aliases *aliases, uint64_t value) {
    (void)aliases;
    return value >> 33;
}

static void make_call(struct play *play, struct iso_call *call, struct request *request) {
    call->memory = &request->memory.functions;
    iso_decode(call, &request->registers);
    REQUIRE(call->form->operation < ISO_OP_COUNT && !call->form->select);
    play->call = call;
    REQUIRE(iso_put_inputs(call, &play->stream) == ISO_OK);
    REQUIRE(request->memory.writes == 0);
    REQUIRE(call->refusal == 0 || iso_is_error(-call->refusal));
    observe(play, call->values, sizeof call->values);
    observe(play, &call->refusal, sizeof call->refusal);
}

static uint64_t play_over(struct input input, uint8_t junk) {
    static struct iso_scratch scratch;
    struct iso_call leader = {.abi = take_abi(&input), .scratch = &scratch};
    struct iso_call follower = {.abi = take_abi(&input), .scratch = &scratch};
    struct iso_aliases aliases = {alias, alias};
    struct step step;
    take_step(&input, leader.abi, follower.abi, &step);
    leader.aliases = follower.aliases = take(&input, 1) & 1 ? &aliases : NULL;
    uint64_t error_in_result = take(&input, 1) & 1 ? take(&input, 8) : 0;
    struct play play = {.stream = {put, get}, .fate = input};

    memset(&scratch, junk, sizeof scratch);
    make_call(&play, &leader, &step.leader);
    leader.memory = &step.after.functions;
    iso_collect_result(&leader, step.returned);
    iso_put_outputs(&leader, &play.stream);

    memset(&scratch, junk, sizeof scratch);
    make_call(&play, &follower, &step.follower);
    enum iso_status status =
        iso_deliver(&follower, (int64_t)((uint64_t)leader.result ^ error_in_result), &play.stream);
    MILESTONE(status == ISO_OK && step.follower.memory.writes, "a delivery");
    MILESTONE(status == ISO_MALFORMED, "a malformed item");
    MILESTONE(status == ISO_TOO_BIG, "too much to deliver");
    uint64_t ends[] = {(uint64_t)leader.result, (uint64_t)follower.native_result, status,
                       step.after.writes, step.follower.memory.writes};
    observe(&play, ends, sizeof ends);

    for (size_t i = 0; i < play.count; i++)
        free((void *)play.items[i].data);
    free(play.delivered);
    free_step(&step);
    return play.digest;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    struct input input = {data, size};
    REQUIRE(play_over(input, 0) == play_over(input, 0xa5));
    return 0;
}
