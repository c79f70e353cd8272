// From a syscall number and its registers to the form that they have.
#include "../marshal.h"

static const struct iso_form unknown_form = {.operation = ISO_OP_UNKNOWN};
static const struct iso_form foreign_form = {.operation = ISO_OP_FOREIGN};

static const struct iso_form *unknown(struct iso_call *call, int error) {
    call->values[0] = (uint64_t)error;
    return &unknown_form;
}

const struct iso_form *iso_unknown_selector(struct iso_call *call, uint64_t selector, int error) {
    call->has_selector = true;
    call->selector = selector;
    return unknown(call, error);
}

const struct iso_form *iso_fetch_words(struct iso_call *call, uint64_t address, size_t count,
                                       const struct iso_form *form) {
    uint8_t block[ISO_MAX_WORDS * sizeof(uint64_t)];
    size_t word = call->abi->word_size;
    if (call->memory->read(call->memory, address, block, count * word) != count * word)
        return unknown(call, ISO_EFAULT);
    for (size_t i = 0; i < count; i++)
        call->words[i] = iso_load(call, block + (i * word), word);
    call->in_memory = true;
    return form;
}

static const struct iso_syscall *find_syscall(const struct iso_abi *abi, uint32_t number) {
    size_t low = 0, high = abi->syscall_count;
    while (low < high) {
        size_t middle = low + ((high - low) / 2);
        if (abi->syscalls[middle].number == number)
            return &abi->syscalls[middle];
        if (abi->syscalls[middle].number < number)
            low = middle + 1;
        else
            high = middle;
    }
    return NULL;
}

static const struct iso_form *find_form(struct iso_call *call, uint32_t audit_arch) {
    bool is_negative = call->number > INT32_MAX;
    if (audit_arch != call->abi->audit_arch ||
        (!is_negative && (call->number & call->abi->foreign_numbers))) {
        call->values[0] = call->number;
        return &foreign_form;
    }
    const struct iso_syscall *syscall = find_syscall(call->abi, call->number);
    call->syscall = syscall ? syscall->name : NULL;
    if (!syscall || !syscall->form)
        return unknown(call, ISO_ENOSYS);
    const struct iso_form *form = syscall->form;
    while (form->select)
        form = form->select(call);
    return form;
}

void iso_decode(struct iso_call *call, const struct iso_registers *registers) {
    *call = (struct iso_call){
        .abi = call->abi,
        .memory = call->memory,
        .scratch = call->scratch,
        .number = registers->number,
    };
    for (size_t i = 0; i < ISO_MAX_WORDS; i++)
        call->words[i] = iso_cut(registers->words[i], call->abi->word_size);
    call->form = find_form(call, registers->audit_arch);
    if (call->form->decode)
        call->form->decode(call);
}
