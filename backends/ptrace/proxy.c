#include "proxy.h"

#include "shadow.h" // before the libc's headers, which redefine some of its names

#include <errno.h>
#include <sys/epoll.h>
#include <time.h>

#include "run.h"

enum {
    MAX_EVENTS = 1024,
};

struct reading {
    struct iso_stream stream;
    const struct iso_call *call;
    struct iso_shadow_timespec now;
};

static bool give_reading(struct iso_stream *stream, struct iso_item *item) {
    const struct reading *reading = (struct reading *)stream;
    const struct iso_call *call = reading->call;
    uint16_t type = iso_operations[call->form->operation].arguments[call->culprit].type;
    *item = (struct iso_item){.argument = call->culprit,
                              .is_last = true,
                              .type = type,
                              .size = type == ISO_TYPE_TIMESPEC ? sizeof reading->now : 0,
                              .data = (const uint8_t *)&reading->now};
    return true;
}

static bool is_shared_clock(int64_t clock) {
    return clock >= 0 && clock != CLOCK_PROCESS_CPUTIME_ID && clock != CLOCK_THREAD_CPUTIME_ID;
}

// The leader gets the time as a follower would, unless it has asked for anything more.
static bool read_clock(struct iso_call *call, int64_t *result) {
    const struct iso_operation *operation = &iso_operations[call->form->operation];
    int64_t clock = -1;
    for (unsigned i = 0; i < operation->count; i++) {
        const struct iso_argument *argument = &operation->arguments[i];
        if (argument->kind == ISO_KIND_SET && argument->set == ISO_SET_CLOCK)
            clock = (int64_t)call->values[i];
        else if (argument->type == ISO_TYPE_TIMESPEC ? !call->values[i] : call->natives[i])
            return false;
    }
    struct timespec now;
    if (!is_shared_clock(clock) || clock > INT32_MAX || clock_gettime((clockid_t)clock, &now) != 0)
        return false;
    struct reading reading = {{.get = give_reading}, call, {{0}, {0}}};
    ISO_PUT(reading.now.tv_sec, (uint64_t)now.tv_sec);
    ISO_PUT(reading.now.tv_nsec, (uint64_t)now.tv_nsec);
    bool is_given = iso_deliver(call, 0, &reading.stream) == ISO_OK;
    *result = call->native_result;
    return is_given;
}

// x86_64 and i386 lay out an event alike. If none is ready, the leader does its own waiting.
static bool take_events(struct iso_task *task, const struct iso_call *call, int64_t *result) {
    static struct epoll_event events[MAX_EVENTS];
    const struct iso_operation *operation = &iso_operations[call->form->operation];
    uint64_t address = 0, capacity = 0;
    int descriptor = -1;
    bool may_wait = true;
    for (unsigned i = 0; i < operation->count; i++) {
        const struct iso_argument *argument = &operation->arguments[i];
        if (argument->kind == ISO_KIND_FD)
            descriptor = (int)call->values[i];
        else if (argument->kind == ISO_KIND_OUTPUT)
            address = call->natives[i];
        else if (argument->kind == ISO_KIND_CAPACITY)
            capacity = call->natives[i];
        else if (argument->type == ISO_TYPE_TIMESPEC && call->form->word_of[i] == ISO_NO_WORD)
            may_wait = call->natives[i] != 0; // it is in milliseconds
        else if (call->values[i])
            return false;
    }
    if (capacity > INT32_MAX / sizeof *events ||
        !proxy_is_writable(task, address, capacity * sizeof *events))
        return false;
    int epoll = proxy_borrow(task, descriptor);
    if (epoll < 0)
        return false;
    int count = epoll_wait(epoll, events, (int)iso_min(capacity, MAX_EVENTS), 0);
    if (count < 0 || (count == 0 && may_wait))
        return false;
    size_t size = (size_t)count * sizeof *events;
    *result = task->memory.write(&task->memory, address, events, size) == size ? count : -EFAULT;
    return true;
}

// Only at a stop can the monitor see whether a signal is pending, and a handler must run before a
// call returns what was written after the signal.
static bool may_have_signal(const struct iso_task *task) {
    return task->process->held_count > 0 || task->proxy.seen_signals != task->run->proxy.signals;
}

bool proxy_execute(struct iso_task *task, const uint64_t *words, uint64_t *returned) {
    const struct iso_rule *rule = &task->thread.rule;
    if (!task->notice.is_open || !task->is_leader || !words || rule->run != ISO_RUN_LEADER ||
        (task->run->proxy.ended & (1U << rule->proxy)) || may_have_signal(task))
        return false;
    // The engine may have shortened it.
    struct iso_registers registers = task->call;
    __builtin_memcpy(registers.words, words, sizeof registers.words);
    struct iso_call call = {task->abi, &task->memory, .scratch = &task->thread.scratch};
    iso_decode(&call, &registers);

    int64_t result = 0;
    bool is_done = (rule->proxy == ISO_PROXY_TRANSFER && proxy_transfer(task, &call, &result)) ||
                   (rule->proxy == ISO_PROXY_CLOCK && read_clock(&call, &result)) ||
                   (rule->proxy == ISO_PROXY_EVENTS && take_events(task, &call, &result));
    *returned = (uint64_t)result;
    return is_done;
}

void proxy_note_call(struct iso_task *task) {
    const struct iso_rule *rule = &task->thread.rule;
    struct run_proxy *proxy = &task->run->proxy;
    proxy->ended |= 1U << rule->ended_proxy;
    proxy->signals += rule->hook == ISO_HOOK_SIGNAL || rule->hook == ISO_HOOK_SIGNAL_VALUE;
    task->proxy.seen_signals = proxy->signals;
}
