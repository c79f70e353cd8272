// A guest's first process: runs commands for the host, which speaks to it over one serial port.
// agent.py is the other end.

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

#define MAX_COMMANDS 64
#define STREAMS      3

// The first three carry a standard stream's bytes, and end it if they are empty.
enum kind {
    STDIN,
    STDOUT,
    STDERR,
    START, // a user id, a folder, `value` arguments and the environment, each ended by a zero
    STARTED,
    SIGNAL,
    EXITED,
    READY,
};

struct header {
    uint32_t kind, id;
    int32_t value;
    uint32_t size;
};

struct command {
    uint32_t id; // zero for a free place
    pid_t pid;   // zero once it has exited
    int streams[STREAMS];
    char *input;
    size_t input_size, input_sent;
    int input_ends;
};

static struct command commands[MAX_COMMANDS];
static int host;

// The kernel panics without its first process, which ends the machine.
static void need(int holds, const char *what) {
    if (!holds) {
        perror(what);
        exit(1);
    }
}

static void write_all(const void *bytes, size_t size) {
    for (size_t done = 0; done < size;) {
        ssize_t count = write(host, (const char *)bytes + done, size - done);
        need(count > 0, "write to the host");
        done += count;
    }
}

static void read_all(void *bytes, size_t size) {
    for (size_t done = 0; done < size;) {
        ssize_t count = read(host, (char *)bytes + done, size - done);
        need(count > 0, "read from the host");
        done += count;
    }
}

static void tell(enum kind kind, uint32_t id, int value, const void *bytes, size_t size) {
    write_all(&(struct header){kind, id, value, size}, sizeof(struct header));
    write_all(bytes, size);
}

static struct command *find(uint32_t id) {
    for (struct command *command = commands; command < commands + MAX_COMMANDS; command++)
        if (command->id == id)
            return command;
    return NULL;
}

static _Noreturn void execute(const struct header *header, char *bytes) {
    id_t user = strtoul(bytes, NULL, 10);
    char *folder = strchr(bytes, 0) + 1;
    char **words = calloc(header->size + 2, sizeof *words);
    need(words != NULL, "calloc");
    int count = 0;
    for (char *word = strchr(folder, 0) + 1; word < bytes + header->size;
         word += strlen(word) + 1) {
        words[count++] = word;
        if (count == header->value)
            count++;
    }
    sigset_t none;
    sigemptyset(&none);
    signal(SIGPIPE, SIG_DFL);
    sigprocmask(SIG_SETMASK, &none, NULL);
    setsid();
    need(setgid(user) == 0 && setuid(user) == 0, "setuid");
    need(chdir(folder) == 0, folder);
    environ = words + header->value + 1;
    execvp(words[0], words);
    perror(words[0]);
    _exit(127);
}

static void start(const struct header *header, char *bytes) {
    struct command *command = find(0);
    need(command != NULL, "too many commands");
    *command = (struct command){.id = header->id};
    int theirs[STREAMS];
    for (int stream = 0; stream < STREAMS; stream++) {
        int ends[2];
        need(pipe2(ends, O_CLOEXEC) == 0, "pipe");
        command->streams[stream] = ends[stream == STDIN];
        theirs[stream] = ends[stream != STDIN];
    }
    fcntl(command->streams[STDIN], F_SETFL, O_NONBLOCK);
    command->pid = fork();
    need(command->pid >= 0, "fork");
    for (int stream = 0; stream < STREAMS; stream++)
        if (command->pid == 0)
            dup2(theirs[stream], stream);
        else
            close(theirs[stream]);
    if (command->pid == 0)
        execute(header, bytes);
    tell(STARTED, command->id, command->pid, NULL, 0);
}

static void queue_input(struct command *command, const char *bytes, size_t size) {
    command->input_ends = size == 0;
    command->input = realloc(command->input, command->input_size + size + 1);
    need(command->input != NULL, "realloc");
    memcpy(command->input + command->input_size, bytes, size);
    command->input_size += size;
}

