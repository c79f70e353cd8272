#include "report.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "json.h"
#include "messages.h"

// The earliest finding, and what each variant did at that call.
struct divergence {
    const struct iso_finding *finding;
    const char *values[ISO_MAX_VARIANTS], *calls[ISO_MAX_VARIANTS];
};

static const struct iso_thread *thread_of(const struct run *run, unsigned index) {
    static struct iso_thread not_created;
    const struct iso_task *task = task_twin(run, index, run->culprit);
    return task ? &task->thread : &not_created;
}

static bool is_same_place(const struct iso_finding *first, const struct iso_finding *second) {
    return !strcmp(first->argument, second->argument) && !strcmp(first->field, second->field) &&
           first->offset == second->offset;
}

// A variant that is neither side of the finding.
static void judge_bystander(struct divergence *divergence, const struct run *run, unsigned index) {
    const struct iso_thread *thread = thread_of(run, index);
    const struct iso_finding *own = &thread->finding, *first = divergence->finding;
    if (thread->has_finding && own->sequence == first->sequence) {
        divergence->values[index] = is_same_place(first, own) ? own->own.value : own->own.call;
        divergence->calls[index] = own->own.call;
    } else if (thread->sequence >= first->sequence) {
        divergence->values[index] = divergence->values[ISO_LEADER];
        divergence->calls[index] = divergence->calls[ISO_LEADER];
    } else {
        divergence->values[index] = divergence->calls[index] = "had not reached this call";
    }
}

static struct divergence find_divergence(const struct run *run) {
    struct divergence divergence = {0};
    unsigned finder = 0;
    for (unsigned i = 0; i < run->count; i++) {
        const struct iso_thread *thread = thread_of(run, i);
        if (thread->has_finding &&
            (!divergence.finding || thread->finding.sequence < divergence.finding->sequence)) {
            divergence.finding = &thread->finding;
            finder = i;
        }
    }
    const struct iso_finding *finding = divergence.finding;
    if (!finding)
        return divergence;
    divergence.values[finding->peer] = finding->other.value;
    divergence.calls[finding->peer] = finding->other.call;
    divergence.values[finder] = finding->own.value;
    divergence.calls[finder] = finding->own.call;
    for (unsigned i = 0; i < run->count; i++)
        if (i != finder && i != finding->peer)
            judge_bystander(&divergence, run, i);
    return divergence;
}

static void print_variants(FILE *file, const struct run *run, const char *const *texts) {
    for (unsigned i = 0; i < run->count; i++)
        fprintf(file, "    variant %u  %-8s %s\n", i, run->variants[i].core.abi->name, texts[i]);
}

static void print_divergence(FILE *file, const struct run *run,
                             const struct divergence *divergence) {
    const struct iso_finding *finding = divergence->finding;
    if (run->has_children)
        fprintf(file, "  in process %d, thread %u\n", finding->pid, finding->thread);
    if (finding->argument[0]) {
        bool needs_dot = finding->field[0] && finding->field[0] != '[';
        fprintf(file, "  argument %s%s%s", finding->argument, needs_dot ? "." : "", finding->field);
        if (finding->has_offset)
            fprintf(file, ", first differing at offset %" PRIu64, finding->offset);
        fputs(":\n", file);
        print_variants(file, run, divergence->values);
    }
    fputs("  what each variant did:\n", file);
    print_variants(file, run, divergence->calls);
    if (finding->history_count > 0)
        fputs("  the calls before it:\n", file);
    for (unsigned i = 0; i < finding->history_count; i++)
        fprintf(file, "    %s\n", finding->history[i]);
    if (finding->has_threads)
        fputs("  This process has threads. If they share data or contend for a lock, a race is the "
              "likely\n"
              "  cause: each variant schedules them in its own order.\n",
              file);
    fprintf(file, "  All variants were stopped.\n  %s\n", finding->advice);
    for (const char *line = finding->policy; *line;) {
        int length = (int)strcspn(line, "\n");
        fprintf(file, "    %.*s\n", length, line);
        line += length + (line[length] != '\0');
    }
}

// `gap` separates members: a comma, then a space in a log line, or a new line in a report.
static void write_text(FILE *file, const char *gap, const char *key, const char *text) {
    fprintf(file, "%s\"%s\": ", gap, key);
    if (text[0])
        json_string(file, text);
    else
        fputs("null", file);
}

