// A variant's agent as a file to map, and the part of the seccomp filter that knows where it lies.
#include <errno.h>
#include <fcntl.h>
#include <linux/seccomp.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/random.h>
#include <unistd.h>

#include "board.h"
#include "heap.h"
#include "messages.h"

enum {
    // Of the instructions that test where a call comes from.
    ORIGIN_TEST = 4,
};

// The filter outlives every exec, so the base must be where the kernel puts no program.
static uint64_t choose_base(const struct iso_abi *abi) {
    bool is_wide = abi->word_size == sizeof(uint64_t);
    uint64_t lowest = is_wide ? UINT64_C(0x200000000000) : 0x30000000;
    uint64_t range = is_wide ? UINT64_C(0x080000000000) : 0x0c000000, random = 0;
    if (getrandom(&random, sizeof random, 0) != sizeof random)
        fail(EXIT_CANNOT_START, "cannot get random bytes: %s", strerror(errno));
    return lowest + (random % range / AGENT_PAGE * AGENT_PAGE);
}

// Each relocation is two words, of which the first says where to add the base.
static bool relocate(const struct resident *resident, uint8_t *image, size_t size, size_t word) {
    const struct agent_image *header = &resident->image;
    if (size < sizeof *header || header->relocations_end > size || header->code_end > size)
        return false;
    for (size_t at = header->relocations; at + (2 * word) <= header->relocations_end;
         at += 2 * word) {
        uint64_t place = iso_get(image + at, word);
        if (place > size - word)
            return false;
        iso_put(image + place, word, iso_get(image + place, word) + resident->base);
    }
    return true;
}

static int create_file(const uint8_t *image, size_t size, const struct policy_file *policy) {
    int file = memfd_create("isocall-agent", MFD_CLOEXEC | MFD_ALLOW_SEALING);
    if (file < 0 || write(file, image, size) != (ssize_t)size ||
        pwrite(file, policy->table, policy->size, AGENT_POLICY_AT) != (ssize_t)policy->size ||
        fcntl(file, F_ADD_SEALS, F_SEAL_WRITE | F_SEAL_SHRINK | F_SEAL_GROW | F_SEAL_SEAL) != 0)
        fail(EXIT_CANNOT_START, "cannot keep the agent in memory: %s", strerror(errno));
    return file;
}

void image_load(struct resident *resident, const struct lineup *lineup, unsigned variant) {
    const struct iso_abi *abi = lineup->seats[variant].abi;
    const char *path = lineup->options->agents[abi->id];
    if (!path)
        fail(EXIT_CANNOT_START, "%s: --backend inprocess has no agent for %s here",
             lineup->seats[variant].program.given, abi->name);
    if (lineup->policy->size > AGENT_TABLES_AT - AGENT_POLICY_AT)
        fail(EXIT_CANNOT_START, "the policy table is too large for --backend inprocess");
    uint8_t *image = heap_or_exit(calloc(1, AGENT_POLICY_AT));
    int source = open(path, O_RDONLY | O_CLOEXEC);
    ssize_t size = source < 0 ? -1 : read(source, image, AGENT_POLICY_AT);
    if (size < 0)
        fail(EXIT_CANNOT_START, "cannot read the agent %s: %s", path, strerror(errno));
    close(source);

    memcpy(&resident->image, image, sizeof resident->image);
    resident->base = choose_base(abi);
    resident->size = AGENT_POLICY_AT + lineup->policy->size;
    if (size == AGENT_POLICY_AT || !relocate(resident, image, (size_t)size, abi->word_size))
        fail(EXIT_CANNOT_START, "cannot use the agent %s: it is damaged", path);
    resident->code = create_file(image, (size_t)size, lineup->policy);
    free(image);
}

static struct sock_filter load(uint32_t offset) {
    return (struct sock_filter)BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offset);
}

static struct sock_filter if_equal(uint32_t value, uint8_t if_true, uint8_t if_false) {
    return (struct sock_filter)BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, value, if_true, if_false);
}

// A call from anywhere else skips `length` more instructions.
static void test_origin(struct sock_filter *to, uint64_t address, uint8_t length) {
    uint32_t offset = offsetof(struct seccomp_data, instruction_pointer);
    to[0] = load(offset);
    to[1] = if_equal((uint32_t)address, 0, length + 2);
    to[2] = load(offset + sizeof(uint32_t));
    to[3] = if_equal((uint32_t)(address >> 32), 0, length);
}

// The agent may wait for its twins whatever the policy says of the program's waits.
static unsigned short admit_waits(struct sock_filter *to, const struct resident *resident,
                                  const struct iso_abi *abi) {
    const struct sock_filter waits[] = {
        load(offsetof(struct seccomp_data, arch)),
        if_equal(abi->audit_arch, 0, 3),
        load(offsetof(struct seccomp_data, nr)),
        if_equal(abi->services[ISO_SERVICE_FUTEX], 0, 1),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
    };
    test_origin(to, resident->base + resident->image.own_return, ISO_COUNT(waits));
    memcpy(to + ORIGIN_TEST, waits, sizeof waits);
    return ORIGIN_TEST + ISO_COUNT(waits);
}

// A conditional jump is too short to pass the gate's filter.
static unsigned short admit_gate(struct sock_filter *to, const struct resident *resident,
                                 const struct iso_variant *leader) {
    struct sock_filter *steps = to + ORIGIN_TEST + 2;
    unsigned short count = 0;
    struct iso_instruction step;
    for (; count < BPF_MAXINSNS / 2 &&
           iso_policy_instruction(leader->policy, ISO_ABI_COUNT + leader->abi->id, count, &step);
         count++)
        steps[count] = (struct sock_filter){step.code, step.if_true, step.if_false, step.operand};
    test_origin(to, resident->base + resident->image.gate_return, 1);
    to[ORIGIN_TEST] = (struct sock_filter)BPF_STMT(BPF_JMP | BPF_JA, 1);
    to[ORIGIN_TEST + 1] = (struct sock_filter)BPF_STMT(BPF_JMP | BPF_JA, count);
    return ORIGIN_TEST + 2 + count;
}

// Only the leader has a gate: a follower has nothing to read or write.
unsigned short inprocess_filter(const struct run *run, unsigned variant, struct sock_filter *to) {
    if (!run->board)
        return 0;
    const struct resident *resident = &run->board->residents[variant];
    const struct iso_variant *core = &run->variants[variant].core;
    unsigned short count = variant == ISO_LEADER ? admit_gate(to, resident, core) : 0;
    return count + admit_waits(to + count, resident, core->abi);
}
