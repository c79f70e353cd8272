// Listing a large directory, and returning to places in it.
#include <dirent.h>
#include <fcntl.h>
#include <stdbool.h>
#include <sys/stat.h>

#include "show.h"

enum {
    FILES = 2500,
    ENTRIES = FILES + 2,
    LONGEST_PADDING = 40
};

struct old_entry {
    unsigned long inode, position;
    unsigned short length;
    char name[];
};

// The order differs between directories, so a listing is a sum over its entries.
static unsigned digest(const char *name, unsigned type) {
    for (; *name; name++)
        type = (type * 31) + (unsigned char)*name;
    return type;
}

static void fill(void) {
    MUST(close(MUST(creat("0", 0600))));
    for (int i = 1; i < FILES; i++) {
        char name[LONGEST_PADDING + 8];
        snprintf(name, sizeof name, "%0*d", i % LONGEST_PADDING, i);
        MUST(link("0", name));
    }
}

static void revisit(void) {
    static long places[ENTRIES + 1];
    static unsigned seen[ENTRIES];
    DIR *folder = opendir(".");
    int count = 0, found_again = 0;
    unsigned sum = 0;
    places[0] = telldir(folder);
    for (struct dirent *entry; count < ENTRIES && (entry = readdir(folder));) {
        sum += seen[count] = digest(entry->d_name, entry->d_type);
        places[++count] = telldir(folder);
    }
    printf("readdir: %d entries, digest %x\n", count, sum);
    for (int i = count - 1; i >= 0; i -= 61) {
        seekdir(folder, places[i]);
        struct dirent *entry = readdir(folder);
        found_again += entry && digest(entry->d_name, entry->d_type) == seen[i];
    }
    SHOW(found_again);
    seekdir(folder, places[count]);
    SHOW(readdir(folder) == NULL);
    rewinddir(folder);
    struct dirent *first = readdir(folder);
    SHOW(digest(first->d_name, first->d_type) == seen[0]);
    closedir(folder);
}

static void list(bool is_old, size_t room) {
    static _Alignas(8) char buffer[1024];
    int fd = MUST(open(".", O_RDONLY | O_DIRECTORY)), count = 0;
    unsigned sum = 0;
    for (long size;
         (size = MUST(syscall(is_old ? SYS_getdents : SYS_getdents64, fd, buffer, room)));) {
        for (char *at = buffer; at < buffer + size; count++) {
            struct old_entry *old = (struct old_entry *)at;
            struct dirent64 *new = (struct dirent64 *)at;
            at += is_old ? old->length : new->d_reclen;
            sum += is_old ? digest(old->name, at[-1]) : digest(new->d_name, new->d_type);
        }
    }
    printf("%s by %zu bytes: %d entries, digest %x\n", is_old ? "getdents" : "getdents64", room,
           count, sum);
    MUST(lseek(fd, 0, SEEK_SET));
    SHOW(syscall(is_old ? SYS_getdents : SYS_getdents64, fd, buffer, 8));
    MUST(close(fd));
}

int main(void) {
    fill();
    revisit();
    list(false, 72);
    list(false, 1000);
    list(true, 200);
    list(true, 1000);
    return 0;
}
