// Where in its zone a program goes that the kernel has just loaded. Every gap is random:
//
//   | fence | room to grow <- stack | heap ->    <- later mappings, among the images | fence |
//           '------------------------------- the window ------------------------------'
#ifndef ISOCALL_ADDRESS_PLAN_H
#define ISOCALL_ADDRESS_PLAN_H

#include "memory_map.h"

struct move { // of mappings that must keep their distances
    struct range from;
    uint64_t to;
};

struct address_plan {
    struct range window;
    uint64_t heap;
    size_t move_count;
    struct move moves[MAX_MAPPINGS];
};

// `fixed` is what the program was linked for, and stays. False if the zone is too small.
bool address_plan_make(struct address_plan *plan, const struct memory_map *map, struct range zone,
                       struct range fixed);
// Where an address will be. `context` is the plan.
uint64_t address_plan_translate(const void *context, uint64_t address);

#endif
