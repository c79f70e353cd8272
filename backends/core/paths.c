#include "paths.h"

void iso_path_normalize(char *path) {
    size_t length = 0;
    for (const char *next = path; *next;) {
        while (*next == '/')
            next++;
        size_t size = 0;
        while (next[size] && next[size] != '/')
            size++;
        if (size == 2 && next[0] == '.' && next[1] == '.') {
            while (length > 0 && path[length - 1] != '/')
                length--;
            length -= length > 0;
        } else if (size > 1 || (size == 1 && next[0] != '.')) {
            path[length++] = '/';
            __builtin_memmove(path + length, next, size);
            length += size;
        }
        next += size;
    }
    path[length ? length : 1] = '\0';
}

static size_t common_length(const char *first, const char *second) {
    size_t length = 0;
    while (first[length] && first[length] == second[length])
        length++;
    return length;
}

void iso_path_strip(char *path, const char *folder) {
    size_t length = common_length(path, folder);
    if (folder[length] != '\0' || path[length] != '/')
        return;
    size_t i = 0;
    do
        path[i] = path[length + i];
    while (path[i++]);
}

bool iso_path_equal(const char *first, const char *second) {
    size_t length = common_length(first, second);
    return first[length] == second[length];
}

// A wildcard that has been passed, and the place from which it could take one character more.
struct retry {
    const char *pattern, *path;
};

// The latest * and the latest ** are the only ones worth retrying, so this never recurses.
bool iso_path_matches(const char *pattern, const char *path) {
    struct retry within = {0}, across = {0};
    while (*pattern || *path) {
        if (pattern[0] == '*' && pattern[1] == '*') {
            pattern += 2;
            across = (struct retry){pattern, path};
            within = (struct retry){0};
        } else if (pattern[0] == '*') {
            within = (struct retry){++pattern, path};
        } else if (*pattern == *path) {
            pattern++;
            path++;
        } else if (within.path && *within.path && *within.path != '/') {
            pattern = within.pattern;
            path = ++within.path;
        } else if (across.path && *across.path) {
            pattern = across.pattern;
            path = ++across.path;
            within = (struct retry){0};
        } else {
            return false;
        }
    }
    return true;
}

bool iso_path_find(const struct iso_policy *policy, const char *path,
                   struct iso_private_path *found) {
    for (size_t i = 0; iso_policy_private_path(policy, i, found); i++)
        if (iso_path_matches(found->pattern, path))
            return true;
    return false;
}
