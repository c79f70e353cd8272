// Confines a new program to its variant's zone, before its first instruction.
//
// 1. Move what the kernel has mapped into the zone, as address_plan.h says.
// 2. Fence all other addresses with mappings that allow no access. The kernel then has only the
//    zone to give out, in children too, and no later call needs the monitor.
// 3. Check the result against /proc/PID/maps, and that the kernel does give out the zone.
#include <linux/prctl.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "address_plan.h"
#include "caveats.h"
#include "executable.h"
#include "run.h"
#include "stack.h"
#include "zones.h"

struct site {
    struct iso_task *task;
    struct range zone, fixed;
    struct memory_map map;
    struct address_plan plan;
};

static bool move_mappings(const struct site *site) {
    struct iso_task *task = site->task;
    for (size_t i = 0; i < site->map.count; i++) {
        const struct mapping *mapping = &site->map.mappings[i];
        struct range from = mapping->range;
        uint64_t to = address_plan_translate(&site->plan, from.start), size = range_size(from);
        if (to == from.start)
            continue;
        // A kernel may have sealed its own pages, which the check then reports.
        if (iso_is_error(TASK_SERVICE(task, MREMAP, from.start, size, size,
                                      MREMAP_MAYMOVE | MREMAP_FIXED, to)) &&
            !mapping->label[0])
            return false;
        uint64_t next = arch_instruction_pointer(&task->registers);
        if (next > from.start && next <= from.end)
            arch_set_instruction_pointer(&task->registers, to + (next - from.start));
    }
    return true;
}

static struct range moved(const struct address_plan *plan, struct range range) {
    uint64_t start = address_plan_translate(plan, range.start);
    return (struct range){start, start + range_size(range)};
}

// The struct is laid out as the kernel has it, whose pointers may be wider than the monitor's.
static bool move_landmarks(const struct site *site, const struct iso_stack *stack) {
    struct iso_task *task = site->task;
    struct landmarks old;
    if (!memory_map_read_landmarks(task->pid, &old))
        return false;
    struct {
        struct range code, data, heap;
        uint64_t stack;
        struct range arguments, environment;
        uint8_t rest[16]; // the address and the size of the kernel's entries, and no descriptor
    } new = {
        .code = moved(&site->plan, old.code),
        .data = moved(&site->plan, old.data),
        .heap = {site->plan.heap, site->plan.heap},
        .stack = address_plan_translate(&site->plan, old.stack),
        .arguments = moved(&site->plan, old.arguments),
        .environment = moved(&site->plan, old.environment),
    };
    uint64_t end = 0, entries = iso_kernel_entries(stack, &end);
    for (size_t width = sizeof(uint64_t); width >= sizeof(void *); width /= 2) {
        iso_put(new.rest, width, entries);
        iso_put(new.rest + width, sizeof(uint32_t), end - entries);
        iso_put(new.rest + width + sizeof(uint32_t), sizeof(uint32_t), UINT32_MAX);
        size_t size = width == sizeof(void *) ? sizeof(struct prctl_mm_map) : sizeof new;
        if (!TASK_SERVICE(task, PRCTL, PR_SET_MM, PR_SET_MM_MAP, task_lend(task, &new, size), size))
            return true;
    }
    return false;
}

static bool move_program(const struct site *site) {
    struct iso_task *task = site->task;
    struct iso_stack stack = {
        &task->memory, task->abi->word_size,
        address_plan_translate(&site->plan, arch_stack_pointer(&task->registers))};
    arch_set_stack_pointer(&task->registers, stack.pointer);
    if (!move_mappings(site) ||
        !iso_translate_pointers(&stack, address_plan_translate, &site->plan))
        return false;
    if (!move_landmarks(site, &stack))
        tell_caveat("this kernel lacks PR_SET_MM_MAP, so brk fails and /proc/PID/cmdline is empty");
    return true;
}

static bool reserve(struct iso_task *task, struct range range) {
    int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_FIXED_NOREPLACE;
    if (iso_is_error(TASK_SERVICE(task, MMAP, range.start, range_size(range), PROT_NONE,
                                  (uint64_t)flags, UINT32_MAX)))
        return false;
    if (TASK_SERVICE(task, MSEAL, range.start, range_size(range)) != 0)
        tell_caveat("this kernel has no mseal for %s, so a variant that insists on an address of "
                    "another, with MAP_FIXED, gets it",
                    task->abi->name);
    return true;
}

