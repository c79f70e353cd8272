#include "messages.h"

#include <stdarg.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "json.h"

enum {
    LINE_SIZE = 8192,
};

bool messages_are_json;
void (*messages_on_failure)(enum exit_status, const char *message);

static const struct {
    const char *name, *level;
} events[] = {
    [EVENT_ERROR] = {"error", "error"},         [EVENT_REFUSAL] = {"refusal", "warning"},
    [EVENT_STATIC] = {"static", "warning"},     [EVENT_DIVERGENCE] = {"divergence", "error"},
    [EVENT_RESTART] = {"restart", "warning"},   [EVENT_GIVE_UP] = {"give-up", "error"},
    [EVENT_LOST] = {"lost", "error"},           [EVENT_KEY] = {"key", "warning"},
    [EVENT_LISTEN] = {"listen", "info"},        [EVENT_FOLLOW] = {"follow", "info"},
    [EVENT_STRANGER] = {"stranger", "warning"}, [EVENT_DIVERSIFY] = {"diversify", "warning"},
};

static void write_object(FILE *file, enum event event, const char *message, const char *details) {
    struct timespec now = {0};
    struct tm fields;
    char seconds[32] = "";
    if (clock_gettime(CLOCK_REALTIME, &now) == 0 && gmtime_r(&now.tv_sec, &fields))
        strftime(seconds, sizeof seconds, "%Y-%m-%dT%H:%M:%S", &fields);
    fprintf(file, "{\"time\": \"%s.%03ldZ\", \"level\": \"%s\", \"event\": \"%s\", \"message\": ",
            seconds, now.tv_nsec / 1000000, events[event].level, events[event].name);
    json_string(file, message);
    fprintf(file, "%s}\n", details);
}

// In one write, since the program writes to standard error too.
void tell_in_detail(enum event event, const char *message, const char *details) {
    char *whole = NULL;
    size_t size = 0;
    FILE *memory = open_memstream(&whole, &size), *file = memory ? memory : stderr;
    if (messages_are_json)
        write_object(file, event, message, details);
    else
        fprintf(file, "isocall: %s\n%s", message, details);
    if (memory && fclose(memory) == 0)
        fwrite(whole, 1, size, stderr);
    free(whole);
}

void tell(enum event event, const char *format, ...) {
    char line[LINE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    tell_in_detail(event, line, "");
}

void fail(enum exit_status status, const char *format, ...) {
    char line[LINE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    tell_in_detail(EVENT_ERROR, line, "");
    if (messages_on_failure)
        messages_on_failure(status, line);
    _exit((int)status);
}
