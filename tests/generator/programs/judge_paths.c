// After a table, each three records are a function of paths.h and two strings. Prints the results.
#include <string.h>

#include "paths.h"
#include "records.h"

static const char *apply(const struct iso_policy *policy, const char *function, char *first,
                         const char *second) {
    struct iso_private_path found;
    if (strcmp(function, "matches") == 0)
        return iso_path_matches(first, second) ? "yes" : "no";
    if (strcmp(function, "equal") == 0)
        return iso_path_equal(first, second) ? "yes" : "no";
    if (strcmp(function, "find") == 0)
        return !iso_path_find(policy, first, &found) ? "shared"
               : found.from_root                     ? "root"
                                                     : "machine";
    if (strcmp(function, "strip") == 0)
        iso_path_strip(first, second);
    else
        iso_path_normalize(first);
    return first;
}

int main(void) {
    struct iso_policy policy = next_policy();
    size_t size;
    for (char *function; (function = next_record(&size));) {
        char *first = next_record(&size);
        char *second = next_record(&size);
        puts(apply(&policy, function, first, second));
    }
}
