// The monitor's way to a leader's open files, and to the map of its memory.
#include <fcntl.h>
#include <linux/magic.h>
#include <netinet/in.h>
#include <sys/ioctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/sysmacros.h>
#include <sys/vfs.h>
#include <unistd.h>

#include "proc.h"
#include "run.h"

// Older headers lack these: PIDFD_THREAD, and the start of the struct of PROCMAP_QUERY.
struct map_query {
    uint64_t size, flags, address, start, end;
};
#define MAP_QUERY _IOC(_IOC_READ | _IOC_WRITE, 'f', 17, 104)
enum {
    ONE_THREAD = O_EXCL,
    MAP_IS_WRITABLE = 2,
};

// The monitor keeps half of its descriptors for what cannot be done without.
static int if_spare(int descriptor) {
    struct rlimit limit = {0};
    if (descriptor < 0 ||
        (getrlimit(RLIMIT_NOFILE, &limit) == 0 && (rlim_t)descriptor < limit.rlim_cur / 2))
        return descriptor;
    close(descriptor);
    return -1;
}

static bool open_task(struct iso_task *task) {
    struct task_proxy *proxy = &task->proxy;
    if (proxy->is_open)
        return true;
    proxy->thread = if_spare((int)syscall(SYS_pidfd_open, task->pid, ONE_THREAD));
    proxy->maps =
        proxy->thread < 0 ? -1 : open(proc_file(task->pid, "maps").text, O_RDONLY | O_CLOEXEC);
    proxy->is_open = proxy->maps >= 0;
    if (!proxy->is_open && proxy->thread >= 0)
        close(proxy->thread);
    return proxy->is_open;
}

void proxy_close(struct iso_task *task) {
    if (!task->proxy.is_open)
        return;
    close(task->proxy.thread);
    close(task->proxy.maps);
    task->proxy.is_open = false;
}

static void give_back(struct loan *loan) {
    if (loan->process)
        close(loan->copy);
    loan->process = NULL;
}

int proxy_borrow(struct iso_task *task, int descriptor) {
    struct run_proxy *proxy = &task->run->proxy;
    struct loan *loan = &proxy->loans[(unsigned)descriptor % ISO_COUNT(proxy->loans)];
    if (loan->process == task->process && loan->descriptor == descriptor)
        return loan->copy;
    give_back(loan);
    int copy =
        open_task(task) ? (int)syscall(SYS_pidfd_getfd, task->proxy.thread, descriptor, 0) : -1;
    if (if_spare(copy) < 0)
        return -1;
    *loan = (struct loan){task->process, descriptor, copy};
    return copy;
}

void proxy_return_loans(struct run *run) {
    for (size_t i = 0; i < ISO_COUNT(run->proxy.loans); i++)
        give_back(&run->proxy.loans[i]);
}

bool proxy_is_writable(struct iso_task *task, uint64_t address, uint64_t size) {
    if (address + size < address || !open_task(task))
        return false;
    for (uint64_t end = address + size; address < end;) {
        struct map_query query = {sizeof query, MAP_IS_WRITABLE, .address = address};
        if (ioctl(task->proxy.maps, MAP_QUERY, &query) != 0)
            return false;
        address = query.end;
    }
    return true;
}

static int option(int socket, int name) {
    int value = -1;
    getsockopt(socket, SOL_SOCKET, name, &value, &(socklen_t){sizeof value});
    return value;
}

// Other sockets can tell their peers who has written.
static bool is_tcp(struct iso_task *task, int descriptor) {
    int socket = proxy_borrow(task, descriptor);
    if (socket < 0)
        return false;
    int domain = option(socket, SO_DOMAIN);
    return (domain == AF_INET || domain == AF_INET6) && option(socket, SO_TYPE) == SOCK_STREAM &&
           option(socket, SO_PROTOCOL) == IPPROTO_TCP;
}

// Elsewhere, the content can depend on who reads, or another process must answer.
static bool is_on_local_disk(const char *link) {
    struct statfs system;
    return statfs(link, &system) == 0 &&
           (system.f_type == EXT4_SUPER_MAGIC || system.f_type == XFS_SUPER_MAGIC ||
            (uint32_t)system.f_type == BTRFS_SUPER_MAGIC);
}

static bool is_null_device(const char *link) {
    struct stat status;
    return stat(link, &status) == 0 && S_ISCHR(status.st_mode) && status.st_rdev == makedev(1, 3);
}

static enum route find_route(struct iso_task *task, int descriptor, uint64_t class) {
    struct proc_path link = proc_descriptor(task->pid, descriptor);
    switch (class) {
    case ISO_CLASS_SOCKET:
        return is_tcp(task, descriptor) ? ROUTE_TCP : ROUTE_NONE;
    case ISO_CLASS_PIPE:
        return ROUTE_PIPE;
    case ISO_CLASS_FILE:
        return is_on_local_disk(link.text) ? ROUTE_FILE : ROUTE_NONE;
    case ISO_CLASS_DEVICE:
        return is_null_device(link.text) ? ROUTE_NULL : ROUTE_NONE;
    default:
        return ROUTE_NONE;
    }
}

enum route proxy_route(struct iso_task *task, int descriptor) {
    struct iso_process *process = &task->process->core;
    struct iso_descriptors *table = &process->descriptors;
    uint64_t class = iso_descriptor_class(table, process->variant->backend, task, descriptor);
    if ((size_t)descriptor >= table->count || !table->entries[descriptor].class)
        return ROUTE_NONE;
    if (table->entries[descriptor].route == ROUTE_UNKNOWN)
        table->entries[descriptor].route = find_route(task, descriptor, class);
    return table->entries[descriptor].route;
}
