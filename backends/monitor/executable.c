#include "executable.h"

#include <elf.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    MAX_SECTION = 64 << 20,
};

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
#define SIZE_OF(elf, kind) ((elf)->is_64 ? sizeof(Elf64_##kind) : sizeof(Elf32_##kind))

static const char *const damaged = "is a truncated or damaged ELF file";

static bool read_at(const struct elf *elf, void *to, uint64_t size, uint64_t offset) {
    return pread(elf->file, to, size, (off_t)offset) == (ssize_t)size;
}

static const char *read_loader(const struct elf *elf, const uint8_t *header, char *loader) {
    size_t size = SIZE_OF(elf, Phdr);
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

static void read_fixed_range(const struct elf *elf, const uint8_t *header,
                             struct executable_details *details) {
    uint8_t segment[sizeof(Elf64_Phdr)];
    size_t size = SIZE_OF(elf, Phdr);
    for (uint64_t i = 0; i < FIELD(elf, header, Ehdr, e_phnum); i++) {
        if (!read_at(elf, segment, size, FIELD(elf, header, Ehdr, e_phoff) + (i * size)) ||
            FIELD(elf, segment, Phdr, p_type) != PT_LOAD)
            continue;
        uint64_t start = FIELD(elf, segment, Phdr, p_vaddr); // they ascend
        details->fixed_start = details->fixed_end ? details->fixed_start : start;
        details->fixed_end = start + FIELD(elf, segment, Phdr, p_memsz);
    }
}

static bool read_section(const struct elf *elf, const uint8_t *header, uint64_t index,
                         uint8_t section[sizeof(Elf64_Shdr)]) {
    size_t size = SIZE_OF(elf, Shdr);
    return index < FIELD(elf, header, Ehdr, e_shnum) &&
           read_at(elf, section, size, FIELD(elf, header, Ehdr, e_shoff) + (index * size));
}

// With a zero byte after it. If it cannot be read, it is empty.
static uint8_t *read_content(const struct elf *elf, const uint8_t *section, uint64_t *size) {
    *size = FIELD(elf, section, Shdr, sh_size);
    uint8_t *content = *size <= MAX_SECTION ? calloc(1, *size + 1) : NULL;
    if (!content || !read_at(elf, content, *size, FIELD(elf, section, Shdr, sh_offset)))
        *size = 0;
    return content;
}

// The name of a symbol that is defined, or of a library that is needed; else UINT64_MAX.
static uint64_t name_in(const struct elf *elf, const uint8_t *entry, bool is_symbol) {
    if (is_symbol)
        return FIELD(elf, entry, Sym, st_shndx) ? FIELD(elf, entry, Sym, st_name) : UINT64_MAX;
    return FIELD(elf, entry, Dyn, d_tag) == DT_NEEDED ? FIELD(elf, entry, Dyn, d_un) : UINT64_MAX;
}

// Whether it defines malloc, or needs a library such as libjemalloc.
static bool names_malloc(const struct elf *elf, const uint8_t *section, const uint8_t *strings) {
    bool is_symbol = FIELD(elf, section, Shdr, sh_type) == SHT_DYNSYM, is_named = false;
    uint64_t size = 0, names_size = 0, step = is_symbol ? SIZE_OF(elf, Sym) : SIZE_OF(elf, Dyn);
    uint8_t *entries = read_content(elf, section, &size);
    char *names = (char *)read_content(elf, strings, &names_size);
    for (uint64_t at = 0; at + step <= size && !is_named; at += step) {
        uint64_t name = name_in(elf, entries + at, is_symbol);
        if (name < names_size)
            is_named =
                is_symbol ? !strcmp(names + name, "malloc") : !!strstr(names + name, "malloc");
    }
    free(entries);
    free(names);
    return is_named;
}

static void read_details(const struct elf *elf, const uint8_t *header,
                         struct executable_details *details) {
    if (FIELD(elf, header, Ehdr, e_type) == ET_EXEC)
        read_fixed_range(elf, header, details);
    uint8_t section[sizeof(Elf64_Shdr)], strings[sizeof(Elf64_Shdr)];
    for (uint64_t i = 0; read_section(elf, header, i, section); i++) {
        uint64_t type = FIELD(elf, section, Shdr, sh_type);
        if ((type == SHT_DYNSYM || type == SHT_DYNAMIC) &&
            read_section(elf, header, FIELD(elf, section, Shdr, sh_link), strings))
            details->has_own_allocator |= names_malloc(elf, section, strings);
    }
}

static const char *read_elf(int file, struct executable *executable,
                            struct executable_details *details) {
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
            if (details)
                read_details(&elf, header, details);
            return read_loader(&elf, header, executable->loader);
        }
    }
    return "is built for an ABI that the specs do not define";
}

static const char *read_file(const char *path, struct executable *executable,
                             struct executable_details *details) {
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
    if (file < 0)
        return errno == EACCES ? "cannot be read: permission denied" : "cannot be opened";
    const char *problem = read_elf(file, executable, details);
    close(file);
    return problem;
}

const char *executable_read(const char *path, struct executable *executable) {
    return read_file(path, executable, NULL);
}

const char *executable_read_details(const char *path, struct executable_details *details) {
    *details = (struct executable_details){0};
    return read_file(path, &details->executable, details);
}
