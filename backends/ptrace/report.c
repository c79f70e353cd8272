#include "report.h"

#include <inttypes.h>
#include <string.h>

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

static void print_variants(const struct run *run, const char *const *texts) {
    for (unsigned i = 0; i < run->count; i++)
        fprintf(stderr, "    variant %u  %-8s %s\n", i, run->variants[i].core.abi->name, texts[i]);
}

static void print_divergence(const struct run *run, const struct divergence *divergence) {
    const struct iso_finding *finding = divergence->finding;
    say("divergence at call %" PRIu64 ", %s: %s", finding->sequence, finding->call,
        finding->reason);
    if (run->has_children)
        fprintf(stderr, "  in process %d, thread %u\n", finding->pid, finding->thread);
    if (finding->argument[0]) {
        bool needs_dot = finding->field[0] && finding->field[0] != '[';
        fprintf(stderr, "  argument %s%s%s", finding->argument, needs_dot ? "." : "",
                finding->field);
        if (finding->has_offset)
            fprintf(stderr, ", first differing at offset %" PRIu64, finding->offset);
        fputs(":\n", stderr);
        print_variants(run, divergence->values);
    }
    fputs("  what each variant did:\n", stderr);
    print_variants(run, divergence->calls);
    if (finding->history_count > 0)
        fputs("  the calls before it:\n", stderr);
    for (unsigned i = 0; i < finding->history_count; i++)
        fprintf(stderr, "    %s\n", finding->history[i]);
    if (finding->has_threads)
        fputs("  This process has threads. If they share data or contend for a lock, a race is the "
              "likely\n"
              "  cause: each variant schedules them in its own order.\n",
              stderr);
    fputs("  All variants were stopped.\n", stderr);
}

static void write_text(FILE *file, const char *key, const char *text) {
    fprintf(file, "    \"%s\": ", key);
    if (text[0])
        json_string(file, text);
    else
        fputs("null", file);
    fputs(",\n", file);
}

static void write_list(FILE *file, const char *key, const char *const *texts, unsigned count) {
    fprintf(file, "    \"%s\": [", key);
    for (unsigned i = 0; i < count; i++) {
        fputs(i ? ",\n      " : "\n      ", file);
        json_string(file, texts[i]);
    }
    fputs("\n    ],\n", file);
}

static void write_divergence(FILE *file, const struct run *run,
                             const struct divergence *divergence) {
    const struct iso_finding *finding = divergence->finding;
    const char *history[ISO_HISTORY];
    for (unsigned i = 0; i < finding->history_count; i++)
        history[i] = finding->history[i];
    fputs(",\n  \"divergence\": {\n", file);
    write_text(file, "reason", finding->reason);
    write_text(file, "call", finding->call);
    write_text(file, "argument", finding->argument);
    write_text(file, "field", finding->field);
    if (finding->has_offset)
        fprintf(file, "    \"offset\": %" PRIu64 ",\n", finding->offset);
    else
        write_text(file, "offset", "");
    write_list(file, "values", divergence->values, run->count);
    write_list(file, "calls", divergence->calls, run->count);
    write_list(file, "history", history, finding->history_count);
    fprintf(file, "    \"pid\": %d,\n    \"thread\": %u,\n    \"race\": %s,\n", finding->pid,
            finding->thread, finding->has_threads ? "true" : "false");
    fprintf(file, "    \"sequence\": %" PRIu64 "\n  }", finding->sequence);
}

static int exit_status(const struct run *run) {
    if (run->is_aborted)
        return EXIT_DIVERGENCE;
    return run->end.by_signal ? EXIT_SIGNAL_BASE + run->end.code : run->end.code;
}

int report_outcome(const struct run *run, FILE *file) {
    struct divergence divergence = find_divergence(run);
    int status = exit_status(run);
    if (divergence.finding)
        print_divergence(run, &divergence);
    if (!file)
        return status;
    const struct iso_variant *leader = &run->variants[ISO_LEADER].core;
    fprintf(file,
            "{\n  \"version\": 1,\n  \"outcome\": \"%s\",\n  \"status\": %d,\n"
            "  \"calls\": {\"lockstep\": %" PRIu64 ", \"async\": %" PRIu64 "}",
            divergence.finding ? "divergence" : "exit", status, leader->lockstep_calls,
            leader->async_calls);
    if (divergence.finding)
        write_divergence(file, run, &divergence);
    fputs("\n}\n", file);
    return status;
}
