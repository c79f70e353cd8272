#include "caveats.h"

#include <search.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "messages.h"

static int compare_texts(const void *one, const void *other) {
    return strcmp(one, other);
}

void tell_caveat(const char *format, ...) {
    static void *told;
    char *text = NULL;
    va_list arguments;
    va_start(arguments, format);
    int size = vasprintf(&text, format, arguments);
    va_end(arguments);
    if (size < 0)
        return;
    char *const *kept = (char *const *)tsearch(text, &told, compare_texts);
    if (!kept || *kept == text)
        tell(EVENT_DIVERSIFY, "--diversify: %s", text);
    if (!kept || *kept != text)
        free(text);
}
