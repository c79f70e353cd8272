#include "trace.h"

#include "describe.h"
#include "json.h"
#include "run.h"

static FILE *output;
static bool as_json;
static char line[(4 * ISO_RECORD_SPACE) + 4096]; // an escaped byte takes four

void trace_start(FILE *file, bool is_json) {
    output = file;
    as_json = is_json;
    setvbuf(output, NULL, _IOLBF, BUFSIZ);
}

static void write_json(const struct iso_task *task, const struct iso_record *record) {
    const struct iso_operation *operation = &iso_operations[record->operation];
    fputc('{', output);
    if (task->run->has_children)
        fprintf(output, "\"pid\": %d, \"thread\": %d, ", task->process->core.pid, task->pid);
    fprintf(output, "\"call\": \"%s\", ", operation->name);
    if (record->syscall)
        fprintf(output, "\"syscall\": \"%s\", ", record->syscall);
    fputs("\"args\": {", output);
    const char *separator = "";
    for (unsigned i = 0; i < operation->count; i++) {
        if (operation->arguments[i].kind == ISO_KIND_PACKING)
            continue;
        struct iso_text text = ISO_TEXT_IN(line);
        iso_describe_argument(&text, record, i);
        fprintf(output, "%s\"%s\": ", separator, operation->arguments[i].name);
        separator = ", ";
        json_string(output, line);
    }
    fputs("}, \"result\": ", output);
    if (record->has_result) {
        struct iso_text text = ISO_TEXT_IN(line);
        iso_describe_result(&text, record);
        json_string(output, line);
    } else {
        fputs("null", output);
    }
    fputs("}\n", output);
}

void trace_call(struct iso_task *task, const struct iso_record *record) {
    if (as_json) {
        write_json(task, record);
        return;
    }
    struct iso_text text = ISO_TEXT_IN(line);
    iso_describe_call(&text, record);
    if (task->pid != task->process->core.pid)
        fprintf(output, "[%d/%d] ", task->process->core.pid, task->pid);
    else if (task->run->has_children)
        fprintf(output, "[%d] ", task->pid);
    fprintf(output, "%s\n", line);
}
