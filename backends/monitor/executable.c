#include "executable.h"

#include <elf.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

struct elf {
    int file;
    bool is_64, is_big_endian;
};

static uint64_t load(const struct elf *elf, const uint8_t *bytes, size_t size) {
    uint64_t value = 0;
    for (size_t i = 0; i < size; i++)
        value = (value << 8) | bytes[elf->is_big_endian ? i : size - 1 - i];
    return value;
}

#define MEMBER(elf, bytes, type, name)                                                             \
    load(elf, (bytes) + offsetof(type, name), sizeof(((type *)0)->name))
#define FIELD(elf, bytes, kind, name)                                                              \
    ((elf)->is_64 ? MEMBER(elf, bytes, Elf64_##kind, name) : MEMBER(elf, bytes, Elf32_##kind, name))

static const char *const damaged = "is a truncated or damaged ELF file";

static bool read_at(const struct elf *elf, void *to, uint64_t size, uint64_t offset) {
    return pread(elf->file, to, size, (off_t)offset) == (ssize_t)size;
}

static const char *read_loader(const struct elf *elf, const uint8_t *header, char *loader) {
    size_t size = elf->is_64 ? sizeof(Elf64_Phdr) : sizeof(Elf32_Phdr);
    uint8_t segment[sizeof(Elf64_Phdr)];
    loader[0] = '\0';
    for (uint64_t i = 0; i < FIELD(elf, header, Ehdr, e_phnum); i++) {
        if (!read_at(elf, segment, size, FIELD(elf, header, Ehdr, e_phoff) + (i * size)))
            return damaged;
        if (FIELD(elf, segment, Phdr, p_type) != PT_INTERP)
            continue;
        uint64_t length = FIELD(elf, segment, Phdr, p_filesz);
        bool is_whole = length > 1 && length <= PATH_MAX &&
                        read_at(elf, loader, length, FIELD(elf, segment, Phdr, p_offset));
        return is_whole && loader[length - 1] == '\0' ? NULL : damaged;
    }
    return NULL;
}

static const char *read_elf(int file, struct executable *executable) {
    struct stat status;
    if (fstat(file, &status) != 0 || !S_ISREG(status.st_mode))
        return "is not a regular file";
    uint8_t header[sizeof(Elf64_Ehdr)] = {0};
    ssize_t size = read(file, header, sizeof header);
    if (!memcmp(header, "#!", 2))
        return "is a script; give builds of its interpreter as the variants, and it after '--'";
    if (memcmp(header, ELFMAG, SELFMAG) != 0)
        return "is not an ELF executable";
    if (size != sizeof header)
        return damaged;

    struct elf elf = {file, header[EI_CLASS] == ELFCLASS64, header[EI_DATA] == ELFDATA2MSB};
    uint64_t type = FIELD(&elf, header, Ehdr, e_type);
    if ((type != ET_EXEC && type != ET_DYN) || FIELD(&elf, header, Ehdr, e_entry) == 0)
        return "is an ELF file, but not an executable";
    for (unsigned i = 0; i < ISO_ABI_COUNT; i++) {
        const struct iso_abi *abi = iso_abis[i];
        if (abi->elf_machine == FIELD(&elf, header, Ehdr, e_machine) &&
            (abi->word_size == 8) == elf.is_64 && abi->big_endian == elf.is_big_endian) {
            executable->abi = i;
            return read_loader(&elf, header, executable->loader);
        }
    }
    return "is built for an ABI that the specs do not define";
}

const char *executable_read(const char *path, struct executable *executable) {
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
    if (file < 0)
        return errno == EACCES ? "cannot be read: permission denied" : "cannot be opened";
    const char *problem = read_elf(file, executable);
    close(file);
    return problem;
}
