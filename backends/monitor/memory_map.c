#include "memory_map.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "proc.h"

enum { // fields of /proc/PID/stat, numbered as in proc(5)
    FIELD_STATE = 3,
    FIELD_CODE = 26,
    FIELD_STACK = 28,
    FIELD_DATA = 45,
    FIELD_ARGUMENTS = 48,
    FIELD_ENVIRONMENT = 50,
    FIELD_LIMIT = 52,
};

static char *next_field(char *text) {
    text += strcspn(text, " ");
    return text + strspn(text, " ");
}

// START-END RIGHTS OFFSET DEVICE INODE NAME
static struct mapping parse_mapping(char *line) {
    struct mapping mapping = {.range.start = strtoull(line, &line, 16)};
    mapping.range.end = strtoull(line + 1, NULL, 16);
    line = next_field(line);
    mapping.is_accessible = strncmp(line, "---", 3) != 0;
    line = next_field(next_field(next_field(line)));
    mapping.inode = strtoull(line, NULL, 10);
    line = next_field(line);
    if (line[0] == '[')
        snprintf(mapping.label, sizeof mapping.label, "%.*s", (int)strcspn(line, "\n"), line);
    return mapping;
}

bool memory_map_read(pid_t pid, struct memory_map *map) {
    FILE *file = fopen(proc_file(pid, "maps").text, "re");
    if (!file)
        return false;
    char *line = NULL;
    size_t capacity = 0;
    for (map->count = 0; map->count < MAX_MAPPINGS && getline(&line, &capacity, file) > 0;)
        map->mappings[map->count++] = parse_mapping(line);
    free(line);
    fclose(file);
    return map->count > 0 && map->count < MAX_MAPPINGS;
}

bool memory_map_read_landmarks(pid_t pid, struct landmarks *landmarks) {
    char text[2048] = "";
    FILE *file = fopen(proc_file(pid, "stat").text, "re");
    if (!file)
        return false;
    text[fread(text, 1, sizeof text - 1, file)] = '\0';
    fclose(file);
    char *field = strrchr(text, ')'); // of the name, which may hold anything
    uint64_t values[FIELD_LIMIT] = {0};
    for (size_t i = FIELD_STATE; field && i < FIELD_LIMIT; i++) {
        field = next_field(field);
        values[i] = strtoull(field, NULL, 10);
    }
    *landmarks = (struct landmarks){
        .code = {values[FIELD_CODE], values[FIELD_CODE + 1]},
        .data = {values[FIELD_DATA], values[FIELD_DATA + 1]},
        .arguments = {values[FIELD_ARGUMENTS], values[FIELD_ARGUMENTS + 1]},
        .environment = {values[FIELD_ENVIRONMENT], values[FIELD_ENVIRONMENT + 1]},
        .stack = values[FIELD_STACK],
    };
    return landmarks->stack != 0;
}
