// Reading and writing in the leader's place.
#include <errno.h>
#include <fcntl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

#include <linux/fs.h> // after the libc's headers, whose names it redefines

#include "task.h"

struct transfer {
    int descriptor;
    bool is_write, needs_socket;
    int64_t offset; // or -1 for the file's position
    size_t count, size;
    struct piece {
        uint64_t address, size;
    } pieces[TRANSCRIPT_PIECES];
};

static uint8_t data[TRANSCRIPT_DATA]; // no fiber yields while it is in use

static bool add_piece(struct transfer *transfer, uint64_t address, uint64_t size) {
    if (size > sizeof data - transfer->size)
        return false;
    transfer->pieces[transfer->count++] = (struct piece){address, size};
    transfer->size += size;
    return true;
}

static bool add_pieces(struct transfer *transfer, const struct iso_call *call, uint64_t address,
                       uint64_t count) {
    uint8_t array[sizeof transfer->pieces];
    size_t word = call->abi->word_size, size = 2 * word * count;
    if (count > ISO_COUNT(transfer->pieces) ||
        call->memory->read(call->memory, address, array, size) != size)
        return false;
    for (size_t at = 0; at < size; at += 2 * word)
        if (!add_piece(transfer, iso_get(array + at, word), iso_get(array + at + word, word)))
            return false;
    return true;
}

// False if the call has an option that only the kernel understands.
static bool describe(struct transfer *transfer, const struct iso_call *call) {
    const struct iso_operation *operation = &iso_operations[call->form->operation];
    const struct iso_argument *buffer = NULL;
    uint64_t address = 0, length = 0;
    for (unsigned i = 0; i < operation->count; i++) {
        const struct iso_argument *argument = &operation->arguments[i];
        uint64_t value = call->values[i];
        if (argument->is_data) {
            buffer = argument;
            address = call->natives[i];
        } else if (argument->kind == ISO_KIND_FD) {
            transfer->descriptor = (int)value;
        } else if (argument->kind == ISO_KIND_CAPACITY) {
            length = call->natives[i];
        } else if (buffer && i == buffer->length) {
            length = value;
        } else if (argument->kind == ISO_KIND_SIGNED) {
            transfer->offset = (int64_t)value;
            if (transfer->offset < 0 && call->form->word_of[i] != ISO_NO_WORD)
                return false;
        } else if (argument->kind == ISO_KIND_SET && argument->set == ISO_SET_MESSAGE_FLAGS) {
            transfer->needs_socket = true;
            if (value & ~(uint64_t)ISO_MSG_NOSIGNAL)
                return false;
        } else if (value) {
            return false;
        }
    }
    if (!buffer)
        return false;
    transfer->is_write = buffer->kind == ISO_KIND_INPUT;
    return buffer->is_iovec ? add_pieces(transfer, call, address, length)
                            : add_piece(transfer, address, length);
}

// A write to a file depends on the writer's limits and rights. A long one to a pipe may have to
// wait halfway.
static bool suits(const struct transfer *transfer, enum route route) {
    if (route == ROUTE_NONE || transfer->size == 0 ||
        (transfer->needs_socket && route != ROUTE_TCP))
        return false;
    if (route == ROUTE_FILE)
        return !transfer->is_write;
    return transfer->offset < 0 &&
           !(route == ROUTE_PIPE && transfer->is_write && transfer->size > PIPE_BUF);
}

// Data that has been read cannot be put back, so its place is checked first.
static bool prepare(struct iso_task *task, const struct transfer *transfer) {
    uint8_t *next = data;
    for (size_t i = 0; i < transfer->count; i++) {
        struct piece piece = transfer->pieces[i];
        if (transfer->is_write
                ? task->memory.read(&task->memory, piece.address, next, piece.size) != piece.size
                : !proxy_is_writable(task, piece.address, piece.size))
            return false;
        next += piece.size;
    }
    return true;
}

static bool scatter(struct iso_task *task, const struct transfer *transfer, size_t size) {
    for (size_t i = 0, done = 0; i < transfer->count && done < size; i++) {
        size_t part = iso_min(transfer->pieces[i].size, size - done);
        if (task->memory.write(&task->memory, transfer->pieces[i].address, data + done, part) !=
            part)
            return false;
        done += part;
    }
    return true;
}

// These return a count, or -errno.
static int64_t move(int file, const struct transfer *transfer, size_t done, int flags) {
    struct iovec rest = {data + done, transfer->size - done};
    int64_t offset = transfer->offset < 0 ? -1 : transfer->offset + (int64_t)done;
    long moved = syscall(transfer->is_write ? SYS_pwritev2 : SYS_preadv2, file, &rest, 1,
                         (long)offset, 0L, flags);
    return moved < 0 ? -errno : moved;
}

static int64_t move_on_socket(int socket, const struct transfer *transfer) {
    ssize_t moved = transfer->is_write
                        ? send(socket, data, transfer->size, MSG_DONTWAIT | MSG_NOSIGNAL)
                        : recv(socket, data, transfer->size, MSG_DONTWAIT);
    return moved < 0 ? -errno : moved;
}

// Programs take a short read for the end, so if only the start is cached, the monitor does wait.
static int64_t read_file(int file, const struct transfer *transfer) {
    int64_t start = move(file, transfer, 0, RWF_NOWAIT);
    if (start <= 0 || (size_t)start == transfer->size)
        return start;
    int64_t rest = move(file, transfer, (size_t)start, 0);
    return rest > 0 ? start + rest : start;
}

// After most errors nothing has changed, and the leader can have its own, with a signal if one is
// due. But a socket reports that of its connection only once.
static bool attempt(int file, const struct transfer *transfer, enum route route, int64_t *result) {
    int flags = route == ROUTE_NULL ? 0 : fcntl(file, F_GETFL);
    if ((flags & O_DIRECT) || (route == ROUTE_TCP && !(flags & O_NONBLOCK)))
        return false;
    if (route == ROUTE_TCP) {
        *result = move_on_socket(file, transfer);
        return *result != -EPIPE && *result != -ENOTSOCK;
    }
    *result = route == ROUTE_FILE ? read_file(file, transfer) : move(file, transfer, 0, RWF_NOWAIT);
    return *result >= 0 || (*result == -EAGAIN && route == ROUTE_PIPE && (flags & O_NONBLOCK));
}

bool proxy_transfer(struct iso_task *task, const struct iso_call *call, int64_t *result) {
    struct transfer transfer;
    transfer.descriptor = -1;
    transfer.offset = -1;
    transfer.count = transfer.size = 0;
    transfer.needs_socket = false;
    if (!describe(&transfer, call))
        return false;
    enum route route = proxy_route(task, transfer.descriptor);
    int file = suits(&transfer, route) && prepare(task, &transfer)
                   ? proxy_borrow(task, transfer.descriptor)
                   : -1;
    if (file < 0)
        return false;
    bool is_done = attempt(file, &transfer, route, result);
    if (is_done && !transfer.is_write && *result > 0 && !scatter(task, &transfer, (size_t)*result))
        *result = -EFAULT;
    return is_done;
}
