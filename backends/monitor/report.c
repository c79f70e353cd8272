#include "report.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "json.h"
#include "messages.h"

// The earliest finding, and what each variant did at that call.
struct divergence {
    const struct lineup *lineup;
    const struct outcome *outcome;
    const struct iso_finding *finding;
    const char *values[ISO_MAX_VARIANTS], *calls[ISO_MAX_VARIANTS];
};

#define UNKNOWN "is not known here"

static const struct iso_finding untold = {
    .reason = "the monitor of another machine has stopped the run", .advice = "Its log says why."};

static bool is_same_place(const struct iso_finding *first, const struct iso_finding *second) {
    return !strcmp(first->argument, second->argument) && !strcmp(first->field, second->field) &&
           first->offset == second->offset;
}

// A variant that is neither side of the finding.
static void judge_bystander(struct divergence *divergence, unsigned index) {
    const struct iso_testimony *testimony = &divergence->outcome->testimonies[index];
    const struct iso_finding *own = &testimony->finding, *first = divergence->finding;
    if (!testimony->is_given || testimony->thread != first->thread) {
        divergence->values[index] = divergence->calls[index] = UNKNOWN;
    } else if (testimony->has_finding && own->sequence == first->sequence) {
        divergence->values[index] = is_same_place(first, own) ? own->own.value : own->own.call;
        divergence->calls[index] = own->own.call;
    } else if (testimony->sequence >= first->sequence) {
        divergence->values[index] = divergence->values[ISO_LEADER];
        divergence->calls[index] = divergence->calls[ISO_LEADER];
    } else {
        divergence->values[index] = divergence->calls[index] = "had not reached this call";
    }
}

// Monitors on different machines may each have stopped the run, in different threads.
static bool comes_before(const struct iso_finding *one, const struct iso_finding *other,
                         uint32_t culprit) {
    return one->thread == other->thread ? one->sequence < other->sequence : one->thread == culprit;
}

static struct divergence find_divergence(const struct lineup *lineup,
                                         const struct outcome *outcome) {
    struct divergence divergence = {.lineup = lineup, .outcome = outcome};
    unsigned finder = 0;
    for (unsigned i = 0; i < lineup->count; i++) {
        const struct iso_finding *found = &outcome->testimonies[i].finding;
        if (outcome->testimonies[i].has_finding &&
            (!divergence.finding || comes_before(found, divergence.finding, outcome->culprit))) {
            divergence.finding = found;
            finder = i;
        }
    }
    const struct iso_finding *finding = divergence.finding;
    if (!finding) {
        divergence.finding = &untold;
        for (unsigned i = 0; i < lineup->count; i++)
            divergence.values[i] = divergence.calls[i] = UNKNOWN;
        return divergence;
    }
    divergence.values[finding->peer] = finding->other.value;
    divergence.calls[finding->peer] = finding->other.call;
    divergence.values[finder] = finding->own.value;
    divergence.calls[finder] = finding->own.call;
    for (unsigned i = 0; i < lineup->count; i++)
        if (i != finder && i != finding->peer)
            judge_bystander(&divergence, i);
    return divergence;
}

static void print_variants(FILE *file, const struct lineup *lineup, const char *const *texts) {
    for (unsigned i = 0; i < lineup->count; i++)
        fprintf(file, "    variant %u  %-8s %s\n", i, lineup->seats[i].abi->name, texts[i]);
}

