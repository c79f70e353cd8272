// A tracer sees each task's registers in that task's own width.
//
// At a call's entry and return, but not at the filter's stop, the kernel shows a marker in x7 or
// r12, and puts the program's value back afterwards. So what is read at one of those two stops may
// be written only at one of them.
#include "arch.h"

#if defined __aarch64__ || defined __arm__
#include <elf.h>
#include <sys/ptrace.h>
#include <sys/uio.h>

enum {
    THUMB_STATE = 1 << 5,
    NARROW_STATUS = 16,
    NARROW_FIRST_WORD = 17, // the copy with which the kernel restarts a call
    SET_SYSCALL = 23,       // a 32-bit tracer's request, which not every libc names
};

struct places {
    unsigned number, stack_pointer, instruction_pointer;
};

const bool arch_fixes_first_word = false;
const bool arch_skip_shows = false;
const bool arch_takes_notices = false;

static struct places places(const struct arch_registers *registers) {
    return registers->is_narrow ? (struct places){7, 13, 15} : (struct places){8, 31, 32};
}

static uint64_t get(const struct arch_registers *registers, unsigned place) {
    return registers->is_narrow ? registers->narrow[place] : registers->wide[place];
}

static void set(struct arch_registers *registers, unsigned place, uint64_t value) {
    if (registers->is_narrow)
        registers->narrow[place] = (uint32_t)value;
    else
        registers->wide[place] = value;
}

static bool is_thumb(const struct arch_registers *registers) {
    return registers->is_narrow && (registers->narrow[NARROW_STATUS] & THUMB_STATE);
}

bool arch_can_run(enum iso_abi_id abi) {
    return abi == ISO_ABI_ARM || (abi == ISO_ABI_AARCH64 && sizeof(long) == sizeof(uint64_t));
}

bool arch_is_emulated(uint64_t instruction_pointer) {
    (void)instruction_pointer;
    return false;
}

bool arch_read(pid_t pid, struct arch_registers *registers) {
    struct iovec view = {registers->wide, sizeof registers->wide};
    if (ptrace(PTRACE_GETREGSET, pid, (long)NT_PRSTATUS, &view) != 0)
        return false;
    registers->is_narrow = view.iov_len == sizeof registers->narrow;
    registers->number = (int32_t)get(registers, places(registers).number);
    return true;
}

static void write_general(pid_t pid, const struct arch_registers *registers) {
    size_t size = registers->is_narrow ? sizeof registers->narrow : sizeof registers->wide;
    ptrace(PTRACE_SETREGSET, pid, (long)NT_PRSTATUS,
           &(struct iovec){(void *)registers->wide, size});
}

void arch_write(pid_t pid, const struct arch_registers *registers) {
    int32_t number = registers->number;
    write_general(pid, registers);
#ifdef __aarch64__
    ptrace(PTRACE_SETREGSET, pid, (long)NT_ARM_SYSTEM_CALL,
           &(struct iovec){&number, sizeof number});
#else
    ptrace((int)SET_SYSCALL, pid, NULL, number);
#endif
}

uint64_t arch_call_number(const struct arch_registers *registers) {
    return (uint64_t)registers->number;
}

uint64_t arch_result(const struct arch_registers *registers) {
    return get(registers, 0);
}

uint64_t arch_stack_pointer(const struct arch_registers *registers) {
    return get(registers, places(registers).stack_pointer);
}

uint64_t arch_free_stack(const struct arch_registers *registers) {
    return arch_stack_pointer(registers);
}

uint64_t arch_instruction_pointer(const struct arch_registers *registers) {
    return get(registers, places(registers).instruction_pointer);
}

size_t arch_call_instruction(const struct arch_registers *registers, const struct iso_abi *abi,
                             uint32_t *instruction) {
    const uint32_t wide_svc = 0xd4000001, narrow_svc = 0xef000000, thumb_svc = 0xdf00;
    *instruction = abi->word_size == sizeof(uint64_t) ? wide_svc : narrow_svc;
    if (is_thumb(registers))
        *instruction = thumb_svc;
    return is_thumb(registers) ? 2 : 4;
}

void arch_set_call(struct arch_registers *registers, const struct iso_abi *abi, uint32_t number,
                   const uint64_t *words) {
    (void)abi;
    registers->number = (int32_t)number;
    set(registers, places(registers).number, number);
    for (unsigned i = 0; i < ISO_MAX_WORDS; i++)
        set(registers, i, words[i]);
    if (registers->is_narrow)
        set(registers, NARROW_FIRST_WORD, words[0]);
}

void arch_set_result(struct arch_registers *registers, int64_t result) {
    set(registers, 0, (uint64_t)result);
}

void arch_set_stack_pointer(struct arch_registers *registers, uint64_t address) {
    set(registers, places(registers).stack_pointer, address);
}

void arch_set_instruction_pointer(struct arch_registers *registers, uint64_t address) {
    set(registers, places(registers).instruction_pointer, address);
}

void arch_skip(struct arch_registers *registers) {
    registers->number = -1;
}

void arch_rewind(struct arch_registers *registers) {
    unsigned place = places(registers).instruction_pointer;
    set(registers, place, get(registers, place) - (is_thumb(registers) ? 2 : 4));
    arch_skip(registers);
}

void arch_mend_rewind(pid_t pid, const struct arch_registers *rewound) {
    struct arch_registers registers;
    if (!arch_read(pid, &registers))
        return;
    unsigned place = places(rewound).instruction_pointer;
    set(&registers, place, get(rewound, place));
    set(&registers, 0, get(rewound, 0));
    write_general(pid, &registers);
}

#endif
