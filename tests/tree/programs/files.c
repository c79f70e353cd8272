// Files that only the leader has open. Each scenario also holds natively.
#include <sys/mman.h>
#include <sys/shm.h>
#include <sys/socket.h>

#include "tree.h"

static int file_with(const char *text, int flags) {
    write_file("data", text, 0600);
    return open("data", flags);
}

static char *map(int file, int protection, int flags) {
    char *memory = mmap(NULL, 4096, protection, flags, file, 0);
    CHECK(memory != MAP_FAILED);
    return memory;
}

SCENARIO(a_private_mapping) {
    int file = file_with("text", O_RDWR);
    char *memory = map(file, PROT_READ | PROT_WRITE, MAP_PRIVATE), first = 0;
    memory[0] = 'n';
    CHECK(!strcmp(memory, "next") && read(file, &first, 1) == 1 && first == 't');
    CHECK(dup(file) == file + 1);
}

SCENARIO(a_shared_mapping_that_is_read_only) {
    char *memory = map(file_with("text", O_RDONLY), PROT_READ, MAP_SHARED);
    CHECK(!strcmp(memory, "text"));
    CHECK_FAILS(mprotect(memory, 4096, PROT_READ | PROT_WRITE), EACCES);
    CHECK(end_of(CHILD(CHECK(!strcmp(memory, "text")))) == 0);
}

SCENARIO(a_mapping_at_an_offset) {
    int file = file_with("", O_RDWR);
    CHECK(pwrite(file, "far", 3, 1LL << 32) == 3);
    CHECK(!strcmp(mmap(NULL, 3, PROT_READ, MAP_PRIVATE, file, 1LL << 32), "far"));
}

SCENARIO(mappings_of_files_without_a_name) {
    int deleted = file_with("deleted", O_RDONLY), memory = memfd_create("memory", 0);
    CHECK(unlink("data") == 0 && write(memory, "memory", 6) == 6);
    write_file("data", "another", 0600);
    CHECK(!strcmp(map(deleted, PROT_READ, MAP_SHARED), "deleted"));
    CHECK(!strcmp(map(memory, PROT_READ, MAP_PRIVATE), "memory"));
}

SCENARIO(mappings_that_fail) {
    CHECK_FAILS(mmap(NULL, 1, PROT_READ, MAP_PRIVATE, 99, 0), EBADF);
    CHECK_FAILS(mmap(NULL, 1, PROT_READ, MAP_PRIVATE, file_with("", O_WRONLY), 0), EACCES);
}

SCENARIO(anonymous_memory_is_shared_with_children) {
    char *memory = map(-1, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS);
    CHECK(end_of(CHILD(memory[0] = 'c')) == 0 && memory[0] == 'c');
}

SCENARIO(a_read_only_segment) {
    int segment = shmget(IPC_PRIVATE, 1, 0600);
    const char *memory = shmat(segment, NULL, SHM_RDONLY);
    CHECK(shmctl(segment, IPC_RMID, NULL) == 0);
    CHECK(memory != (void *)-1 && memory[0] == 0 && shmdt(memory) == 0);
}

// Sends the descriptor, or receives one if it is negative.
static int pass(int socket, int file) {
    _Alignas(struct cmsghdr) char space[CMSG_SPACE(sizeof file)] = {0};
    struct msghdr message = {.msg_iov = &(struct iovec){&(char){0}, 1},
                             .msg_iovlen = 1,
                             .msg_control = space,
                             .msg_controllen = sizeof space};
    struct cmsghdr *header = CMSG_FIRSTHDR(&message);
    *header = (struct cmsghdr){
        .cmsg_len = CMSG_LEN(sizeof file), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS};
    memcpy(CMSG_DATA(header), &file, sizeof file);
    CHECK((file < 0 ? recvmsg(socket, &message, 0) : sendmsg(socket, &message, 0)) == 1);
    memcpy(&file, CMSG_DATA(header), sizeof file);
    return file;
}

SCENARIO(passing_a_descriptor) {
    int ends[2];
    CHECK(socketpair(AF_UNIX, SOCK_STREAM, 0, ends) == 0);
    pid_t child = CHILD(pass(ends[1], file_with("passed", O_RDONLY)));
    CHECK(end_of(child) == 0 && !strcmp(map(pass(ends[0], -1), PROT_READ, MAP_PRIVATE), "passed"));
}

SCENARIO(temporary_names) {
    for (int i = 0; i < 20; i++) {
        char folder[] = "folderXXXXXX", file[64];
        CHECK(mkdtemp(folder) != NULL);
        snprintf(file, sizeof file, "%s/fileXXXXXX.txt", folder);
        int opened = mkstemps(file, 4);
        CHECK(write(opened, file, strlen(file)) > 0 && close(opened) == 0);
        CHECK(end_of(CHILD(CHECK(unlink(file) == 0))) == 0 && rmdir(folder) == 0);
    }
    CHECK(tmpfile() != NULL);
}
