// Where a variant's own files are on this machine.
#ifndef ISOCALL_PRIVATE_FILES_H
#define ISOCALL_PRIVATE_FILES_H

#include "lineup.h"

// As find_private and find_program of struct iso_backend.
bool private_find_file(const struct lineup *lineup, unsigned variant, bool from_root,
                       char path[ISO_PATH_MAX], int *error);
bool private_find_program(const struct lineup *lineup, unsigned variant, char path[ISO_PATH_MAX]);

#endif