static void obey(void) {
    struct header header;
    read_all(&header, sizeof header);
    char *bytes = malloc(header.size + 1);
    need(bytes != NULL, "malloc");
    read_all(bytes, header.size);
    struct command *command = find(header.id);
    if (header.kind == START)
        start(&header, bytes);
    else if (header.kind == SIGNAL && command && command->pid)
        kill(command->pid, header.value);
    else if (header.kind == STDIN && command)
        queue_input(command, bytes, header.size);
    free(bytes);
}

static void end_stream(struct command *command, int stream) {
    close(command->streams[stream]);
    command->streams[stream] = -1;
}

static void feed(struct command *command) {
    ssize_t count = write(command->streams[STDIN], command->input + command->input_sent,
                          command->input_size - command->input_sent);
    if (count > 0)
        command->input_sent += count;
    if (count < 0 ? errno != EAGAIN
                  : command->input_ends && command->input_sent == command->input_size)
        end_stream(command, STDIN);
}

static void drain(struct command *command, int stream) {
    static char bytes[32768];
    ssize_t count = read(command->streams[stream], bytes, sizeof bytes);
    need(count >= 0, "read from a command");
    tell(stream, command->id, 0, bytes, count);
    if (count == 0)
        end_stream(command, stream);
}

static void reap(int children) {
    struct signalfd_siginfo info;
    need(read(children, &info, sizeof info) > 0, "signalfd");
    int status;
    for (pid_t pid; (pid = waitpid(-1, &status, WNOHANG)) > 0;)
        for (struct command *command = commands; command < commands + MAX_COMMANDS; command++)
            if (command->id && command->pid == pid) {
                command->pid = 0;
                tell(EXITED, command->id, status, NULL, 0);
            }
}

static void forget_if_done(struct command *command) {
    if (command->pid || command->streams[STDOUT] >= 0 || command->streams[STDERR] >= 0)
        return;
    if (command->streams[STDIN] >= 0)
        end_stream(command, STDIN);
    free(command->input);
    command->id = 0;
}

static struct pollfd wish(const struct command *command, int stream) {
    int has_input = command->input_ends || command->input_sent < command->input_size;
    if (!command->id || (stream == STDIN && !has_input))
        return (struct pollfd){.fd = -1};
    return (struct pollfd){command->streams[stream], stream == STDIN ? POLLOUT : POLLIN, 0};
}

static void serve_once(int children) {
    enum {
        OWN = MAX_COMMANDS * STREAMS
    };
    struct pollfd waits[] = {[OWN] = {host, POLLIN, 0}, {children, POLLIN, 0}};
    for (int i = 0; i < OWN; i++)
        waits[i] = wish(&commands[i / STREAMS], i % STREAMS);
    need(poll(waits, OWN + 2, -1) > 0, "poll");
    for (int i = 0; i < OWN; i++)
        if (waits[i].revents && i % STREAMS == STDIN)
            feed(&commands[i / STREAMS]);
        else if (waits[i].revents)
            drain(&commands[i / STREAMS], i % STREAMS);
    if (waits[OWN + 1].revents)
        reap(children);
    for (int i = 0; i < MAX_COMMANDS; i++)
        if (commands[i].id)
            forget_if_done(&commands[i]);
    if (waits[OWN].revents)
        obey();
}

int main(int argc, char **argv) {
    need(argc == 2, "usage: agent PORT");
    host = open(argv[1], O_RDWR | O_CLOEXEC);
    need(host >= 0, argv[1]);
    sigset_t set;
    sigemptyset(&set);
    sigaddset(&set, SIGCHLD);
    sigprocmask(SIG_BLOCK, &set, NULL);
    signal(SIGPIPE, SIG_IGN);
    int children = signalfd(-1, &set, SFD_CLOEXEC);
    need(children >= 0, "signalfd");
    tell(READY, 0, 0, NULL, 0);
    for (;;)
        serve_once(children);
}
