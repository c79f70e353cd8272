// Bad requests to the control device. The first argument of each scenario is a policy table.
#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <netinet/in.h>
#include <poll.h>
#include <signal.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include "../../programs/scenario.h"
#include "control.h"

#define BAD_POINTER ((void *)8)
#ifdef __x86_64__
#define OWN_ABI ISO_ABI_X86_64
#else
#define OWN_ABI ISO_ABI_AARCH64
#endif

static uint8_t table[1 << 20];
static struct control_note note;
static struct control_seat seat;

static struct control_run valid_run(void) {
    int file = open(arguments[0], O_RDONLY);
    ssize_t size = read(file, table, sizeof table);
    CHECK(size > 0 && (size_t)size < sizeof table && close(file) == 0);
    return (struct control_run){CONTROL_VERSION, 2, 0, (uintptr_t)table, (uint64_t)size};
}

static int open_device(void) {
    return open("/dev/" CONTROL_DEVICE, O_RDWR | O_CLOEXEC);
}

static int create_run(void) {
    int device = open_device();
    struct control_run run = valid_run();
    CHECK(ioctl(device, CONTROL_CREATE, &run) == 0);
    return device;
}

static void install_filter(void) {
    struct sock_filter allow = BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW);
    CHECK(prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &(struct sock_fprog){1, &allow}) == 0);
}

static int end_of(pid_t child) {
    int status = 0;
    CHECK(waitpid(child, &status, 0) == child);
    return status;
}

#define CREATE_FAILS(member, value, error)                                                         \
    do {                                                                                           \
        struct control_run run = valid_run();                                                      \
        run.member = value;                                                                        \
        CHECK_FAILS(ioctl(device, CONTROL_CREATE, &run), error);                                   \
    } while (0)

SCENARIO(bad_runs) {
    int device = open_device();
    CHECK_FAILS(ioctl(device, _IO(0xb9, 200), 0), ENOTTY);
    CHECK_FAILS(ioctl(device, CONTROL_JOIN, &seat), EINVAL);
    CHECK_FAILS(ioctl(device, CONTROL_START, &(struct control_start){.leader_pid = 1}), EINVAL);
    CHECK_FAILS(ioctl(device, CONTROL_CREATE, BAD_POINTER), EFAULT);
    CREATE_FAILS(version, CONTROL_VERSION + 1, EPROTO);
    CREATE_FAILS(count, 1, EINVAL);
    CREATE_FAILS(count, ISO_MAX_VARIANTS + 1, EINVAL);
    CREATE_FAILS(table, 8, EFAULT);
    CREATE_FAILS(table_size, 0, ENOEXEC);
    CREATE_FAILS(table_size, 1000, ENOEXEC);
    CREATE_FAILS(table_size, UINT64_MAX, EINVAL);
    struct control_run run = valid_run();
    CHECK(ioctl(device, CONTROL_CREATE, &run) == 0);
    CHECK_FAILS(ioctl(device, CONTROL_CREATE, &run), EINVAL);
}

SCENARIO(bad_requests_in_a_run) {
    int device = create_run();
    for (unsigned request = CONTROL_JOIN; request <= CONTROL_TESTIMONY; request++)
        CHECK_FAILS(ioctl(device, request, BAD_POINTER),
                    request == CONTROL_QUESTION ? EAGAIN : EFAULT);
    CHECK_FAILS(ioctl(device, CONTROL_JOIN, &seat), EINVAL); // without a filter
    install_filter();
    seat.variant = 2;
    CHECK_FAILS(ioctl(device, CONTROL_JOIN, &seat), EINVAL);
    seat = (struct control_seat){.abi = ISO_ABI_COUNT};
    CHECK_FAILS(ioctl(device, CONTROL_JOIN, &seat), EINVAL);
    seat.abi = 0;
    memset(seat.root, 'x', sizeof seat.root);
    CHECK_FAILS(ioctl(device, CONTROL_JOIN, &seat), EINVAL);

    int file = open("/tmp", O_RDWR | O_TMPFILE, 0600);
    CHECK_FAILS(ioctl(device, CONTROL_STATIC, &(struct control_snapshot){device, 0, 0}), EBADF);
    CHECK_FAILS(ioctl(device, CONTROL_STATIC, &(struct control_snapshot){file, 1, 8}), EFAULT);
    CHECK_FAILS(ioctl(device, CONTROL_STATIC, &(struct control_snapshot){file, ~0U, 8}), EINVAL);
    CHECK_FAILS(ioctl(device, CONTROL_START, &(struct control_start){.leader_pid = 1}), EINVAL);
    CHECK_FAILS(ioctl(device, CONTROL_ANSWER, &note), ESRCH);
    CHECK_FAILS(ioctl(device, CONTROL_FORWARD, &(struct control_signal){.signal.number = 65}),
                EINVAL);
    CHECK_FAILS(ioctl(device, CONTROL_TESTIMONY, &(struct control_testimony){0}), EINVAL);
}

