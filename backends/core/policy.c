#include "policy.h"

enum {
    FORMAT_VERSION = 1,
};

struct header {
    uint8_t magic[8], version[4], digest[ISO_DIGEST_SIZE], counts[ISO_SECTION_COUNT][4];
};

struct range {
    uint8_t first[4], count[4];
};

struct rule {
    struct range tests, benign;
    uint8_t error[2], tier, run, hook, traits;
};

enum trait {
    SHARES_STATE = 1,
    EXECUTES_CODE = 2,
    IN_PROCESS = 4,
    PROXY_SHIFT = 3,
    ENDED_PROXY_SHIFT = 5,
    PROXY_MASK = 3,
};

// Tests joined by `or_next` form a clause, which holds if one matches, or with `negate` if none.
struct test {
    uint8_t subject, negate, or_next, mask[8], value[8];
};

struct benign {
    uint8_t kind, size, data[126];
};

struct path {
    uint8_t from_root, opens, is_program;
    uint8_t with_abi; // its id and one more, or 0
    char pattern[124];
};

struct instruction {
    uint8_t code[2], if_true, if_false, operand[4];
};

static const size_t row_sizes[ISO_SECTION_COUNT] = {
    [ISO_SECTION_OPERATIONS] = sizeof(struct range),
    [ISO_SECTION_RULES] = sizeof(struct rule),
    [ISO_SECTION_TESTS] = sizeof(struct test),
    [ISO_SECTION_BENIGN] = sizeof(struct benign),
    [ISO_SECTION_PATHS] = sizeof(struct path),
    [ISO_SECTION_FILTERS] = sizeof(struct range),
    [ISO_SECTION_INSTRUCTIONS] = sizeof(struct instruction),
};

static const void *row(const struct iso_policy *policy, enum iso_section section, size_t index) {
    return (const uint8_t *)policy->rows[section] + (index * row_sizes[section]);
}

static size_t first(const struct range *range) {
    return ISO_GET(range->first);
}

static uint64_t end(const struct range *range) {
    return ISO_GET(range->first) + ISO_GET(range->count);
}

static bool is_valid_benign(const struct benign *benign) {
    if (benign->kind >= ISO_BENIGN_COUNT || benign->size > sizeof benign->data)
        return false;
    for (size_t i = 0; benign->kind == ISO_BENIGN_MESSAGE && i < benign->size; i++)
        if (benign->data[i] > sizeof(uint64_t))
            return false;
    return benign->kind != ISO_BENIGN_ARGUMENT || benign->data[0] < ISO_MAX_ARGUMENTS;
}

static bool is_valid_row(const struct iso_policy *policy, enum iso_section section,
                         const void *data) {
    const struct range *range = data;
    const struct rule *rule = data;
    switch (section) {
    case ISO_SECTION_OPERATIONS:
        if (first(range) == end(range) || end(range) > policy->counts[ISO_SECTION_RULES])
            return false;
        rule = row(policy, ISO_SECTION_RULES, end(range) - 1);
        return first(&rule->tests) == end(&rule->tests); // the last rule always matches
    case ISO_SECTION_RULES:
        return end(&rule->tests) <= policy->counts[ISO_SECTION_TESTS] &&
               end(&rule->benign) <= policy->counts[ISO_SECTION_BENIGN] &&
               rule->tier <= ISO_TIER_HIGH && rule->run <= ISO_RUN_REFUSE &&
               rule->hook < ISO_HOOK_COUNT &&
               (rule->run != ISO_RUN_REFUSE || iso_is_error(-(int64_t)ISO_GET(rule->error)));
    case ISO_SECTION_TESTS:
        return ((const struct test *)data)->subject < ISO_SUBJECTS;
    case ISO_SECTION_BENIGN:
        return is_valid_benign(data);
    case ISO_SECTION_PATHS:
        return ((const char *)data)[sizeof(struct path) - 1] == '\0';
    case ISO_SECTION_FILTERS:
        return end(range) <= policy->counts[ISO_SECTION_INSTRUCTIONS];
    default:
        return true; // the kernel checks instructions
    }
}

const char *iso_policy_load(struct iso_policy *policy, const uint8_t *table, size_t size) {
    const struct header *header = (const void *)table;
    if (size < sizeof *header || __builtin_memcmp(header->magic, "ISOPOLCY", 8) != 0)
        return "it is not a policy table";
    if (ISO_GET(header->version) != FORMAT_VERSION)
        return "it has another format version";
    if (__builtin_memcmp(header->digest, iso_digest, ISO_DIGEST_SIZE) != 0)
        return "it was compiled from other specs than this monitor";

    size_t offset = sizeof *header;
    for (unsigned section = 0; section < ISO_SECTION_COUNT; section++) {
        policy->counts[section] = (uint32_t)ISO_GET(header->counts[section]);
        policy->rows[section] = table + offset;
        if (policy->counts[section] > (size - offset) / row_sizes[section])
            return "it is truncated";
        offset += policy->counts[section] * row_sizes[section];
    }
    bool is_valid = offset == size && policy->counts[ISO_SECTION_OPERATIONS] == ISO_OP_COUNT &&
                    policy->counts[ISO_SECTION_FILTERS] == 2 * ISO_ABI_COUNT;
    for (unsigned section = 0; section < ISO_SECTION_COUNT; section++)
        for (size_t i = 0; is_valid && i < policy->counts[section]; i++)
            is_valid = is_valid_row(policy, section, row(policy, section, i));
    return is_valid ? NULL : "it is damaged";
}

