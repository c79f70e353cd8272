// The output of `isocall trace`: one line for each matched call.
#ifndef ISOCALL_TRACE_H
#define ISOCALL_TRACE_H

#include <stdio.h>

#include "engine.h"

void trace_start(FILE *file, bool is_json);
void trace_call(struct iso_task *task, const struct iso_record *record);

#endif