static void print_divergence(FILE *file, const struct divergence *divergence) {
    const struct iso_finding *finding = divergence->finding;
    if (divergence->outcome->has_children)
        fprintf(file, "  in process %d, thread %u\n", finding->pid, finding->thread);
    if (finding->argument[0]) {
        bool needs_dot = finding->field[0] && finding->field[0] != '[';
        fprintf(file, "  argument %s%s%s", finding->argument, needs_dot ? "." : "", finding->field);
        if (finding->has_offset)
            fprintf(file, ", first differing at offset %" PRIu64, finding->offset);
        fputs(":\n", file);
        print_variants(file, divergence->lineup, divergence->values);
    }
    fputs("  what each variant did:\n", file);
    print_variants(file, divergence->lineup, divergence->calls);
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

static void write_divergence(FILE *file, const char *gap, const struct divergence *divergence) {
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
    write_list(file, gap, "values", divergence->values, divergence->lineup->count);
    write_list(file, gap, "calls", divergence->calls, divergence->lineup->count);
    write_list(file, gap, "history", history, finding->history_count);
    fprintf(file, "%s\"pid\": %d%s\"thread\": %u%s\"race\": %s%s\"hint\": {", gap, finding->pid,
            gap, finding->thread, gap, finding->has_threads ? "true" : "false", gap);
    write_text(file, "", "text", finding->advice);
    write_text(file, ", ", "policy", finding->policy);
    fputs("}}", file);
}

static void tell_divergence(const struct divergence *divergence) {
    const struct iso_finding *finding = divergence->finding;
    char message[2 * ISO_LINE_SIZE], *details = NULL;
    if (finding == &untold)
        snprintf(message, sizeof message, "divergence: %s", finding->reason);
    else
        snprintf(message, sizeof message, "divergence at call %" PRIu64 ", %s: %s",
                 finding->sequence, finding->call, finding->reason);
    size_t size = 0;
    FILE *file = open_memstream(&details, &size);
    if (file && messages_are_json) {
        fputs(", ", file);
        write_divergence(file, ", ", divergence);
    } else if (file) {
        print_divergence(file, divergence);
    }
    bool has_details = file && fclose(file) == 0;
    tell_in_detail(EVENT_DIVERGENCE, message, has_details ? details : "");
    free(details);
}

// A leader cannot tell a follower that lags from one that is cut off, until that is lost.
static bool is_lost(const struct divergence *divergence) {
    const struct outcome *outcome = divergence->outcome;
    const struct iso_finding *own = &outcome->testimonies[ISO_LEADER].finding;
    return outcome->loss && (!outcome->is_aborted ||
                             (divergence->finding == own && own->peer == outcome->lost_variant));
}

static void tell_loss(const struct lineup *lineup, const struct outcome *outcome) {
    unsigned index = outcome->lost_variant;
    tell(EVENT_LOST, "lost %s %s: %s; all variants were stopped",
         index == ISO_LEADER ? "the leader at" : "the follower at", lineup->seats[index].name,
         outcome->loss);
}

static int exit_status(const struct divergence *divergence) {
    const struct outcome *outcome = divergence->outcome;
    if (is_lost(divergence))
        return EXIT_LOST;
    if (outcome->is_aborted)
        return EXIT_DIVERGENCE;
    return outcome->end.by_signal ? EXIT_SIGNAL_BASE + outcome->end.code : outcome->end.code;
}

static void write_network(FILE *file, const struct outcome *outcome) {
    fprintf(file,
            ",\n  \"network\": {\"round_trips\": %" PRIu64 ", \"batches\": %" PRIu64
            ", \"sent\": %" PRIu64 ", \"received\": %" PRIu64 "}",
            outcome->counts.round_trips, outcome->traffic.batches, outcome->traffic.sent_bytes,
            outcome->traffic.received_bytes);
}

static void write_counts(FILE *file, const struct iso_counts *leader) {
    fprintf(file,
            "  \"calls\": {\"lockstep\": %" PRIu64 ", \"async\": %" PRIu64 ", \"static\": %" PRIu64,
            leader->lockstep_calls, leader->async_calls, leader->static_calls);
    if (leader->in_process_calls)
        fprintf(file, ", \"in_process\": %" PRIu64, leader->in_process_calls);
    fprintf(file, "},\n  \"bytes\": {\"replicated\": %" PRIu64 ", \"static\": %" PRIu64 "}",
            leader->replicated_bytes, leader->static_bytes);
}

int report_outcome(const struct lineup *lineup, const struct outcome *outcome, unsigned restarts,
                   FILE *file) {
    struct divergence divergence = find_divergence(lineup, outcome);
    int status = exit_status(&divergence);
    const char *word = "exit";
    if (is_lost(&divergence)) {
        word = "lost";
        tell_loss(lineup, outcome);
    } else if (outcome->is_aborted) {
        word = "divergence";
        tell_divergence(&divergence);
    }
    if (!file)
        return status;
    // A pipe cannot be emptied, and gets one report after the other.
    if (restarts > 0 && ftruncate(fileno(file), 0) == 0)
        fseek(file, 0, SEEK_SET);
    fprintf(file,
            "{\n  \"version\": 1,\n  \"outcome\": \"%s\",\n  \"status\": %d,\n"
            "  \"restarts\": %u,\n",
            word, status, restarts);
    write_counts(file, &outcome->counts);
    if (lineup_has_remote_variant(lineup))
        write_network(file, outcome);
    if (is_lost(&divergence)) {
        fprintf(file, ",\n  \"lost\": {\"variant\": %u", outcome->lost_variant);
        write_text(file, ", ", "reason", outcome->loss);
        fputc('}', file);
    } else if (outcome->is_aborted) {
        fputs(",\n  ", file);
        write_divergence(file, ",\n    ", &divergence);
    }
    fputs("\n}\n", file);
    return status;
}
