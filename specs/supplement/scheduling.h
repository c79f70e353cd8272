// What the scheduler and futexes take, and the UAPI headers leave out.
#include <linux/types.h>

// Only older headers have it, as sched_param.
struct sched_priority {
    int sched_priority;
};

// The node is there only with FUTEX2_NUMA.
struct futex_word {
    __u32 value, node;
};