static void write_list(FILE *file, const char *gap, const char *key, const char *const *texts,
                       unsigned count) {
    fprintf(file, "%s\"%s\": [", gap, key);
    for (unsigned i = 0; i < count; i++) {
        fputs(i ? ", " : "", file);
        json_string(file, texts[i]);
    }
    fputc(']', file);
}

static void write_divergence(FILE *file, const char *gap, const struct run *run,
                             const struct divergence *divergence) {
    const struct iso_finding *finding = divergence->finding;
    const char *history[ISO_HISTORY];
    for (unsigned i = 0; i < finding->history_count; i++)
        history[i] = finding->history[i];
    fprintf(file, "\"divergence\": {%s\"sequence\": %" PRIu64, gap + 1, finding->sequence);
    write_text(file, gap, "reason", finding->reason);
    write_text(file, gap, "call", finding->call);
    write_text(file, gap, "argument", finding->argument);
    write_text(file, gap, "field", finding->field);
    if (finding->has_offset)
        fprintf(file, "%s\"offset\": %" PRIu64, gap, finding->offset);
    else
        write_text(file, gap, "offset", "");
    write_list(file, gap, "values", divergence->values, run->count);
    write_list(file, gap, "calls", divergence->calls, run->count);
    write_list(file, gap, "history", history, finding->history_count);
    fprintf(file, "%s\"pid\": %d%s\"thread\": %u%s\"race\": %s%s\"hint\": {", gap, finding->pid,
            gap, finding->thread, gap, finding->has_threads ? "true" : "false", gap);
    write_text(file, "", "text", finding->advice);
    write_text(file, ", ", "policy", finding->policy);
    fputs("}}", file);
}

static void tell_divergence(const struct run *run, const struct divergence *divergence) {
    const struct iso_finding *finding = divergence->finding;
    char message[2 * ISO_LINE_SIZE], *details = NULL;
    snprintf(message, sizeof message, "divergence at call %" PRIu64 ", %s: %s", finding->sequence,
             finding->call, finding->reason);
    size_t size = 0;
    FILE *file = open_memstream(&details, &size);
    if (file && messages_are_json) {
        fputs(", ", file);
        write_divergence(file, ", ", run, divergence);
    } else if (file) {
        print_divergence(file, run, divergence);
    }
    bool has_details = file && fclose(file) == 0;
    tell_in_detail(EVENT_DIVERGENCE, message, has_details ? details : "");
    free(details);
}

static int exit_status(const struct run *run) {
    if (run->is_aborted)
        return EXIT_DIVERGENCE;
    return run->end.by_signal ? EXIT_SIGNAL_BASE + run->end.code : run->end.code;
}

static void write_counts(FILE *file, const struct iso_variant *leader) {
    fprintf(file,
            "  \"calls\": {\"lockstep\": %" PRIu64 ", \"async\": %" PRIu64 ", \"static\": %" PRIu64,
            leader->lockstep_calls, leader->async_calls, leader->static_calls);
    fprintf(file, "},\n  \"bytes\": {\"replicated\": %" PRIu64 ", \"static\": %" PRIu64 "}",
            leader->replicated_bytes, leader->static_bytes);
}

int report_outcome(const struct run *run, unsigned restarts, FILE *file) {
    struct divergence divergence = find_divergence(run);
    int status = exit_status(run);
    if (divergence.finding)
        tell_divergence(run, &divergence);
    if (!file)
        return status;
    // A pipe cannot be emptied, and gets one report after the other.
    if (restarts > 0 && ftruncate(fileno(file), 0) == 0)
        fseek(file, 0, SEEK_SET);
    fprintf(file,
            "{\n  \"version\": 1,\n  \"outcome\": \"%s\",\n  \"status\": %d,\n"
            "  \"restarts\": %u,\n",
            divergence.finding ? "divergence" : "exit", status, restarts);
    write_counts(file, &run->variants[ISO_LEADER].core);
    if (divergence.finding) {
        fputs(",\n  ", file);
        write_divergence(file, ",\n    ", run, &divergence);
    }
    fputs("\n}\n", file);
    return status;
}
