// Views of what the calls on descriptors take, with a field for each part that a spec must see.
#include <linux/types.h>

typedef __SIZE_TYPE__ size_t; // the numbers of some block ioctls are made from its size

#define SPLICE_F_MOVE     1
#define SPLICE_F_NONBLOCK 2
#define SPLICE_F_MORE     4
#define SPLICE_F_GIFT     8

// Struct open_how. The low half of its flags is open(2)'s, whose values differ between ABIs.
struct open_how_halves {
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
    __u32 high_flags, flags;
#else
    __u32 flags, high_flags;
#endif
    __u64 mode, resolve;
};

// The int that FIOSETOWN points to.
struct signal_owner {
    int owner;
};