// The child is about to execute a program, as the leader.
static pid_t fork_leader(int device) {
    pid_t child = fork();
    if (child == 0) {
        install_filter();
        seat.abi = OWN_ABI;
        CHECK(ioctl(device, CONTROL_JOIN, &seat) == 0);
    }
    return child;
}

static pid_t launch_leader(int device) {
    pid_t child = fork_leader(device);
    if (child == 0)
        _exit(execl("/bin/true", "true", NULL));
    CHECK(poll(&(struct pollfd){device, POLLIN, 0}, 1, -1) == 1);
    CHECK(ioctl(device, CONTROL_QUESTION, &note) == 0 && note.question == CONTROL_ASK_LAUNCHED);
    return child;
}

SCENARIO(a_marked_task_is_locked_out) {
    int device = create_run();
    pid_t child = fork_leader(device);
    if (child == 0) {
        CHECK_FAILS(ioctl(device, CONTROL_STATE, &(struct control_state){0}), EPERM);
        CHECK_FAILS(open_device(), EPERM);
        pid_t unplanned = fork();
        _exit(unplanned != 0 && end_of(unplanned) != SIGKILL);
    }
    CHECK(end_of(child) == 0);
}

SCENARIO(a_bad_answer_kills_its_asker) {
    int device = create_run();
    pid_t child = launch_leader(device);
    note.size = CONTROL_MAX_DATA + 1;
    CHECK_FAILS(ioctl(device, CONTROL_ANSWER, &note), EINVAL);
    CHECK(end_of(child) == SIGKILL);
}

SCENARIO(a_wait_for_an_answer_is_killable) {
    int device = create_run();
    pid_t child = launch_leader(device);
    CHECK(kill(child, SIGTERM) == 0 && end_of(child) == SIGTERM);
    CHECK_FAILS(ioctl(device, CONTROL_ANSWER, &note), ESRCH);
}

SCENARIO(bad_partners) {
    int device = create_run(), plain = socket(AF_INET, SOCK_STREAM, 0);
    pid_t child = launch_leader(device);
    CHECK(ioctl(device, CONTROL_ANSWER, &note) == 0);
    struct control_partner partner = {1, {plain, plain}, 1000, 100};
    CHECK_FAILS(ioctl(device, CONTROL_CONNECT, &partner), EPROTONOSUPPORT);
    partner.sockets[0] = device;
    CHECK_FAILS(ioctl(device, CONTROL_CONNECT, &partner), ENOTSOCK);
    partner.variant = ISO_LEADER;
    CHECK_FAILS(ioctl(device, CONTROL_CONNECT, &partner), EINVAL);
    CHECK_FAILS(ioctl(device, CONTROL_START, &(struct control_start){.leader_pid = child}), EINVAL);
    CHECK(close(device) == 0 && end_of(child) == SIGKILL);
}

// Nothing is expected of these, but that the kernel's log stays clean.
SCENARIO(noise) {
    static uint32_t words[sizeof note / sizeof(uint32_t)];
    for (int round = 0; round < 200; round++) {
        int device = open_device();
        struct control_run run = valid_run();
        table[(size_t)random() % run.table_size] ^= (uint8_t)(round % 2 ? random() : 0);
        CHECK(ioctl(device, CONTROL_CREATE, &run) == 0 || errno == ENOEXEC);
        for (int i = 0; i < 50; i++) {
            for (int word = 0; word < 16; word++)
                words[word] = (uint32_t)(random() % 4 ? random() % 3 : mrand48());
            ioctl(device, _IO(0xb9, random() % 11), words);
        }
        CHECK(close(device) == 0);
    }
}
