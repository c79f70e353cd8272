// From a syscall number and its registers to the form that they have.
#include "../marshal.h"

static const struct iso_form unknown_form = {.operation = ISO_OP_UNKNOWN};
static const struct iso_form foreign_form = {.operation = ISO_OP_FOREIGN};

static const struct iso_form *unknown(struct iso_call *call, int error) {
    __builtin_memset(call->values, 0, sizeof call->values);
    call->values[0] = (uint64_t)error;
    call->refusal = error;
    return &unknown_form;
}

const struct iso_form *iso_unknown_selector(struct iso_call *call, int error, struct iso_gap gap) {
    call->gap = gap;
    return unknown(call, error);
}

bool iso_unpack(struct iso_call *call, uint8_t *to, size_t size, uint64_t address) {
    if (call->memory->read(call->memory, address, to, size) != size)
        call->refusal = ISO_EFAULT;
    return !call->refusal;
}

// Fields that the specs do not know must be zero, as they must for an older kernel.
bool iso_unpack_sized(struct iso_call *call, uint8_t *to, size_t size, uint64_t address,
                      uint64_t given) {
    uint8_t *all = call->scratch->native;
    __builtin_memset(all, 0, size);
    bool has_more = given > ISO_MAX_STRUCT;
    if (!has_more && !iso_unpack(call, all, given, address))
        return false;
    for (size_t i = size; i < given && !has_more; i++)
        has_more = all[i] != 0;
    if (has_more) {
        call->refusal = ISO_E2BIG;
        call->gap = (struct iso_gap){given, "struct size", NULL};
    }
    __builtin_memcpy(to, all, size);
    return !has_more;
}

static bool fetch(struct iso_call *call, uint64_t *words, size_t count, uint64_t address) {
    uint8_t block[ISO_MAX_WORDS * sizeof(uint64_t)];
    size_t word = call->abi->word_size;
    if (!iso_unpack(call, block, count * word, address))
        return false;
    for (size_t i = 0; i < count; i++)
        words[i] = iso_load(call, block + (i * word), word);
    return true;
}

const struct iso_form *iso_fetch_words(struct iso_call *call, uint64_t address, size_t count,
                                       const struct iso_form *form) {
    call->in_memory = true;
    return fetch(call, call->words, count, address) ? form : unknown(call, call->refusal);
}

// A null pointer stands for words that are all zero.
bool iso_fetch_more_words(struct iso_call *call, uint64_t address, size_t count) {
    return !address || fetch(call, call->words + ISO_MAX_WORDS, count, address);
}

// Makes the arguments after `block` those of one element of the array that it points to.
bool iso_element(struct iso_call *call, unsigned block, unsigned members, uint64_t index) {
    if (!iso_begin(call, block))
        return false;
    uint64_t values[ISO_MAX_ARGUMENTS], natives[ISO_MAX_ARGUMENTS];
    __builtin_memcpy(values, call->values, sizeof values);
    __builtin_memcpy(natives, call->natives, sizeof natives);
    for (unsigned i = block + 1; i <= block + members; i++)
        call->values[i] = call->natives[i] = call->rooms[i] = 0;
    int refusal = call->refusal;
    call->refusal = 0;
    call->element = index;
    call->form->decode(call);
    // The kernel stops at an element that it cannot read, and keeps what it has done.
    struct iso_item item = {
        .is_last = true, .is_fault = call->refusal != 0, .data = call->scratch->canonical};
    call->refusal = refusal;
    for (unsigned i = 0; i < ISO_MAX_ARGUMENTS; i++) {
        if (i > block && i <= block + members) {
            iso_put(call->scratch->canonical + item.size, sizeof(uint64_t), call->values[i]);
            item.size += sizeof(uint64_t);
        } else { // the monitor may have classified it
            call->values[i] = values[i];
            call->natives[i] = natives[i];
        }
    }
    if (call->phase == ISO_COMPARING)
        iso_put_item(call, item);
    return !item.is_fault;
}

bool iso_replace_member(struct iso_call *call, uint8_t *copy, uint64_t value) {
    const struct iso_member *member = &call->form->member;
    if (call->memory->read(call->memory, call->natives[member->block], copy, member->block_size) !=
        member->block_size)
        return false;
    iso_store(call, copy + member->offset, member->size, value);
    return true;
}

static const struct iso_syscall *find_syscall(const struct iso_abi *abi, uint32_t number) {
    size_t low = 0, high = abi->syscall_count;
    // Most tables begin without a gap.
    if (number < high && abi->syscalls[number].number == number)
        return &abi->syscalls[number];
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

const char *iso_syscall_name(const struct iso_abi *abi, uint32_t number) {
    const struct iso_syscall *syscall = find_syscall(abi, number);
    return syscall ? syscall->name : NULL;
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
        .aliases = call->aliases,
        .number = registers->number,
    };
    for (size_t i = 0; i < ISO_MAX_WORDS; i++)
        call->words[i] = iso_cut(registers->words[i], call->abi->word_size);
    call->form = find_form(call, registers->audit_arch);
    if (call->form->decode)
        call->form->decode(call);
    if (call->refusal)
        call->form = unknown(call, call->refusal);
}
