// The class of a file, for a backend that has included its own header with S_IFMT.
#ifndef ISOCALL_FILE_CLASS_H
#define ISOCALL_FILE_CLASS_H

#include "descriptors.h"

static inline uint64_t iso_file_class(unsigned mode) {
    switch (mode & S_IFMT) {
    case S_IFREG:
        return ISO_CLASS_FILE;
    case S_IFDIR:
        return ISO_CLASS_DIRECTORY;
    case S_IFIFO:
        return ISO_CLASS_PIPE;
    case S_IFSOCK:
        return ISO_CLASS_SOCKET;
    case S_IFCHR:
    case S_IFBLK:
        return ISO_CLASS_DEVICE;
    default:
        return ISO_CLASS_OTHER;
    }
}

#endif
