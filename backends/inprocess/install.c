// Maps the agent into a process, by calls that the monitor makes in it.
//
// The monitor's descriptors are closed to a variant, so they travel over a pair of sockets.
#include <elf.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "board.h"
#include "hooks.h"
#include "messages.h"
#include "proc.h"

enum {
    // The words of a struct msghdr, of a struct iovec, and of a control message with a descriptor.
    MESSAGE_VECTOR = 2,
    MESSAGE_VECTOR_COUNT,
    MESSAGE_CONTROL,
    MESSAGE_CONTROL_SIZE,
    VECTOR_BASE = 7,
    VECTOR_SIZE,
    CONTROL,
    MESSAGE_WORDS = CONTROL + 4,
};

struct channel {
    int own, theirs;
};

// These return a negative errno on failure.
static int open_channel(struct iso_task *task, struct channel *channel) {
    int32_t pair[2] = {-1, -1};
    uint64_t address = task_lend(task, pair, sizeof pair);
    int error = (int)TASK_SERVICE(task, SOCKETPAIR, AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0, address);
    if (error || !get_from(task, address, pair, sizeof pair))
        return error ? error : -EFAULT;
    int process = (int)syscall(SYS_pidfd_open, task->pid, 0);
    channel->own = process < 0 ? -1 : (int)syscall(SYS_pidfd_getfd, process, pair[0], 0);
    channel->theirs = pair[1];
    error = channel->own < 0 ? -errno : 0;
    if (process >= 0)
        close(process);
    TASK_SERVICE(task, CLOSE, (uint64_t)pair[0]);
    return error;
}

static int send_descriptor(int socket, int descriptor) {
    _Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof descriptor)] = {0};
    struct msghdr message = {.msg_iov = &(struct iovec){"", 1},
                             .msg_iovlen = 1,
                             .msg_control = control,
                             .msg_controllen = sizeof control};
    struct cmsghdr *header = CMSG_FIRSTHDR(&message);
    *header = (struct cmsghdr){
        .cmsg_len = CMSG_LEN(sizeof descriptor), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS};
    memcpy(CMSG_DATA(header), &descriptor, sizeof descriptor);
    return sendmsg(socket, &message, MSG_DONTWAIT) < 0 ? -errno : 0;
}

static int receive_descriptor(struct iso_task *task, int socket) {
    size_t word = task->abi->word_size, size = MESSAGE_WORDS * word;
    size_t data = ((CONTROL + 1) * word) + (2 * sizeof(int32_t));
    uint8_t block[MESSAGE_WORDS * sizeof(uint64_t)] = {0};
    uint64_t address = task_lend(task, block, size);
    iso_put(block + (MESSAGE_VECTOR * word), word, address + (VECTOR_BASE * word));
    iso_put(block + (MESSAGE_VECTOR_COUNT * word), word, 1);
    iso_put(block + (MESSAGE_CONTROL * word), word, address + (CONTROL * word));
    iso_put(block + (MESSAGE_CONTROL_SIZE * word), word, (MESSAGE_WORDS - CONTROL) * word);
    int32_t descriptor = -EMFILE; // stays if the kernel has dropped it
    memcpy(block + data, &descriptor, sizeof descriptor);
    if (!put_into(task, address, block, size))
        return -EFAULT;
    int error = (int)TASK_SERVICE(task, RECVMSG, (uint64_t)socket, address, MSG_DONTWAIT);
    if (error < 0)
        return error;
    return get_from(task, address + data, &descriptor, sizeof descriptor) ? descriptor : -EFAULT;
}

// The offset is 0, whether the ABI counts it in bytes or in pages.
static int map(struct iso_task *task, size_t at, size_t size, int protection, int flags, int file) {
    int64_t result = TASK_SERVICE(task, MMAP, resident_of(task)->base + at, size,
                                  (uint64_t)protection, (uint64_t)flags, (uint32_t)file, 0);
    return iso_is_error(result) ? (int)result : 0;
}

static int map_file(struct iso_task *task, struct channel channel, int own_file, size_t at,
                    size_t size, int protection) {
    int error = send_descriptor(channel.own, own_file);
    int file = error ? error : receive_descriptor(task, channel.theirs);
    if (file < 0)
        return file;
    bool is_image = at == 0;
    int flags = MAP_FIXED | (is_image ? MAP_PRIVATE : MAP_SHARED);
    error = map(task, at, size, protection, flags, file);
    if (!error && is_image)
        error =
            map(task, at, resident_of(task)->image.code_end, protection | PROT_EXEC, flags, file);
    TASK_SERVICE(task, CLOSE, (uint64_t)file);
    return error;
}

