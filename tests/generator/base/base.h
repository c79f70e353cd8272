// Structs and constants with just the traits that the tests need.
#include <linux/types.h>

struct pair {
    int first, second;
};

struct long_pair {
    long first, second;
};

struct tagged {
    unsigned short tag;
    char rest[6];
};

struct entry {
    unsigned short length;
    char name[];
};

struct huge {
    char data[1 << 20];
};

#define SAME_EVERYWHERE 1

#ifdef __LP64__
#define MOVES 1
#else
#define MOVES 2

struct narrow_only {
    unsigned short tag;
};
#endif
