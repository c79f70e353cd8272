#include "zones.h"

#include <sys/auxv.h>

#include "caveats.h"

enum {
    ZONE_ALIGNMENT = 1 << 20,
};

static bool is_narrow(const struct iso_abi *abi) {
    return abi->word_size < sizeof(uint64_t);
}

// No call tells it. But a stack lies just below it, and it is a whole quarter of a power of two.
uint64_t space_end(const struct iso_abi *abi) {
    if (abi->word_size < sizeof(void *))
        return UINT64_C(1) << 32;
    uint64_t stack = getauxval(AT_EXECFN);
    uint64_t quarter = UINT64_C(1) << (62 - __builtin_clzll(stack));
    return (stack + quarter - 1) & -quarter;
}

// The 64-bit variants share the upper half of their space, which the kernel uses in each of its
// layouts, and which no 32-bit variant reaches.
struct range zone_of(const struct lineup *lineup, unsigned index) {
    const struct iso_abi *abi = lineup->seats[index].abi;
    unsigned before = 0, others = 0;
    for (unsigned i = 0; i < lineup->count; i++) {
        const struct seat *seat = &lineup->seats[i];
        if (i != index && seat->is_local && is_narrow(seat->abi) == is_narrow(abi)) {
            before += i < index;
            others++;
        }
    }
    struct range all = {is_narrow(abi) ? SPACE_EDGE : space_end(abi) / 2,
                        space_end(abi) - SPACE_EDGE};
    uint64_t size = (range_size(all) / (others + 1)) & -(uint64_t)ZONE_ALIGNMENT;
    return (struct range){all.start + (before * size), all.start + ((before + 1) * size)};
}

void zones_tell_caveats(const struct lineup *lineup) {
    for (unsigned i = 0; i < lineup->count; i++) {
        const struct seat *seat = &lineup->seats[i];
        uint64_t size = seat->is_local ? range_size(zone_of(lineup, i)) : 0;
        if (!seat->is_local)
            tell_caveat("%s is remote, so it keeps the addresses and the allocator that it has",
                        lineup->options->programs[i]);
        else if (is_narrow(seat->abi) && size < space_end(seat->abi) / 2)
            tell_caveat("the 32-bit variants share one address space, so each has only %u MiB",
                        (unsigned)(size >> 20));
    }
}