// A follower sees the leader's arena and its own, and the leader all.
static int map_all(struct iso_task *task, struct channel channel) {
    const struct resident *residents = task->run->board->residents;
    unsigned own = variant_of(task), count = task->run->lineup->count;
    int error = map(task, 0, agent_arena_at(count), PROT_READ | PROT_WRITE,
                    MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_FIXED_NOREPLACE, -1);
    if (!error)
        error = map_file(task, channel, residents[own].code, 0, residents[own].size, PROT_READ);
    for (unsigned i = 0; !error && i < count; i++)
        if (i == own || i == ISO_LEADER || own == ISO_LEADER)
            error = map_file(task, channel,
                             i == own ? residents[i].memory : residents[i].memory_to_read,
                             agent_arena_at(i), agent_arena_size(i),
                             i == own ? PROT_READ | PROT_WRITE : PROT_READ);
    return error;
}

// The kernel's own copy of the entries still has those that the program has lost.
static uint32_t find_quick_call(const struct iso_task *task) {
    Elf32_auxv_t entry = {0};
    bool is_narrow = task->abi->word_size == sizeof(uint32_t), is_found = false;
    FILE *file = is_narrow ? fopen(proc_file(task->pid, "auxv").text, "re") : NULL;
    while (file && !is_found && fread(&entry, sizeof entry, 1, file) == 1)
        is_found = entry.a_type == AT_SYSINFO;
    if (file)
        fclose(file);
    return is_found ? entry.a_un.a_val : 0;
}

// A thread without a slot shares a desk of zeros, so no stub leads it into the agent.
static bool set_up_desk(struct iso_task *task) {
    const struct resident *resident = resident_of(task);
    const struct iso_variant *variant = &task->process->variant->core;
    if (!x86_set_desk(task, desk_of(task)))
        return false;
    if (!has_agent(task))
        return true;
    struct agent_desk desk = {
        .entry = resident->base + resident->image.enter,
        .self = desk_of(task),
        .quick_call = find_quick_call(task),
        .lag_ms = variant->lag_ms,
        .slot = task->inprocess.place->index,
        .index = variant->index,
        .count = variant->count,
        .has_narrow_variant = variant->has_narrow_variant,
        .policy_size = (uint32_t)task->run->lineup->policy->size,
        .id = task->thread.id,
        .leader_pid = (uint32_t)task->process->core.leader_pid,
    };
    return put_into(task, desk.self, &desk, sizeof desk);
}

// A leader can do without its agent. A follower cannot, since the leader may be inside already.
void install_agent(struct iso_task *task) {
    struct process *process = task->process;
    struct channel channel = {-1, -1};
    int error = open_channel(task, &channel);
    if (channel.own >= 0)
        error = map_all(task, channel);
    if (channel.own >= 0)
        close(channel.own);
    if (channel.theirs >= 0)
        TASK_SERVICE(task, CLOSE, (uint64_t)channel.theirs);

    process->inprocess.agent = error ? AGENT_BARRED : AGENT_PRESENT;
    iso_descriptors_touch(&process->core.descriptors, 0, process->core.descriptors.count);
    if (!error && !set_up_desk(task))
        error = -EFAULT;
    if (!error || !task_is_alive(task))
        return;
    if (task->is_leader && process->inprocess.agent == AGENT_BARRED)
        return;
    say("cannot put the agent into %s: %s", process->program, strerror(-error));
    task_terminate(task);
}

void inprocess_inherit(struct iso_task *child, const struct iso_task *parent) {
    if (!parent->run->board || child->process == parent->process)
        return;
    child->process->inprocess = parent->process->inprocess;
    if (iso_value_named(&parent->thread, "flags") & ISO_CLONE_VM)
        child->process->inprocess.agent = AGENT_BARRED;
}

// It has inherited its parent's desk.
void inprocess_start(struct iso_task *task) {
    if (task->process->inprocess.agent == AGENT_ABSENT || !arch_read(task->pid, &task->registers))
        return;
    if (set_up_desk(task))
        arch_write(task->pid, &task->registers);
    else
        task_terminate(task);
}
