// The text of paths: which ones the policy lists as private.
#ifndef ISOCALL_PATHS_H
#define ISOCALL_PATHS_H

#include "policy.h"

// Removes ".", ".." and repeated slashes from an absolute path, in place.
void iso_path_normalize(char *path);
// Removes a leading folder in place, if the path has it.
void iso_path_strip(char *path, const char *folder);
bool iso_path_equal(const char *first, const char *second);
// In a pattern, * matches within one component and ** across them.
bool iso_path_matches(const char *pattern, const char *path);
bool iso_path_find(const struct iso_policy *policy, const char *path,
                   struct iso_private_path *found);

#endif
