// Prints why each table is refused, or "accepted" after using every part of it.
#include "paths.h"
#include "records.h"

static void use(const struct iso_policy *policy) {
    static const uint64_t values[][ISO_SUBJECTS] = {{0}, {1, 1, 1, 1, 1, 1}};
    for (unsigned operation = 0; operation < ISO_OP_COUNT; operation++) {
        for (size_t i = 0; i < ISO_COUNT(values); i++) {
            struct iso_rule rule = iso_policy_match(policy, operation, values[i]);
            assert(rule.tier <= ISO_TIER_HIGH && rule.hook < ISO_HOOK_COUNT);
            assert(rule.run != ISO_RUN_REFUSE || iso_is_error(-rule.error));
        }
        iso_policy_asks_class(policy, operation, 0);
    }
    struct iso_private_path path;
    iso_path_find(policy, "/nowhere", &path);
    struct iso_instruction instruction;
    for (unsigned abi = 0; abi < ISO_ABI_COUNT; abi++)
        for (size_t i = 0; iso_policy_instruction(policy, abi, i, &instruction);)
            i++;
}

int main(void) {
    size_t size;
    for (uint8_t *table; (table = next_record(&size)); free(table)) {
        struct iso_policy policy;
        const char *refusal = iso_policy_load(&policy, table, size);
        if (!refusal)
            use(&policy);
        puts(refusal ? refusal : "accepted");
    }
}
