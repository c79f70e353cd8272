// Which calls come as notices, and the filter that sends them.
#include <linux/seccomp.h>
#include <stddef.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "run.h"

enum {
    WAIT_KILLABLE = 1 << 5, // SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV, which older headers lack
    TAIL_SIZE = 9,          // and two more for each call
};

// No code can lie at an address that starts with the bits 10, so only a tracer can show the filter
// such an instruction pointer.
static const uint64_t mark = UINT64_C(2) << 62, mark_mask = UINT64_C(3) << 62;

// A notice that must be traded costs more than a stop. A leader needs none if the monitor makes its
// call. A follower needs none if it skips the call, but a private path turns that into its own.
static bool is_worth_notice(const struct iso_variant *variant, unsigned operation) {
    struct iso_rule rule = iso_policy_last_rule(variant->policy, operation);
    if (rule.run != ISO_RUN_LEADER || rule.hook != ISO_HOOK_NONE)
        return false;
    for (unsigned i = 0; i < iso_operations[operation].count; i++)
        if (iso_operations[operation].arguments[i].kind == ISO_KIND_PATH &&
            iso_policy_asks_class(variant->policy, operation, i))
            return false;
    return variant->index != ISO_LEADER || rule.proxy != ISO_PROXY_NONE;
}

static size_t choose_calls(struct variant *variant) {
    const struct iso_abi *abi = variant->core.abi;
    size_t count = 0;
    for (size_t i = 0; i < abi->syscall_count; i++) {
        const struct iso_syscall *call = &abi->syscalls[i];
        if (call->number < NOTICE_NUMBERS && call->form && !call->form->select &&
            is_worth_notice(&variant->core, call->form->operation)) {
            variant->notices.covers[call->number] = true;
            count++;
        }
    }
    return count;
}

static void add(struct sock_fprog *filter, struct sock_filter step) {
    filter->filter[filter->len++] = step;
}

static void add_step(struct sock_fprog *filter, uint16_t code, uint32_t operand) {
    add(filter, (struct sock_filter){code, .k = operand});
}

static void add_load(struct sock_fprog *filter, size_t offset) {
    add_step(filter, BPF_LD | BPF_W | BPF_ABS, (uint32_t)offset);
}

static void add_return_if(struct sock_fprog *filter, uint32_t value, uint32_t verdict) {
    add(filter, (struct sock_filter)BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, value, 0, 1));
    add_step(filter, BPF_RET | BPF_K, verdict);
}

static bool is_return(struct sock_filter step, uint32_t verdict) {
    return step.code == (BPF_RET | BPF_K) && step.k == verdict;
}

// The mark is looked for last, or the kernel could not cache the verdicts on local calls.
static void add_tail(struct sock_fprog *filter, const struct variant *variant) {
    add_load(filter, offsetof(struct seccomp_data, instruction_pointer) + sizeof(uint32_t));
    add_step(filter, BPF_ALU | BPF_AND | BPF_K, (uint32_t)(mark_mask >> 32));
    add_return_if(filter, (uint32_t)(mark >> 32), SECCOMP_RET_ALLOW);
    add_load(filter, offsetof(struct seccomp_data, arch));
    add(filter, (struct sock_filter)BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K,
                                             variant->core.abi->audit_arch, 1, 0));
    add_step(filter, BPF_RET | BPF_K, SECCOMP_RET_TRACE);
    add_load(filter, offsetof(struct seccomp_data, nr));
    for (uint32_t number = 0; number < NOTICE_NUMBERS; number++)
        if (variant->notices.covers[number])
            add_return_if(filter, number, SECCOMP_RET_USER_NOTIF);
    add_step(filter, BPF_RET | BPF_K, SECCOMP_RET_TRACE);
}

void notices_plan(struct variant *variant, const struct sock_fprog *plain,
                  struct sock_fprog *filter) {
    if (!variant->run->notices.are_taken ||
        plain->len + TAIL_SIZE + (2 * choose_calls(variant)) > BPF_MAXINSNS)
        return;
    for (uint32_t i = 0; i < plain->len; i++) {
        if (is_return(plain->filter[i], SECCOMP_RET_TRACE))
            add_step(filter, BPF_JMP | BPF_JA, plain->len - i - 1);
        else
            add(filter, plain->filter[i]);
    }
    add_tail(filter, variant);
}

// It fails under another listener, as in some containers.
int notices_install(const struct sock_fprog *filter) {
    prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
    return (int)syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER,
                        SECCOMP_FILTER_FLAG_NEW_LISTENER | WAIT_KILLABLE, filter);
}

static bool is_in_covered_call(const struct iso_task *task, struct arch_registers *registers) {
    const struct variant_notices *notices = &task->process->variant->notices;
    return notices->has_listener && arch_read(task->pid, registers) &&
           arch_call_number(registers) < NOTICE_NUMBERS &&
           notices->covers[arch_call_number(registers)];
}

static void flip_mark(const struct iso_task *task, struct arch_registers *registers) {
    arch_set_instruction_pointer(registers, arch_instruction_pointer(registers) ^ mark);
    arch_write(task->pid, registers);
}

bool notice_waive(struct iso_task *task) {
    struct arch_registers registers;
    if (!is_in_covered_call(task, &registers))
        return false;
    flip_mark(task, &registers);
    return true;
}

void notice_end_waiver(struct iso_task *task) {
    struct arch_registers registers;
    if (!task->has_ended && arch_read(task->pid, &registers))
        flip_mark(task, &registers);
}

void notice_keep_withdrawn_call(struct iso_task *task) {
    struct arch_registers registers;
    if (!is_in_covered_call(task, &registers) ||
        iso_extend_sign(arch_result(&registers), task->abi->word_size) !=
            (uint64_t)-ISO_ERESTARTSYS)
        return;
    arch_set_result(&registers, -ISO_ERESTARTNOINTR);
    arch_write(task->pid, &registers);
}
