// Leads a call site to the agent, through a stub of its own.
//
// The instruction that makes the call stays where it is. So any jump to it still works, and the
// agent can hand a call back. A site that fits no pattern here keeps stopping at the monitor, which
// sends the task into the agent each time.
#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/ptrace.h>

#include "board.h"
#include "proc.h"

enum {
    JUMP = 0xe9,
    JUMP_SIZE = 5,
    MAX_STUB = 64,
    ATTEMPTS = 16,             // to find a free page within a jump's reach
    STRIDE = 64 * 1024 * 1024, // between them
    STACK_ROOM = 128 * 1024 * 1024,
    MAX_STOP_POLLS = 1000,
};

struct code {
    uint64_t address;
    size_t size;
    uint8_t bytes[MAX_STUB];
};

static void emit(struct code *code, const void *bytes, size_t size) {
    memcpy(code->bytes + code->size, bytes, size);
    code->size += size;
}

#define EMIT(code, ...) emit(code, (uint8_t[]){__VA_ARGS__}, sizeof((uint8_t[]){__VA_ARGS__}))

static void emit_word(struct code *code, uint64_t value) {
    iso_put(code->bytes + code->size, sizeof(uint32_t), value);
    code->size += sizeof(uint32_t);
}

// As the last part of an instruction.
static void emit_distance(struct code *code, uint64_t target) {
    emit_word(code, target - (code->address + code->size + sizeof(uint32_t)));
}

static bool poke(const struct iso_task *task, const struct code *code) {
    for (size_t done = 0; done < code->size;) {
        unsigned long address = (unsigned long)code->address + done;
        size_t skipped = address % sizeof(long);
        size_t size = iso_min(code->size - done, sizeof(long) - skipped);
        errno = 0;
        long word = ptrace(PTRACE_PEEKTEXT, task->pid, address - skipped, NULL);
        memcpy((char *)&word + skipped, code->bytes + done, size);
        if (errno || ptrace(PTRACE_POKETEXT, task->pid, address - skipped, word) != 0)
            return false;
        done += size;
    }
    return true;
}

// Anywhere if the address is 0.
static struct stub_page *map_page(struct iso_task *task, uint64_t address) {
    struct patches *patches = &task->process->inprocess.patches;
    int flags = MAP_PRIVATE | MAP_ANONYMOUS | (address ? MAP_FIXED_NOREPLACE : 0);
    uint64_t stack = arch_stack_pointer(&task->registers);
    if (patches->page_count == ISO_COUNT(patches->pages) ||
        (address && address < stack && stack - address < STACK_ROOM))
        return NULL;
    int64_t mapped = TASK_SERVICE(task, MMAP, address / AGENT_PAGE * AGENT_PAGE, AGENT_PAGE,
                                  PROT_READ | PROT_EXEC, (uint64_t)flags, UINT32_MAX, 0);
    // Another thread may have taken the last place meanwhile.
    if (iso_is_error(mapped) || patches->page_count == ISO_COUNT(patches->pages))
        return NULL;
    patches->pages[patches->page_count] =
        (struct stub_page){.address = iso_cut((uint64_t)mapped, task->abi->word_size)};
    return &patches->pages[patches->page_count++];
}

// These return the address for a stub, or 0.
static uint64_t take_cell(struct stub_page *page, uint64_t lowest, uint64_t highest) {
    for (uint64_t cell = 0; page && cell < AGENT_PAGE / MAX_STUB; cell++) {
        uint64_t address = page->address + (cell * MAX_STUB);
        if (!(page->used >> cell & 1) && address >= lowest && address <= highest) {
            page->used |= UINT64_C(1) << cell;
            return address;
        }
    }
    return 0;
}

static uint64_t place_stub(struct iso_task *task, uint64_t lowest, uint64_t highest,
                           uint64_t new_page) {
    struct patches *patches = &task->process->inprocess.patches;
    uint64_t address = 0;
    for (size_t i = 0; !address && i < patches->page_count; i++)
        address = take_cell(&patches->pages[i], lowest, highest);
    return address ? address : take_cell(map_page(task, new_page), lowest, highest);
}

// Far from the site first, where neither a heap nor new mappings are soon in its way.
static uint64_t place_stub_near(struct iso_task *task, uint64_t site) {
    uint64_t address = 0, reach = (uint64_t)(ATTEMPTS + 1) * STRIDE;
    for (uint64_t distance = reach - STRIDE; !address && distance > 0; distance -= STRIDE)
        address = place_stub(task, site - iso_min(site, reach), site + reach,
                             site > reach ? site - distance : site + distance);
    return address;
}

// No thread may fetch an instruction that is half written. One that has been interrupted and is
// not running cannot get back to its program before the monitor has seen it.
static bool stop_other_threads(const struct iso_task *task) {
    const struct iso_task *other;
    unsigned polls = 0;
    LIST_FOREACH(other, &task->run->tasks, link) {
        if (other->process != task->process || !other->is_running)
            continue;
        ptrace(PTRACE_INTERRUPT, other->pid, NULL, NULL);
        for (; proc_status(other->pid).is_runnable; sched_yield())
            if (++polls == MAX_STOP_POLLS)
                return false;
    }
    return true;
}

static bool holds(struct iso_task *task, uint64_t address, const uint8_t *bytes, size_t size) {
    uint8_t found[MAX_STUB];
    return get_from(task, address, found, size) && !memcmp(found, bytes, size);
}

