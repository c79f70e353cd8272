// Keeps an agent's copy of its process's descriptors and cookies in step with the engine's.
#include <sys/uio.h>

#include "board.h"

#define TABLE(task, member)                                                                        \
    (resident_of(task)->base + AGENT_TABLES_AT + offsetof(struct agent_tables, member))

void tables_publish_descriptors(struct iso_task *task) {
    struct iso_descriptors *table = &task->process->core.descriptors;
    size_t end = iso_min(table->changed_to, AGENT_DESCRIPTORS);
    for (size_t from = table->changed_from; from < end;) {
        uint8_t classes[AGENT_PAGE] = {0};
        size_t count = iso_min(end - from, sizeof classes);
        for (size_t i = 0; i < count && from + i < table->count; i++) {
            const struct iso_descriptor_entry *entry = &table->entries[from + i];
            bool is_private = entry->state == ISO_DESCRIPTOR_PRIVATE;
            classes[i] = (uint8_t)((is_private ? ISO_CLASS_PRIVATE : entry->class) >> 32);
        }
        if (!put_into(task, TABLE(task, descriptors) + from, classes, count))
            return; // it is dying, and another thread will
        from += count;
    }
    table->changed_from = table->changed_to = 0;
}

static struct iovec part(uint64_t address, size_t size) {
    return (struct iovec){(void *)(uintptr_t)address, size}; // NOLINT(performance-no-int-to-ptr)
}

// Other threads may be reading it, so it is not valid while it changes.
static void publish_cookie(struct iso_task *task, struct agent_cookie entry) {
    uint64_t at = TABLE(task, cookies) + (agent_cookie_index(entry.token) * sizeof entry);
    size_t head = offsetof(struct agent_cookie, version), size = sizeof entry.version;
    struct iovec here[] = {{&(uint32_t){0}, size}, {&entry, head}, {&entry.version, size}};
    struct iovec there[] = {part(at + head, size), part(at, head), part(at + head, size)};
    process_vm_writev(task->pid, here, ISO_COUNT(here), there, ISO_COUNT(there), 0);
}

void tables_note_cookie(struct iso_task *task, uint64_t token) {
    if (task->process->inprocess.agent == AGENT_PRESENT)
        tables_cookie(task, token);
}

uint64_t tables_cookie(struct iso_task *task, uint64_t token) {
    struct agent_cookie entry = {token, token, task->run->board->cookie_version += 2};
    entry.version |= 1;
    iso_table_get(&task->process->core.cookies, token, &entry.value);
    publish_cookie(task, entry);
    return entry.value;
}

void tables_note_number(struct iso_task *task) {
    if (task->call.number < AGENT_NUMBERS)
        put_into(task, TABLE(task, numbers) + task->call.number, &(uint8_t){true}, 1);
}
