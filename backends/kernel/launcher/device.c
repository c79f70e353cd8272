#include "device.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>

#include "heap.h"
#include "messages.h"
#include "partner.h"
#include "snapshot.h"
#include "tls.h"

#define PATH         "/dev/" CONTROL_DEVICE
#define HOW_TO_BUILD "'isocall module --out DIR', 'make -C DIR' and 'insmod DIR/isocall.ko'"

static int open_device(void) {
    int device = open(PATH, O_RDWR | O_CLOEXEC);
    if (device >= 0)
        return device;
    if (errno == ENOENT || errno == ENODEV || errno == ENXIO)
        fail(EXIT_CANNOT_START, "the kernel backend needs its module, and there is no " PATH
                                "; load it with 'modprobe isocall', or get it with " HOW_TO_BUILD);
    if (errno == EACCES || errno == EPERM)
        fail(EXIT_CANNOT_START, "the kernel backend needs CAP_SYS_ADMIN and access to " PATH
                                ", outside any other run; --backend ptrace needs no privilege");
    fail(EXIT_CANNOT_START, "cannot open " PATH ": %s", strerror(errno));
}

int device_create_run(const struct lineup *lineup, unsigned count) {
    if (sizeof(void *) != sizeof(uint64_t))
        fail(EXIT_CANNOT_START, "the kernel backend needs a 64-bit build of isocall");
    int device = open_device();
    struct control_run request = {
        .version = CONTROL_VERSION,
        .count = count,
        .lag_ms = lineup->lag_ms,
        .table = (uintptr_t)lineup->policy->table,
        .table_size = lineup->policy->size,
    };
    if (ioctl(device, CONTROL_CREATE, &request) == 0)
        return device;
    // This monitor has accepted the same table.
    if (errno == EPROTO || errno == ENOEXEC)
        fail(EXIT_CANNOT_START, "the loaded module is of %s; replace it with " HOW_TO_BUILD,
             errno == EPROTO ? "another version of isocall" : "other specs than this monitor");
    fail(EXIT_CANNOT_START, "cannot create a run in the kernel: %s", strerror(errno));
}

int device_request(int device, unsigned request, void *argument, const char *aim) {
    int result = ioctl(device, request, argument);
    if (result < 0)
        fail(EXIT_CANNOT_START, "cannot %s: %s", aim, strerror(errno));
    return result;
}

void device_hand_over_snapshot(int device) {
    uint32_t count = (uint32_t)snapshot_count();
    struct control_static_file *files = heap_or_exit(calloc(count + 1, sizeof *files));
    for (uint32_t i = 0; i < count; i++) {
        struct snapshot_place place = snapshot_place(i);
        files[i] = (struct control_static_file){place.device, place.inode, place.start, place.size};
    }
    struct control_snapshot request = {snapshot_store(), count, (uintptr_t)files};
    device_request(device, CONTROL_STATIC, &request, "hand the static files to the kernel");
    free(files);
}

void device_hand_over_partner(int device, unsigned variant, struct partner *partner) {
    struct control_partner request = {.variant = variant,
                                      .timeout_ms = partner->peer.timeout_ms,
                                      .heartbeat_ms = partner->peer.heartbeat_ms};
    for (unsigned lane = 0; lane < ISO_LANES; lane++) {
        request.sockets[lane] = tls_hand_to_kernel(partner->streams[lane]);
        if (request.sockets[lane] < 0)
            fail(errno == ENOTCONN ? EXIT_LOST : EXIT_CANNOT_START,
                 "cannot hand the connection with %s to the kernel: %s", partner->name,
                 errno == ENOENT ? "it has no TLS; try 'modprobe tls'" : strerror(errno));
    }
    device_request(device, CONTROL_CONNECT, &request, "hand a connection to the kernel");
}