// At either end of the space, the fence is as long as the kernel allows.
static void fence(struct iso_task *task, struct range gap) {
    uint64_t page = (uint64_t)getpagesize();
    bool is_first = gap.start == 0, is_last = gap.end == space_end(task->abi);
    for (uint64_t trim = is_first ? page : 0; trim <= SPACE_EDGE && gap.start + trim < gap.end;
         trim = trim ? 2 * trim : page) {
        struct range part = {is_first ? trim : gap.start, is_first ? gap.end : gap.end - trim};
        if (reserve(task, part) || !(is_first || is_last))
            return;
    }
}

// The first stretch from an address on that is neither mapped nor meant to stay open.
static struct range next_gap(const struct site *site, uint64_t from) {
    struct range gap = {from, space_end(site->task->abi)};
    for (size_t i = 0; i < site->map.count + 2 && gap.start < gap.end; i++) {
        struct range open = i == site->map.count ? site->plan.window : site->fixed;
        struct range taken = i < site->map.count ? site->map.mappings[i].range : open;
        if (!ranges_overlap(gap, taken))
            continue;
        if (taken.start > gap.start) {
            gap.end = taken.start;
        } else { // start again behind it
            gap = (struct range){taken.end, space_end(site->task->abi)};
            i = SIZE_MAX;
        }
    }
    return gap;
}

static bool fence_gaps(struct site *site) {
    if (!memory_map_read(site->task->pid, &site->map))
        return false;
    for (struct range gap = next_gap(site, 0); gap.start < gap.end; gap = next_gap(site, gap.end))
        fence(site->task, gap);
    return true;
}

static bool is_confined(struct site *site) {
    if (!memory_map_read(site->task->pid, &site->map))
        return false;
    for (size_t i = 0; i < site->map.count; i++) {
        const struct mapping *mapping = &site->map.mappings[i];
        if (!mapping->is_accessible || range_holds(site->zone, mapping->range) ||
            range_holds(site->fixed, mapping->range))
            continue;
        if (!mapping->label[0])
            return false;
        if (strcmp(mapping->label, "[vsyscall]") != 0) // whose instructions never run
            tell_caveat("the kernel does not let its %s page move", mapping->label);
    }
    struct range gap = next_gap(site, SPACE_EDGE);
    return gap.start >= space_end(site->task->abi) - SPACE_EDGE;
}

// In its legacy layout, the kernel gives out nothing in about the lowest third of the space.
static bool can_map(struct iso_task *task) {
    return !iso_is_error(TASK_SERVICE(task, MMAP, 0, (uint64_t)getpagesize(), PROT_NONE,
                                      MAP_PRIVATE | MAP_ANONYMOUS, UINT32_MAX));
}

static const char *confine(struct site *site) {
    if (!memory_map_read(site->task->pid, &site->map) ||
        !address_plan_make(&site->plan, &site->map, site->zone, site->fixed))
        return "does not fit into its share of the addresses under --diversify";
    if (!move_program(site))
        return "cannot be moved to addresses of its own for --diversify";
    if (!fence_gaps(site) || !is_confined(site))
        return "cannot be kept from the other variants' addresses; --diversify needs an unlimited "
               "address space (ulimit -v)";
    if (!can_map(site->task))
        return "gets no memory in its share of the addresses; --diversify needs fewer 32-bit "
               "variants under the legacy layout (setarch -L)";
    return NULL;
}

const char *task_diversify(struct iso_task *task, const char *program) {
    const struct lineup *lineup = task->run->lineup;
    if (!lineup->options->diversifies)
        return NULL;
    struct executable_details details;
    struct covered_code covered;
    if (executable_read_details(program, &details) || !task_begin_services(task, &covered))
        return "cannot be inspected by its monitor";
    uint64_t page = (uint64_t)getpagesize();
    struct site site = {
        .task = task,
        .zone = zone_of(lineup, task->process->variant->core.index),
        .fixed = {details.fixed_start & -page, (details.fixed_end + page - 1) & -page},
    };
    if (site.fixed.end)
        tell_caveat("%s is not position-independent, so its code and its global variables stay at "
                    "the addresses that it was linked for",
                    program);
    const char *problem = confine(&site);
    if (!problem && !task->is_leader && !task_preload_allocator(task, program, &details))
        problem = "cannot be given the allocator of --diversify";
    if (!task_end_services(task, covered) && !problem)
        problem = "cannot be inspected by its monitor";
    return problem;
}
