#include "snapshot.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

#include "heap.h"
#include "messages.h"
#include "proc.h"

enum {
    MAX_BYTES = 1 << 30,
    BLOCK = 4096, // a file system can share only whole blocks with the original
    OPEN_FOLDERS = 16,
};

struct file {
    dev_t device;
    ino_t inode;
    off_t size, start; // in the store
    char *path;
    unsigned folder;
    size_t prefix; // the bytes of its path that name the folder
    bool is_withheld;
};

// By device and inode. They are here because nftw passes no context.
static struct file *files;
static size_t file_count, left_out;
static const char *first_cause;
static int store = -1;
static unsigned folder_now;
static size_t prefix_now;
static off_t store_end, file_start; // in a remote follower

static void leave_out(const char *cause) {
    first_cause = left_out++ ? first_cause : cause;
}

static int by_identity(const void *first, const void *second) {
    const struct file *a = first, *b = second;
    if (a->device != b->device)
        return a->device < b->device ? -1 : 1;
    return (a->inode > b->inode) - (a->inode < b->inode);
}

static int note_file(const char *path, const struct stat *status, int type, struct FTW *place) {
    (void)place;
    if (type != FTW_F || !S_ISREG(status->st_mode) || status->st_size == 0)
        return 0;
    char *copy = file_count < SNAPSHOT_MAX_FILES ? strdup(path) : NULL;
    if (copy)
        files[file_count++] = (struct file){status->st_dev, status->st_ino, status->st_size, 0,
                                            copy,           folder_now,     prefix_now,      false};
    else
        leave_out("there are too many");
    return 0;
}

static void list_files(const char *folder) {
    char inside[PATH_MAX + 2]; // so that it must be a folder, and may be a link to one
    snprintf(inside, sizeof inside, "%s/.", folder);
    prefix_now = strlen(inside) + 1;
    if (access(folder, R_OK) != 0 || nftw(inside, note_file, OPEN_FOLDERS, FTW_PHYS) != 0)
        fail(EXIT_CANNOT_START, "--static: cannot read the folder %s: %s", folder, strerror(errno));
}

void snapshot_begin(void) {
    files = heap_or_exit(calloc(SNAPSHOT_MAX_FILES, sizeof *files));
    const char *folder = getenv("TMPDIR");
    folder = folder && folder[0] ? folder : "/var/tmp"; // /tmp is often memory
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/isocall-XXXXXX", folder);
    store = mkostemp(path, O_CLOEXEC);
    if (store < 0 || unlink(path) != 0)
        fail(EXIT_CANNOT_START, "--static: cannot keep a snapshot in %s: %s; set TMPDIR", folder,
             strerror(errno));
}

// Returns NULL, or why not.
static const char *copy_content(int source, const struct file *file) {
    if (lseek(store, file->start, SEEK_SET) < 0)
        return strerror(errno);
    for (off_t done = 0; done < file->size;) {
        size_t rest = (size_t)(file->size - done);
        ssize_t moved = copy_file_range(source, &done, store, NULL, rest, 0);
        if (moved < 0) // as between file systems
            moved = sendfile(store, source, &done, rest);
        if (moved <= 0)
            return moved ? strerror(errno) : "changed while being copied";
    }
    uint8_t original[ISO_CHUNK], copy[ISO_CHUNK];
    for (off_t at = 0; at < file->size; at += ISO_CHUNK) {
        size_t size = iso_min((uint64_t)(file->size - at), ISO_CHUNK);
        if (pread(source, original, size, at) != (ssize_t)size ||
            pread(store, copy, size, file->start + at) != (ssize_t)size ||
            memcmp(original, copy, size) != 0)
            return "changed while being copied";
    }
    return NULL;
}

static bool has_room(off_t start, uint64_t size) {
    struct rlimit limit = {RLIM_INFINITY, RLIM_INFINITY};
    getrlimit(RLIMIT_FSIZE, &limit);
    return (uint64_t)start + size <= iso_min(MAX_BYTES, limit.rlim_cur);
}

static const char *copy_file(const struct file *file) {
    if (!has_room(file->start, (uint64_t)file->size))
        return "the snapshot is full";
    int source = open(file->path, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY);
    if (source < 0)
        return strerror(errno);
    const char *problem = copy_content(source, file);
    close(source);
    return problem;
}

static void copy_files(void) {
    size_t kept = 0;
    off_t end = 0;
    for (size_t i = 0; i < file_count; i++) {
        struct file file = files[i];
        file.start = (end + BLOCK - 1) / BLOCK * BLOCK;
        bool is_repeated = i + 1 < file_count && by_identity(&file, &files[i + 1]) == 0;
        const char *problem = is_repeated ? NULL : copy_file(&file);
        if (problem || is_repeated)
            free(file.path);
        if (problem) {
            leave_out(problem);
        } else if (!is_repeated) {
            files[kept++] = file;
            end = file.start + file.size;
        }
    }
    file_count = kept;
    // A copy that failed must not keep the disk full.
    if (ftruncate(store, end) != 0 || fchmod(store, S_IRUSR) != 0)
        fail(EXIT_CANNOT_START, "--static: cannot finish the snapshot: %s", strerror(errno));
}

void snapshot_take(const struct options *options) {
    if (options->static_count == 0)
        return;
    snapshot_begin();
    for (folder_now = 0; folder_now < options->static_count; folder_now++)
        list_files(options->static_folders[folder_now]);
    qsort(files, file_count, sizeof *files, by_identity);
    copy_files();
    if (left_out)
        tell(EVENT_STATIC, "--static: %zu of %zu files are left out, and will be replicated (%s)",
             left_out, left_out + file_count, first_cause);
}

size_t snapshot_count(void) {
    return file_count;
}

struct snapshot_entry snapshot_entry(uint32_t index) {
    const struct file *file = &files[index];
    return (struct snapshot_entry){file->folder, file->path + file->prefix, (uint64_t)file->size};
}

void snapshot_withhold(uint32_t index, bool is_withheld) {
    files[index].is_withheld = is_withheld;
}

bool snapshot_append(const void *data, size_t size) {
    if (!has_room(store_end, size) || pwrite(store, data, size, store_end) != (ssize_t)size)
        return false;
    store_end += (off_t)size;
    return true;
}

void snapshot_end_file(bool is_kept) {
    store_end = is_kept ? store_end : file_start;
    files[file_count++] = (struct file){.size = store_end - file_start, .start = file_start};
    file_start = store_end;
}

bool snapshot_find(pid_t pid, int descriptor, uint32_t *file) {
    struct stat status;
    if (stat(proc_descriptor(pid, descriptor).text, &status) != 0)
        return false;
    struct file wanted = {.device = status.st_dev, .inode = status.st_ino};
    const struct file *found = bsearch(&wanted, files, file_count, sizeof *files, by_identity);
    if (found)
        *file = (uint32_t)(found - files);
    return found && !found->is_withheld;
}

bool snapshot_read(struct iso_static_place place, void *to, size_t size) {
    if (place.file >= file_count)
        return false;
    const struct file *file = &files[place.file];
    return place.offset <= (uint64_t)file->size && size <= (uint64_t)file->size - place.offset &&
           pread(store, to, size, file->start + (off_t)place.offset) == (ssize_t)size;
}

int snapshot_store(void) {
    return store;
}

struct snapshot_place snapshot_place(uint32_t index) {
    const struct file *file = &files[index];
    return (struct snapshot_place){file->is_withheld ? 0 : file->device,
                                   file->is_withheld ? 0 : file->inode, (uint64_t)file->start,
                                   (uint64_t)file->size};
}
