// Access to a task's memory, with the rights that the kernel has when it serves a call.
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ptrace.h>
#include <sys/uio.h>
#include <unistd.h>

#include "messages.h"
#include "proc.h"
#include "stack.h"
#include "task.h"

static struct iovec remote(uint64_t address, size_t size) {
    return (struct iovec){(void *)(uintptr_t)address, size}; // NOLINT(performance-no-int-to-ptr)
}

// How many bytes from an address lie in its mapping, unless that is closed to all access.
static uint64_t accessible_bytes(const struct iso_task *task, uint64_t address) {
    char *line = NULL;
    FILE *maps = fopen(proc_file(task->pid, "maps").text, "re");
    uint64_t bytes = 0;
    for (size_t capacity = 0; maps && getline(&line, &capacity, maps) > 0;) {
        char *rest = NULL;
        uint64_t start = strtoull(line, &rest, 16), end = strtoull(rest + 1, &rest, 16);
        if (address >= start && address < end && strncmp(rest, " ---", 4) != 0)
            bytes = end - address;
    }
    free(line);
    if (maps)
        fclose(maps);
    return bytes;
}

static ssize_t read_as_debugger(const struct iso_task *task, uint64_t address, void *to,
                                size_t size) {
    int file = open(proc_file(task->pid, "mem").text, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return -1;
    ssize_t moved = pread(file, to, size, (off_t)address);
    close(file);
    return moved;
}

// Mostly it is a null pointer, which this tells at a fraction of the cost of opening a file.
static bool is_unmapped(const struct iso_task *task, uint64_t address) {
    errno = 0;
    ptrace(PTRACE_PEEKDATA, task->pid, (unsigned long)address & -sizeof(long), NULL);
    return errno == EIO;
}

// The processor lets the kernel read a page that is only writable or only executable. So must
// the monitor, or such bytes would leave uncompared.
static size_t read_unreadable(const struct iso_task *task, uint64_t address, void *to,
                              size_t size) {
    ssize_t moved = is_unmapped(task, address) ? 0 : read_as_debugger(task, address, to, size);
    return moved > 0 ? iso_min((size_t)moved, accessible_bytes(task, address)) : 0;
}

static size_t fetch(const struct iso_task *task, uint64_t address, void *to, size_t size) {
    size_t done = 0;
    while (done < size && !task->has_ended) {
        struct iovec here = {(char *)to + done, size - done};
        struct iovec there = remote(address + done, size - done);
        ssize_t moved = process_vm_readv(task->pid, &here, 1, &there, 1, 0);
        // Taken for a bad pointer, this would let the call run with its data uncompared.
        if (moved < 0 && errno == EPERM)
            fail(EXIT_CANNOT_START,
                 "cannot read a variant's memory; one that changes its ids needs "
                 "a monitor with CAP_SYS_PTRACE");
        if (moved <= 0)
            moved = (ssize_t)read_unreadable(task, address + done, here.iov_base, here.iov_len);
        if (moved == 0)
            break;
        done += (size_t)moved;
    }
    return done;
}

static bool has_transcript(const struct iso_task *task) {
    return task->is_leader && task->notice.is_open;
}

static size_t read_memory(struct iso_memory *memory, uint64_t address, void *to, size_t size) {
    struct iso_task *task = (struct iso_task *)memory;
    if (!has_transcript(task))
        return fetch(task, address, to, size);
    size_t known = transcript_read(&task->transcript, address, to, size);
    size_t new = fetch(task, address + known, (char *)to + known, size - known);
    transcript_add(&task->transcript, address + known, (char *)to + known, new);
    // The rest may overlap an older passage, whose bytes then count.
    transcript_read(&task->transcript, address + known, (char *)to + known, new);
    return known + new;
}

static size_t write_once(const struct iso_task *task, uint64_t address, const char *from,
                         size_t size) {
    struct iovec here = {(void *)from, size}, there = remote(address, size);
    ssize_t moved =
        size && !task->has_ended ? process_vm_writev(task->pid, &here, 1, &there, 1, 0) : 0;
    return moved > 0 ? (size_t)moved : 0;
}

static size_t write_memory(struct iso_memory *memory, uint64_t address, const void *from,
                           size_t size) {
    struct iso_task *task = (struct iso_task *)memory;
    size_t done = write_once(task, address, from, size);
    char byte = 0;
    // A stack grows for a read of /proc/PID/mem, as it does for the kernel, but not for the above.
    if (done < size && read_as_debugger(task, address + done, &byte, 1) == 1)
        done += write_once(task, address + done, (const char *)from + done, size - done);
    if (has_transcript(task)) {
        transcript_clear(&task->transcript);
        transcript_add(&task->transcript, address, from, done);
    }
    return done;
}

const struct iso_memory task_memory = {read_memory, write_memory};

// Below the stack pointer, where a signal frame could land at any time too.
uint64_t task_lend(struct iso_task *task, const void *data, size_t size) {
    return notice_trade(task)
               ? iso_push(&task->memory, arch_free_stack(&task->registers), data, size)
               : 0;
}
