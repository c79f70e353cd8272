#include "address_plan.h"

#include <errno.h>
#include <string.h>
#include <sys/random.h>

#include "messages.h"

enum {
    UNITS = 32, // in a zone; each random gap is up to one
    ATTEMPTS = 100,
    // A move is by a multiple of these, so that segments stay aligned.
    LARGEST_PAGE = 64 << 10,
    HUGE_PAGE = 2 << 20,
};

static uint64_t random_gap(uint64_t limit) {
    uint64_t bits = 0;
    if (getrandom(&bits, sizeof bits, 0) != sizeof bits)
        fail(EXIT_CANNOT_START, "--diversify: no random numbers: %s", strerror(errno));
    return (bits % limit) & -(uint64_t)LARGEST_PAGE;
}

static bool is_stack(const struct mapping *mapping) {
    return !strcmp(mapping->label, "[stack]");
}

// Programs know these pages by their addresses.
static bool is_pinned(const struct mapping *mapping) {
    return !strcmp(mapping->label, "[vsyscall]") || !strcmp(mapping->label, "[vectors]");
}

// The kernel may have put its own pages into a hole between a file's segments.
static bool continues_a_file(const struct memory_map *map, const struct mapping *mapping) {
    for (const struct mapping *below = map->mappings; below < mapping; below++)
        for (const struct mapping *rest = mapping; rest < map->mappings + map->count; rest++)
            if (below->inode && below->inode == rest->inode)
                return true;
    return false;
}

static bool belongs_with(const struct memory_map *map, const struct mapping *mapping,
                         const struct mapping *previous) {
    return !is_stack(mapping) && !is_stack(previous) &&
           (mapping->range.start == previous->range.end || continues_a_file(map, mapping));
}

// Returns the stack's.
static struct move *list_moves(struct address_plan *plan, const struct memory_map *map,
                               struct range fixed) {
    const struct mapping *previous = NULL;
    struct move *stack = NULL;
    for (const struct mapping *each = map->mappings; each < map->mappings + map->count; each++) {
        if (is_pinned(each) || ranges_overlap(fixed, each->range))
            continue;
        if (!previous || !belongs_with(map, each, previous))
            plan->moves[plan->move_count++] = (struct move){.from = each->range};
        struct move *move = &plan->moves[plan->move_count - 1];
        move->from.end = each->range.end;
        stack = is_stack(each) ? move : stack;
        previous = each;
    }
    return stack;
}

static bool is_free(const struct address_plan *plan, struct range range) {
    for (size_t i = 0; i < plan->move_count; i++) {
        struct move move = plan->moves[i];
        if (ranges_overlap(range, move.from) ||
            (move.to &&
             ranges_overlap(range, (struct range){move.to, move.to + range_size(move.from)})))
            return false;
    }
    return true;
}

// Chooses where in `starts` it begins.
static bool place(struct address_plan *plan, struct move *move, struct range starts) {
    uint64_t alignment = starts.start > UINT32_MAX ? HUGE_PAGE : LARGEST_PAGE;
    for (unsigned i = 0; i < ATTEMPTS && !move->to; i++) {
        uint64_t to = starts.start + random_gap(range_size(starts) - alignment);
        to += (move->from.start - to) & (alignment - 1);
        if (is_free(plan, (struct range){to, to + range_size(move->from)}))
            move->to = to;
    }
    return move->to != 0;
}

bool address_plan_make(struct address_plan *plan, const struct memory_map *map, struct range zone,
                       struct range fixed) {
    *plan = (struct address_plan){0};
    if (ranges_overlap(zone, fixed) && fixed.end >= zone.end)
        zone.end = fixed.start > zone.start ? fixed.start : zone.start;
    else if (ranges_overlap(zone, fixed))
        zone.start = fixed.end;
    uint64_t unit = (range_size(zone) / UNITS) & -(uint64_t)LARGEST_PAGE;
    struct move *stack = list_moves(plan, map, fixed);
    if (!stack || unit <= HUGE_PAGE)
        return false;
    struct range window = {zone.start + random_gap(unit), zone.end - random_gap(unit)};
    plan->window = window;
    if (!place(plan, stack, (struct range){window.start + unit, window.start + (2 * unit)}))
        return false;
    plan->heap = stack->to + range_size(stack->from) + LARGEST_PAGE + random_gap(unit);
    for (struct move *move = plan->moves; move < plan->moves + plan->move_count; move++) {
        uint64_t last = window.end - range_size(move->from);
        if (move != stack && (plan->heap + (2 * unit) + range_size(move->from) > window.end ||
                              !place(plan, move, (struct range){last - (2 * unit), last})))
            return false;
    }
    return true;
}

uint64_t address_plan_translate(const void *context, uint64_t address) {
    const struct address_plan *plan = context;
    for (const struct move *move = plan->moves; move < plan->moves + plan->move_count; move++)
        if (address >= move->from.start && address < move->from.end)
            return move->to + (address - move->from.start);
    return address;
}
