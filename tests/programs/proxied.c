// Calls that the monitor may make in the leader's place, and ways in which that could show.
#include <arpa/inet.h>
#include <fcntl.h>
#include <linux/filter.h>
#include <linux/futex.h>
#include <linux/seccomp.h>
#include <poll.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <sys/epoll.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <time.h>

#include "scenario.h"

enum {
    PAGE = 4096,
    TIME_NAMESPACE = 0x80,
};

static volatile sig_atomic_t caught;

static void count_signal(int number) {
    (void)number;
    caught++;
}

// Without SA_RESTART.
static void catch_signal(int number) {
    CHECK(sigaction(number, &(struct sigaction){.sa_handler = count_signal}, NULL) == 0);
}

static void await(int descriptor, short events) {
    CHECK(poll(&(struct pollfd){descriptor, events, 0}, 1, -1) == 1);
}

// As with a pipe, the first end is for reading. Neither blocks.
static void connect_ends(int ends[2]) {
    struct sockaddr_in address = {AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    int door = socket(AF_INET, SOCK_STREAM, 0);
    CHECK(bind(door, (void *)&address, size) == 0 && listen(door, 1) == 0);
    CHECK(getsockname(door, (void *)&address, &size) == 0);
    ends[1] = socket(AF_INET, SOCK_STREAM, 0);
    CHECK(connect(ends[1], (void *)&address, size) == 0);
    CHECK((ends[0] = accept4(door, NULL, NULL, SOCK_NONBLOCK)) >= 0);
    CHECK(fcntl(ends[1], F_SETFL, O_NONBLOCK) == 0 && close(door) == 0);
}

static void pipe_ends(int ends[2]) {
    CHECK(pipe2(ends, O_NONBLOCK) == 0);
}

static void on_pipe_and_socket(void (*test)(int reader, int writer)) {
    int ends[2];
    pipe_ends(ends);
    test(ends[0], ends[1]);
    connect_ends(ends);
    test(ends[0], ends[1]);
}

static long counted_writes(void) {
    char text[512] = "";
    int file = open("/proc/self/io", O_RDONLY);
    CHECK(read(file, text, sizeof text - 1) > 0 && close(file) == 0);
    return atol(strstr(text, "syscw:") + strlen("syscw:"));
}

SCENARIO(who_writes) {
    int sink = open("/dev/null", O_WRONLY);
    long before = counted_writes();
    for (int i = 0; i < 10; i++)
        CHECK(write(sink, "x", 1) == 1);
    say(counted_writes() == before ? "monitor\n" : "leader\n");
}

static void pass_pieces(int reader, int writer) {
    char first[2], second[8] = "";
    CHECK_FAILS(read(reader, first, 1), EAGAIN);
    CHECK(writev(writer, (struct iovec[]){{"abc", 3}, {"", 0}, {"de", 2}}, 3) == 5);
    await(reader, POLLIN);
    CHECK_FAILS(pread(reader, first, 1, 0), ESPIPE);
    CHECK_FAILS(pread(reader, first, 1, -1), EINVAL);
    CHECK(readv(reader, (struct iovec[]){{first, 2}, {second, 7}}, 2) == 5);
    CHECK(!memcmp(first, "ab", 2) && !strcmp(second, "cde"));
}

SCENARIO(pieces) {
    on_pipe_and_socket(pass_pieces);
    CHECK_FAILS(send(open("/dev/null", O_WRONLY), "x", 1, 0), ENOTSOCK);
}

static void read_into_closed_page(int reader, int writer) {
    char *page = mmap(NULL, PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    CHECK(write(writer, "ab", 2) == 2);
    await(reader, POLLIN);
    CHECK(read(reader, page, 1) == 1 && mprotect(page, PAGE, PROT_READ) == 0);
    CHECK_FAILS(read(reader, page, 1), EFAULT);
    char byte = 0;
    CHECK(read(reader, &byte, 1) == 1 && byte == 'b');
}

SCENARIO(bad_buffer_loses_nothing) {
    on_pipe_and_socket(read_into_closed_page);
}

static void write_to_nobody(int reader, int writer) {
    caught = 0;
    CHECK(write(writer, "x", 1) == 1);
    await(reader, POLLIN);
    CHECK(read(reader, &(char){0}, 1) == 1 && close(reader) == 0);
    if (write(writer, "x", 1) == 1) { // a connection is reset only now
        await(writer, 0);
        CHECK_FAILS(write(writer, "x", 1), EPIPE);
    }
    CHECK(errno == EPIPE && caught == 1);
}

SCENARIO(broken_pipe) {
    catch_signal(SIGPIPE);
    on_pipe_and_socket(write_to_nobody);
}

SCENARIO(reset_is_told_once) {
    int ends[2];
    connect_ends(ends);
    CHECK(write(ends[0], "x", 1) == 1);
    await(ends[1], POLLIN);
    CHECK(close(ends[1]) == 0);
    await(ends[0], 0);
    CHECK_FAILS(read(ends[0], &(char){0}, 1), ECONNRESET);
    CHECK(read(ends[0], &(char){0}, 1) == 0);
}

SCENARIO(replaced_descriptor) {
    int ends[2];
    char text[8];
    pipe_ends(ends);
    int file = open("file", O_RDWR | O_CREAT | O_TRUNC, 0600);
    CHECK(write(ends[1], "ab", 2) == 2 && dup2(file, ends[1]) == ends[1]);
    CHECK(read(ends[0], text, 8) == 2 && read(ends[0], text, 8) == 0);
    CHECK(signal(SIGXFSZ, SIG_IGN) != SIG_ERR);
    CHECK(setrlimit(RLIMIT_FSIZE, &(struct rlimit){3, 3}) == 0);
    CHECK(write(ends[1], "cdef", 4) == 3 && lseek(file, 1, SEEK_SET) == 1);
    CHECK(read(file, text, 8) == 2 && !memcmp(text, "de", 2) && lseek(file, 0, SEEK_CUR) == 3);
}

SCENARIO(signal_comes_before_data) {
    int there[2], back[2];
    char byte = 0;
    catch_signal(SIGUSR1);
    pipe_ends(there);
    CHECK(pipe(back) == 0);
    pid_t parent = getpid(), child = fork();
    for (int i = 0; i < 100; i++) {
        if (child == 0) {
            CHECK(kill(parent, SIGUSR1) == 0 && write(there[1], "x", 1) == 1);
            CHECK(read(back[0], &byte, 1) == 1);
            continue;
        }
        while (read(there[0], &byte, 1) != 1)
            CHECK(errno == EAGAIN);
        CHECK(caught == i + 1 && write(back[1], "x", 1) == 1);
    }
    if (child == 0)
        _exit(0);
    CHECK(wait(NULL) == child);
}

SCENARIO(write_raises_signal) {
    int ends[2];
    catch_signal(SIGIO);
    pipe_ends(ends);
    CHECK(fcntl(ends[0], F_SETOWN, getpid()) == 0 && fcntl(ends[0], F_SETFL, O_ASYNC) == 0);
    CHECK(write(ends[1], "x", 1) == 1 && caught == 1);
}

SCENARIO(timer_fails_no_call) {
    int sink = open("/dev/null", O_WRONLY);
    struct timeval period = {0, 1000};
    struct itimerval old;
    catch_signal(SIGALRM);
    CHECK(setitimer(ITIMER_REAL, &(struct itimerval){period, period}, &old) == 0);
    while (caught < 100)
        CHECK(write(sink, "x", 1) == 1 && getcwd((char[PAGE]){0}, PAGE));
    CHECK(setitimer(ITIMER_REAL, &(struct itimerval){{0}, {0}}, &old) == 0);
}

static int watch(int descriptor) {
    int epoll = epoll_create1(0);
    CHECK(epoll_ctl(epoll, EPOLL_CTL_ADD, descriptor,
                    &(struct epoll_event){EPOLLIN, {.ptr = (void *)&caught}}) == 0);
    return epoll;
}

SCENARIO(events) {
    int ends[2];
    struct epoll_event events[2];
    pipe_ends(ends);
    int epoll = watch(ends[0]);
    CHECK(epoll_wait(epoll, events, 2, 0) == 0 && epoll_wait(epoll, events, 2, 1) == 0);
    CHECK(write(ends[1], "x", 1) == 1);
    CHECK_FAILS(epoll_wait(epoll, events, 0, 0), EINVAL);
    CHECK(epoll_wait(epoll, events, 2, -1) == 1 && events[0].data.ptr == &caught);
}

SCENARIO(signal_as_event) {
    sigset_t set;
    sigemptyset(&set);
    sigaddset(&set, SIGUSR1);
    CHECK(sigprocmask(SIG_BLOCK, &set, NULL) == 0);
    int epoll = watch(signalfd(-1, &set, 0));
    CHECK(kill(getpid(), SIGUSR1) == 0);
    CHECK(epoll_wait(epoll, &(struct epoll_event){0}, 1, 0) == 1);
}

static double seconds(clockid_t clock) {
    struct timespec now;
    CHECK(clock_gettime(clock, &now) == 0);
    return (double)now.tv_sec + ((double)now.tv_nsec / 1e9);
}

static void require_of_child(int (*holds)(double), double value) {
    int status = -1;
    if (fork() == 0)
        _exit(!holds(value));
    CHECK(wait(&status) > 0 && status == 0);
}

static int has_used_less(double limit) {
    return seconds(CLOCK_PROCESS_CPUTIME_ID) < limit && seconds(CLOCK_THREAD_CPUTIME_ID) < limit;
}

SCENARIO(own_processor_time) {
    while (has_used_less(0.05))
        continue;
    require_of_child(has_used_less, 0.04);
}

static int is_after(double time) {
    return seconds(CLOCK_MONOTONIC) > time;
}

SCENARIO(time_namespace) {
    static const char offset[] = "monotonic 100000 0";
    double before = seconds(CLOCK_MONOTONIC);
    CHECK(unshare(CLONE_NEWUSER | TIME_NAMESPACE) == 0);
    int file = open("/proc/self/timens_offsets", O_WRONLY);
    CHECK(write(file, offset, strlen(offset)) > 0);
    require_of_child(is_after, before + 90000);
}

// Without a matched call.
static void doze(long ms) {
    syscall(SYS_futex, &(int){0}, FUTEX_WAIT_PRIVATE, 0, (long[]){0, ms * 1000000});
}

static void *swap(void *text) {
    doze(100);
    *(volatile char *)text = ODD ? 'B' : 'A';
    return NULL;
}

// The odd variant leads. Its bytes change while it waits for the follower to compare them.
SCENARIO(swapped_bytes) {
    static char text[] = "A\n";
    pthread_t thread;
    CHECK(pthread_create(&thread, NULL, swap, text) == 0);
    doze(ODD ? 0 : 400);
    CHECK(write(STDOUT_FILENO, text, 2) == 2);
}

SCENARIO(idle) {
    say("ready\n");
    CHECK(read(STDIN_FILENO, &(char){0}, 1) == 0);
}

// Natively. The kernel allows one listener among a process's filters.
SCENARIO(under_a_listener) {
    struct sock_filter allow = BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW);
    CHECK(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0);
    long listener = syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_NEW_LISTENER,
                            &(struct sock_fprog){1, &allow});
    int status = -1;
    CHECK(listener >= 0);
    if (fork() == 0)
        execv(arguments[0], arguments);
    CHECK(wait(&status) > 0);
    _exit(status != 0);
}
