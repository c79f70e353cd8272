// The ptrace backend as the engine sees it.
#ifndef ISOCALL_SERVICES_H
#define ISOCALL_SERVICES_H

#include "backend.h"

extern const struct iso_backend ptrace_backend;

#endif
