// The outcome of a run, for a person and for a program.
#ifndef ISOCALL_REPORT_H
#define ISOCALL_REPORT_H

#include <stdio.h>

#include "runner.h"

// Explains a divergence on standard error, and writes JSON unless `file` is NULL.
// That replaces the report of an earlier attempt. Returns the run's exit status.
int report_outcome(const struct lineup *lineup, const struct outcome *outcome, unsigned restarts,
                   FILE *file);

#endif