static bool holds(const struct iso_policy *policy, const struct rule *rule,
                  const uint64_t *subjects) {
    bool matched = false;
    for (size_t i = first(&rule->tests); i < end(&rule->tests); i++) {
        const struct test *test = row(policy, ISO_SECTION_TESTS, i);
        matched |= (subjects[test->subject] & ISO_GET(test->mask)) == ISO_GET(test->value);
        if (test->or_next)
            continue;
        if (matched == (test->negate != 0))
            return false;
        matched = false;
    }
    return true;
}

static struct iso_rule rule_at(const struct iso_policy *policy, size_t index) {
    const struct rule *rule = row(policy, ISO_SECTION_RULES, index);
    struct iso_rule found = {
        .index = (uint32_t)index,
        .tier = rule->tier,
        .run = rule->run,
        .hook = rule->hook,
        .error = (int)ISO_GET(rule->error),
        .shares_state = rule->traits & SHARES_STATE,
        .is_in_process = rule->traits & IN_PROCESS,
        .proxy = rule->traits >> PROXY_SHIFT & PROXY_MASK,
        .ended_proxy = rule->traits >> ENDED_PROXY_SHIFT & PROXY_MASK,
    };
    struct iso_benign benign;
    for (size_t i = 0; iso_policy_benign(policy, &found, i, &benign); i++) {
        found.benign_kinds |= 1U << benign.kind;
        if (benign.kind == ISO_BENIGN_ARGUMENT)
            found.ignored_arguments |= 1U << benign.data[0];
    }
    return found;
}

struct iso_rule iso_policy_match(const struct iso_policy *policy, unsigned operation,
                                 const uint64_t subjects[ISO_SUBJECTS]) {
    size_t index = first(row(policy, ISO_SECTION_OPERATIONS, operation));
    while (!holds(policy, row(policy, ISO_SECTION_RULES, index), subjects))
        index++;
    return rule_at(policy, index);
}

struct iso_rule iso_policy_last_rule(const struct iso_policy *policy, unsigned operation) {
    const struct range *rules = row(policy, ISO_SECTION_OPERATIONS, operation);
    return rule_at(policy, end(rules) - 1);
}

bool iso_policy_benign(const struct iso_policy *policy, const struct iso_rule *rule, size_t index,
                       struct iso_benign *benign) {
    const struct range *range =
        &((const struct rule *)row(policy, ISO_SECTION_RULES, rule->index))->benign;
    if (index >= ISO_GET(range->count))
        return false;
    const struct benign *found = row(policy, ISO_SECTION_BENIGN, first(range) + index);
    *benign = (struct iso_benign){found->kind, found->size, found->data};
    return true;
}

bool iso_policy_asks_class(const struct iso_policy *policy, unsigned operation, unsigned subject) {
    const struct range *rules = row(policy, ISO_SECTION_OPERATIONS, operation);
    for (size_t r = first(rules); r < end(rules); r++) {
        const struct rule *rule = row(policy, ISO_SECTION_RULES, r);
        for (size_t t = first(&rule->tests); t < end(&rule->tests); t++) {
            const struct test *test = row(policy, ISO_SECTION_TESTS, t);
            if (test->subject == subject && ISO_GET(test->value) >= ISO_CLASS_PRIVATE)
                return true;
        }
    }
    return false;
}

bool iso_policy_is_local(const struct iso_policy *policy, unsigned operation) {
    const struct range *rules = row(policy, ISO_SECTION_OPERATIONS, operation);
    for (size_t r = first(rules); r < end(rules); r++)
        if (((const struct rule *)row(policy, ISO_SECTION_RULES, r))->run != ISO_RUN_LOCAL)
            return false;
    return true;
}

bool iso_policy_executes_code(const struct iso_policy *policy, unsigned operation) {
    const struct range *rules = row(policy, ISO_SECTION_OPERATIONS, operation);
    for (size_t r = first(rules); r < end(rules); r++)
        if (((const struct rule *)row(policy, ISO_SECTION_RULES, r))->traits & EXECUTES_CODE)
            return true;
    return false;
}

bool iso_policy_private_path(const struct iso_policy *policy, size_t index,
                             struct iso_private_path *path) {
    if (index >= policy->counts[ISO_SECTION_PATHS])
        return false;
    const struct path *found = row(policy, ISO_SECTION_PATHS, index);
    *path = (struct iso_private_path){found->from_root, found->opens, found->is_program,
                                      found->with_abi ? 1U << (found->with_abi - 1) % 32 : 0,
                                      found->pattern};
    return true;
}

bool iso_policy_instruction(const struct iso_policy *policy, unsigned number, size_t index,
                            struct iso_instruction *instruction) {
    const struct range *filter = row(policy, ISO_SECTION_FILTERS, number);
    if (index >= ISO_GET(filter->count))
        return false;
    const struct instruction *found = row(policy, ISO_SECTION_INSTRUCTIONS, first(filter) + index);
    *instruction = (struct iso_instruction){(uint16_t)ISO_GET(found->code), found->if_true,
                                            found->if_false, (uint32_t)ISO_GET(found->operand)};
    return true;
}