// Another thread may have patched the place while this one mapped its stub.
static bool replace(struct iso_task *task, const uint8_t *old, const struct code *code) {
    return holds(task, code->address, old, code->size) && stop_other_threads(task) &&
           poke(task, code);
}

// The size of the instruction before an x86_64 site, if it is one that can run anywhere; else 0.
// `before` ends at the site.
static size_t movable_size(const uint8_t before[JUMP_SIZE + 1], uint32_t number) {
    static const uint8_t stack_moves[][JUMP_SIZE - 1] = {
        {0x4c, 0x89, 0x5c, 0x24}, // mov %r11, n(%rsp): musl's cancellable calls
        {0x4c, 0x8b, 0x4c, 0x24}, // mov n(%rsp), %r9: syscall(3)
        {0x48, 0x8b, 0x44, 0x24}, // mov n(%rsp), %rax
    };
    const uint8_t *wide = before + 1, *narrow = before + JUMP_SIZE - 1;
    // After a prefix from 0x40 to 0x4f, the same bytes would name another register.
    if (wide[0] == 0xb8 && iso_get(wide + 1, sizeof number) == number) // mov $number, %eax
        return wide[-1] >> 4 == 4 && wide[-1] & 1 ? 0 : JUMP_SIZE;
    if (narrow[0] == 0x31 && narrow[1] == 0xc0 && number == 0) // xor %eax, %eax
        return narrow[-1] >> 4 == 4 ? 0 : 2;
    for (size_t i = 0; i < ISO_COUNT(stack_moves); i++)
        if (!memcmp(wide, stack_moves[i], sizeof stack_moves[i]))
            return JUMP_SIZE;
    return 0;
}

static void write_wide_stub(struct code *stub, const uint8_t *moved, size_t size, uint64_t site) {
    emit(stub, moved, size);
    EMIT(stub, 0x65, 0x48, 0x8b, 0x0c, 0x25); // mov %gs:entry, %rcx
    emit_word(stub, AGENT_DESK_ENTRY);
    EMIT(stub, 0xe3, 9);          // jrcxz 1f
    EMIT(stub, 0x4c, 0x8d, 0x1d); // lea site(%rip), %r11
    emit_distance(stub, site);
    EMIT(stub, 0xff, 0xe1); // jmp *%rcx
    EMIT(stub, JUMP);       // 1: jmp site
    emit_distance(stub, site);
}

// The instruction before the site becomes a jump. Where it is too short for one, the site's own
// bytes serve as the rest of the distance, and so dictate where the stub must lie.
static bool patch_wide(struct iso_task *task, uint64_t site) {
    uint8_t around[(2 * JUMP_SIZE) + 1];
    const uint8_t *at_site = around + JUMP_SIZE + 1;
    if (!get_from(task, site - JUMP_SIZE - 1, around, sizeof around))
        return false;
    size_t size = movable_size(around, task->call.number);
    struct code jump = {.address = site - size}, stub = {0};
    if (size == JUMP_SIZE) {
        stub.address = place_stub_near(task, site);
    } else if (size > 0) {
        uint64_t distance = iso_extend_sign(iso_get(at_site, 3) << 8, sizeof(uint32_t));
        uint64_t lowest = jump.address + JUMP_SIZE + distance; // its last byte is free
        stub.address = place_stub(task, lowest, lowest + UINT8_MAX, lowest + (UINT8_MAX / 2));
    }
    if (!stub.address)
        return false;
    write_wide_stub(&stub, at_site - size, size, site);
    EMIT(&jump, JUMP);
    emit_distance(&jump, stub.address);
    jump.size = size;
    return poke(task, &stub) && replace(task, at_site - size, &jump);
}

// An i386 libc calls a function through its thread pointer, which without the vDSO is its own
// `int $0x80; ret`. That call becomes one of the stub, with the same address to return to.
static bool patch_narrow(struct iso_task *task, uint64_t site, uint64_t caller) {
    static const uint8_t usual[] = {0x65, 0xff, 0x15, 0x10, 0, 0, 0}; // call *%gs:0x10
    struct code call = {.address = caller - sizeof usual};
    if (!holds(task, site, (uint8_t[]){0xcd, 0x80, 0xc3}, 3) ||
        !holds(task, call.address, usual, sizeof usual))
        return false;
    struct code stub = {.address = place_stub(task, 0, UINT32_MAX, 0)};
    EMIT(&stub, 0x64, 0x83, 0x3d); // cmpl $0, %fs:entry
    emit_word(&stub, AGENT_DESK_ENTRY);
    EMIT(&stub, 0, 0x0f, 0x84); // je site
    emit_distance(&stub, site);
    EMIT(&stub, 0x68); // push $site
    emit_word(&stub, site);
    EMIT(&stub, 0x64, 0xff, 0x25); // jmp *%fs:entry
    emit_word(&stub, AGENT_DESK_ENTRY);
    EMIT(&call, 0x66, 0x90, 0xe8); // nop; call stub
    emit_distance(&call, stub.address);
    return stub.address && poke(task, &stub) && replace(task, usual, &call);
}

// A failure is remembered, so that it costs nothing twice.
void patch_site(struct iso_task *task, uint64_t site) {
    bool is_wide = task->abi->word_size == sizeof(uint64_t);
    uint32_t caller = 0;
    if (!is_wide)
        get_from(task, arch_stack_pointer(&task->registers), &caller, sizeof caller);
    uint64_t key = site + caller, *failed = task->process->inprocess.patches.failed;
    failed += key % FAILED_SITES;
    if (*failed != key && !(is_wide ? patch_wide(task, site) : patch_narrow(task, site, caller)))
        *failed = key;
}
