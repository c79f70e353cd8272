// The engine, with frames from a leader or a follower that cannot be trusted.
//
// Both sides are real, so every exchange is valid until the link tampers with it. The input is two
// ABIs, a policy, some traits, the steps, and then the fate.
#include "frames.h"

#include <string.h>

#include "describe.h"
#include "testimony.h"
#include "wire.h"

enum trait {
    IS_REMOTE = 1,
    HAS_STATIC_FILES = 2,
    HAS_THREADS = 4,
    IS_TRACED = 8,
    HAS_LITTLE_MEMORY = 16,
};

enum {
    PID = 1000,
    STACK_SIZE = 256 * 1024,
};

struct stage stage;
static struct iso_task *tasks[2], *starting;
static struct step steps[MAX_STEPS];
static size_t step_count;

static void ignore_abort(struct iso_abort *abort) {
    (void)abort; // so a leader that has not waited goes on, and is caught
}

static void trace(struct iso_task *task, const struct iso_record *record) {
    (void)task;
    char line[ISO_LINE_SIZE];
    struct iso_text text = ISO_TEXT_IN(line);
    iso_describe_call(&text, record);
    if (record->has_result)
        iso_describe_result(&text, record);
}

// Whatever the leader has sent, the follower's finding reaches it as it is.
static void check_finding(const struct iso_thread *thread) {
    static struct iso_testimony given, taken;
    static uint8_t packed[sizeof given];
    iso_testify(&given, thread->id, thread);
    REQUIRE(iso_unpack_testimony(&taken, thread->id, packed, iso_pack_testimony(&given, packed)));
    const struct iso_finding *own = &thread->finding, *copy = &taken.finding;
    REQUIRE(own->reason[0] && own->own.call[0] && !strcmp(own->policy, copy->policy));
    REQUIRE(!strcmp(own->other.call, copy->other.call));
    REQUIRE(!strcmp(own->other.value, copy->other.value));
    MILESTONE(!stage.is_tampered, "a divergence");
    MILESTONE(own->policy[0], "a hint");
    MILESTONE(strstr(own->reason, "monitors"), "a rejected frame");
}

static enum iso_outcome make_calls(struct iso_task *task) {
    struct iso_thread *thread = &task->thread;
    bool leads = task->variant.index == ISO_LEADER;
    enum iso_outcome outcome = ISO_GOES_ON;
    for (size_t i = 0;
         i < step_count && outcome == ISO_GOES_ON && !task->is_dead && !thread->is_exiting; i++) {
        struct iso_signal signal = {.number = ISO_SIGUSR1};
        if (!leads || take(&stage.fate, 1) == 1)
            iso_thread_signal(thread, &signal);
        if (thread->is_stopped)
            return ISO_HALTED;
        task->step = &steps[i];
        struct request *request = leads ? &steps[i].leader : &steps[i].follower;
        thread->memory = &request->memory.functions;
        outcome = iso_thread_call(thread, &request->registers);
    }
    return outcome;
}

static void live(void) {
    struct iso_task *task = starting;
    context_enter(&stage.scheduler);
    enum iso_outcome outcome = make_calls(task);
    uint64_t end = take(&stage.fate, 1);
    task->is_dead = true;
    if (outcome == ISO_ABANDONED && end == 0)
        iso_thread_outlived(&task->thread);
    else if (outcome != ISO_HALTED)
        iso_thread_end(&task->thread, (struct iso_end){end & 1, end & 2, end & 4, (int)(end >> 3)});
    if (task->thread.has_finding)
        check_finding(&task->thread);
    MILESTONE(task->variant.counts.lockstep_calls && !task->thread.is_stopped, "an even end");
    MILESTONE(task->variant.counts.static_calls, "a static read");
    task->is_done = true;
    context_switch(&task->context, &stage.scheduler, true);
}

static void create_task(unsigned index, const struct iso_abi *const *abis,
                        const struct iso_policy *policy, uint64_t traits) {
    static struct iso_abort abort = {ignore_abort};
    static _Alignas(16) uint8_t stacks[ISO_COUNT(tasks)][STACK_SIZE];
    struct iso_task *task = memset(tasks[index], 0, sizeof *task);
    task->variant = (struct iso_variant){
        .index = index,
        .count = ISO_COUNT(tasks),
        .abi = abis[index],
        .policy = policy,
        .backend = &mock_backend,
        .abort = &abort,
        .lag_ms = UINT64_C(2) * ISO_SLICE_MS,
        .root = "/",
        .has_narrow_variant = abis[0]->word_size == 4 || abis[1]->word_size == 4,
        .has_static_files = traits & HAS_STATIC_FILES,
        .trace = traits & IS_TRACED ? trace : NULL,
    };
    task->process = (struct iso_process){&task->variant, PID + (int)index, PID,
                                         .has_threads = traits & HAS_THREADS};
    task->child.variant = &task->variant;
    task->twin = tasks[!index];
    struct iso_thread *thread = &task->thread;
    thread->process = &task->process;
    thread->task = task;
    thread->id = PID;
    thread->tid = task->process.pid;
    thread->links[!index] = &task->link.functions;
    mock_link_create(task, traits & IS_REMOTE);
    context_create(&task->context, stacks[index], STACK_SIZE, live);
}

static const struct iso_policy *take_policy(struct input *input) {
    static struct iso_policy policies[UINT8_MAX + 1];
    uint64_t index = take(input, 1);
    struct input table = policy_table(index);
    REQUIRE(policies[index].rows[0] || !iso_policy_load(&policies[index], table.data, table.size));
    return &policies[index];
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static struct iso_task leader, follower;
    tasks[0] = &leader;
    tasks[1] = &follower;
    struct input input = {data, size};
    const struct iso_abi *abis[ISO_COUNT(tasks)];
    for (size_t i = 0; i < ISO_COUNT(abis); i++)
        abis[i] = take_abi(&input);
    const struct iso_policy *policy = take_policy(&input);
    uint64_t traits = take(&input, 1);
    heap_limit = traits & HAS_LITTLE_MEMORY ? 64 : 1 << 16;
    step_count = take(&input, 1) % (MAX_STEPS + 1);
    for (size_t i = 0; i < step_count; i++)
        take_step(&input, abis[0], abis[1], &steps[i]);
    stage = (struct stage){.fate = input};

    for (unsigned i = 0; i < ISO_COUNT(tasks); i++)
        create_task(i, abis, policy, traits);
    for (size_t turn = 0; !leader.is_done || !follower.is_done; turn++) {
        starting = tasks[turn % ISO_COUNT(tasks)];
        if (!starting->is_done)
            context_switch(&stage.scheduler, &starting->context, false);
    }

    for (size_t i = 0; i < ISO_COUNT(tasks); i++) {
        context_destroy(&tasks[i]->context);
        mock_link_free(tasks[i]);
        iso_process_free(&tasks[i]->process);
        iso_process_free(&tasks[i]->child);
        iso_variant_free(&tasks[i]->variant);
    }
    for (size_t i = 0; i < step_count; i++)
        free_step(&steps[i]);
    return 0;
}
