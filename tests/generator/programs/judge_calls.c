// After a table, each record is an ABI's index, a syscall number and six words. Prints whether
// the rules make that call local, whatever the engine might find out about its arguments.
#include <string.h>

#include "records.h"

static size_t fault(struct iso_memory *memory, uint64_t address, void *to, size_t size) {
    (void)memory, (void)address, (void)to, (void)size;
    return 0;
}

static bool may_be(unsigned kind, uint64_t class) {
    bool is_descriptor = kind == ISO_KIND_FD || kind == ISO_KIND_CLOSED_FD;
    return class == ISO_CLASS_SELF
               ? kind == ISO_KIND_PID
               : kind == ISO_KIND_PATH || (is_descriptor && class == ISO_CLASS_PRIVATE);
}

static bool is_local(const struct iso_policy *policy, struct iso_call *call, unsigned argument) {
    static const uint64_t classes[] = {ISO_CLASS_PRIVATE, ISO_CLASS_SELF, ISO_CLASS_EMPTY};
    const struct iso_operation *operation = &iso_operations[call->form->operation];
    if (argument == operation->count) {
        uint64_t subjects[ISO_SUBJECTS] = {0};
        memcpy(subjects, call->values, sizeof call->values);
        return iso_policy_match(policy, call->form->operation, subjects).run == ISO_RUN_LOCAL;
    }

    uint64_t value = call->values[argument];
    bool holds = is_local(policy, call, argument + 1);
    for (size_t i = 0; holds && i < ISO_COUNT(classes); i++) {
        if (may_be(operation->arguments[argument].kind, classes[i])) {
            call->values[argument] = classes[i];
            holds = is_local(policy, call, argument + 1);
        }
    }
    call->values[argument] = value;
    return holds;
}

int main(void) {
    static struct iso_scratch scratch;
    struct iso_memory memory = {.read = fault};
    struct iso_policy policy = next_policy();
    size_t size;
    for (uint64_t *record; (record = next_record(&size)); free(record)) {
        const struct iso_abi *abi = iso_abis[record[0]];
        struct iso_call call = {.abi = abi, .memory = &memory, .scratch = &scratch};
        struct iso_registers registers = {.audit_arch = abi->audit_arch, .number = record[1]};
        memcpy(registers.words, record + 2, sizeof registers.words);
        iso_decode(&call, &registers);
        puts(is_local(&policy, &call, 0) ? "local" : "shared");
    }
}
