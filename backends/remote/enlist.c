#include "enlist.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "handshake.h"
#include "heap.h"
#include "messages.h"
#include "statics.h"
#include "text.h"

enum {
    MAX_WORD_BYTES = 8 << 20, // more than execve(2) takes
    MAX_TIMEOUT_MS = 1 << 30,
    NAME_SIZE = 64, // of a variable, in the log
};

struct words {
    char **list; // ends with NULL
    size_t count;
};

// They last as long as the process, which serves one run.
static const struct lineup *enlisted;
static struct words arguments, environment;
static size_t word_bytes;

static void refuse(enum exit_status status, const char *text) {
    handshake_refuse(enlisted, (int)status, text);
}

static void add_word(struct words *words, const char *word) {
    word_bytes += strlen(word) + 1 + sizeof word;
    if (word_bytes > MAX_WORD_BYTES)
        fail(EXIT_CANNOT_START, "the leader's arguments and environment are too long");
    words->list = (char **)heap_or_exit(
        reallocarray((void *)words->list, words->count + 2, sizeof *words->list));
    words->list[words->count++] = heap_or_exit(strdup(word));
    words->list[words->count] = NULL;
}

// These would let a peer choose code for the variant.
static bool is_for_loader(const char *variable) {
    static const char *const prefixes[] = {"LD_", "GCONV_PATH=", "GLIBC_TUNABLES="};
    for (size_t i = 0; i < ISO_COUNT(prefixes); i++)
        if (!strncmp(variable, prefixes[i], strlen(prefixes[i])))
            return true;
    return false;
}

static const char *find_namesake(char *const *list, const char *variable) {
    size_t length = strcspn(variable, "=");
    for (; list && *list; list++)
        if (!strncmp(*list, variable, length + 1))
            return *list;
    return NULL;
}

// The divergence that is likely to follow does not show its cause.
static void warn_of_difference(const char *variable) {
    static bool has_warned;
    if (has_warned)
        return;
    has_warned = true;
    char name[NAME_SIZE];
    snprintf(name, sizeof name, "%.*s", (int)strcspn(variable, "="), variable);
    iso_make_printable(name, false);
    tell(EVENT_REFUSAL,
         "%s is not the same here as for the leader, so the variants may diverge; "
         "serve takes loader variables only from its own environment",
         name);
}

// Ours takes the place of the leader's, since the order of an environment is compared at an exec.
static void take_loader_variable(const char *theirs) {
    const char *own = find_namesake(environ, theirs);
    if (!own || strcmp(own, theirs) != 0)
        warn_of_difference(theirs);
    if (own)
        add_word(&environment, own);
}

static void add_other_loader_variables(void) {
    for (char **own = environ; *own; own++) {
        if (!is_for_loader(*own) || find_namesake(environment.list, *own))
            continue;
        warn_of_difference(*own);
        add_word(&environment, *own);
    }
}

static void compare_digests(const struct lineup *lineup, const struct hello *hello) {
    uint8_t policy[HASH_SIZE];
    digest_policy(lineup, policy);
    if (memcmp(hello->specs, iso_digest, sizeof hello->specs) != 0)
        fail(EXIT_CANNOT_START, "the specs differ; build both monitors from the same ones");
    if (memcmp(hello->policy, policy, sizeof policy) != 0)
        fail(EXIT_CANNOT_START, "the policy differs; give 'run' and 'serve' the same --policy");
}

static unsigned take_hello(struct lineup *lineup, struct partner *leader) {
    struct packet packet = handshake_receive(lineup, leader);
    const struct hello *hello = (const void *)packet.payload;
    handshake_require(leader, packet.kind == HANDSHAKE_HELLO && packet.size == sizeof *hello &&
                                  hello->count <= ISO_MAX_VARIANTS && hello->index != ISO_LEADER &&
                                  hello->index < hello->count && ISO_GET(hello->timeout_ms) > 0);
    compare_digests(lineup, hello);
    if (!lineup->options->timeout_ms)
        leader->peer.timeout_ms = iso_min(ISO_GET(hello->timeout_ms), MAX_TIMEOUT_MS);
    partner_set_heartbeat(leader, ISO_GET(hello->timeout_ms));
    lineup->count = hello->count;
    lineup->leader_pid = (pid_t)ISO_GET(hello->leader_pid);
    lineup->lag_ms = ISO_GET(hello->lag_ms);
    lineup->signals = (struct inherited_signals){ISO_GET(hello->blocked_signals),
                                                 ISO_GET(hello->ignored_signals)};
    return hello->index;
}

unsigned enlist_accept(struct lineup *lineup) {
    struct partner *leader = lineup->seats[ISO_LEADER].partner;
    enlisted = lineup;
    messages_on_failure = refuse;
    unsigned index = take_hello(lineup, leader);
    for (struct packet packet;
         (packet = handshake_receive(lineup, leader)).kind != HANDSHAKE_LAUNCH;) {
        const char *text = (const char *)packet.payload;
        if (packet.kind == HANDSHAKE_ARGUMENT)
            add_word(&arguments, text);
        else if (packet.kind != HANDSHAKE_VARIABLE)
            handshake_require(leader, statics_take_offer(packet));
        else if (is_for_loader(text))
            take_loader_variable(text);
        else
            add_word(&environment, text);
    }
    handshake_require(leader, arguments.count > 0);
    add_other_loader_variables();
    lineup->name = arguments.list[0];
    lineup->arguments = arguments.list + 1;
    lineup->environment = environment.list ? environment.list : arguments.list + arguments.count;
    lineup->has_static_files = statics_copy(lineup);
    return index;
}

void enlist_confirm(struct lineup *lineup, unsigned index) {
    const struct partner *leader = lineup->seats[ISO_LEADER].partner;
    static uint8_t payload[sizeof(struct welcome) + STATICS_MAX_ANSWER];
    struct welcome *welcome = (void *)payload;
    welcome->abi = lineup->seats[index].abi->id;
    ISO_PUT(welcome->timeout_ms, leader->peer.timeout_ms);
    size_t size = sizeof *welcome + statics_answer((uint8_t *)(welcome + 1));
    handshake_send(lineup, leader, (struct packet){HANDSHAKE_WELCOME, 0, size, payload});

    struct packet start = handshake_receive(lineup, leader);
    handshake_require(leader, start.kind == HANDSHAKE_START && start.size == lineup->count &&
                                  start.payload[index] == welcome->abi);
    for (unsigned i = 0; i < lineup->count; i++) {
        handshake_require(leader, start.payload[i] < ISO_ABI_COUNT);
        lineup->seats[i].abi = iso_abis[start.payload[i]];
    }
    messages_on_failure = NULL;
}
