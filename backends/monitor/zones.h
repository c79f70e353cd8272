// Under --diversify, each local variant has a range of addresses to itself for the whole run.
#ifndef ISOCALL_ZONES_H
#define ISOCALL_ZONES_H

#include "lineup.h"
#include "memory_map.h"

enum {
    // How far from either end of an address space a kernel may stop giving out addresses.
    SPACE_EDGE = 16 << 20,
};

// An address that is at most SPACE_EDGE above the last that a program can use.
uint64_t space_end(const struct iso_abi *abi);
struct range zone_of(const struct lineup *lineup, unsigned index);
// Says what --diversify cannot do for this lineup.
void zones_tell_caveats(const struct lineup *lineup);

#endif
