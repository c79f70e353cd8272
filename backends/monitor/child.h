// The first process of a variant, between its fork and its exec.
#ifndef ISOCALL_CHILD_H
#define ISOCALL_CHILD_H

#include "lineup.h"

// The file to execute comes first, then the arguments. The caller frees the list.
const char **child_command(const struct lineup *lineup, unsigned index);
// In the child. False, with errno set, if a follower cannot close its descriptors.
bool child_prepare(const struct lineup *lineup, unsigned index);

#endif
