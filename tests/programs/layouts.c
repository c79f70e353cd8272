// Structs whose offsets the ABIs' documents give. With -DODD=1, `swapped` has another order.
struct session {
    char name[12];
    long is_admin; // at 16 or 12
    int visits;
} session;

struct point {
    int x, y;
} point;

typedef struct {
    void *owner;
    union { // at 8 or 4
        int number;
        char letter;
    };
} untagged;
untagged value;

struct swapped {
#if ODD
    unsigned first : 1, third : 2, second : 3;
#else
    unsigned first : 1, second : 3, third : 2;
#endif
} swapped;

#if ODD
struct extra {
    int only;
} extra;
#endif

int main(void) {
    return 0;
}
