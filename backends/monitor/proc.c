#include "proc.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct proc_path proc_file(pid_t pid, const char *name) {
    struct proc_path path;
    snprintf(path.text, sizeof path.text, "/proc/%d/%s", pid, name);
    return path;
}

struct proc_path proc_descriptor(pid_t pid, int descriptor) {
    struct proc_path path;
    snprintf(path.text, sizeof path.text, "/proc/%d/fd/%d", pid, descriptor);
    return descriptor == AT_FDCWD ? proc_file(pid, "cwd") : path;
}

static void read_number(const char *line, const char *key, int base, uint64_t *number) {
    if (!strncmp(line, key, strlen(key)))
        *number = strtoull(line + strlen(key), NULL, base);
}

struct proc_status proc_status(pid_t pid) {
    struct proc_status status = {0};
    uint64_t parent = 0;
    char line[256];
    FILE *file = fopen(proc_file(pid, "status").text, "re");
    while (file && fgets(line, sizeof line, file)) {
        status.is_runnable |= !strncmp(line, "State:\tR", strlen("State:\tR"));
        read_number(line, "PPid:", 10, &parent);
        read_number(line, "SigPnd:", 16, &status.pending);
        read_number(line, "ShdPnd:", 16, &status.pending_for_process);
        read_number(line, "SigBlk:", 16, &status.blocked);
        read_number(line, "SigIgn:", 16, &status.ignored);
        read_number(line, "SigCgt:", 16, &status.caught);
    }
    if (file)
        fclose(file);
    status.parent = (pid_t)parent;
    return status;
}

static uint64_t descriptor_number(pid_t pid, int descriptor, const char *key) {
    uint64_t number = 0;
    char line[256];
    snprintf(line, sizeof line, "/proc/%d/fdinfo/%d", pid, descriptor);
    FILE *file = fopen(line, "re");
    while (file && fgets(line, sizeof line, file))
        read_number(line, key, 10, &number);
    if (file)
        fclose(file);
    return number;
}

pid_t proc_pidfd_target(pid_t pid, int descriptor) {
    return (pid_t)descriptor_number(pid, descriptor, "Pid:");
}

uint64_t proc_position(pid_t pid, int descriptor) {
    return descriptor_number(pid, descriptor, "pos:");
}
