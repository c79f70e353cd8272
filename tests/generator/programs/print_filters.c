// Prints every instruction of a table's filters, and of those in generated/filters/.
#include "forms.h"
#include "records.h"

static void print(const char *source, unsigned abi, struct iso_instruction step) {
    printf("%s %s %u %u %u %u\n", source, iso_abis[abi]->name, step.code, step.if_true,
           step.if_false, step.operand);
}

int main(void) {
    const struct iso_filter *const filters[ISO_ABI_COUNT] = {FILTERS};
    struct iso_policy policy = next_policy();
    struct iso_instruction step;
    for (unsigned abi = 0; abi < ISO_ABI_COUNT; abi++) {
        for (size_t i = 0; iso_policy_instruction(&policy, abi, i, &step); i++)
            print("table", abi, step);
        for (size_t i = 0; i < filters[abi]->count; i++)
            print("generated", abi, filters[abi]->instructions[i]);
    }
}
