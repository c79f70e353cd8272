// Counts the steps of the Collatz sequences that start below the argument. It makes no calls
// meanwhile, and its numbers wrap alike in every build.
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    MAX_STEPS = 1000
};

int main(int count, char **arguments) {
    uint32_t limit = count == 2 ? (uint32_t)strtoul(arguments[1], NULL, 10) : 0, total = 0;
    for (uint32_t start = 1; start < limit; start++)
        for (uint32_t n = start, steps = 0; n > 1 && steps < MAX_STEPS; steps++, total++)
            n = n % 2 ? 3 * n + 1 : n / 2;
    printf("%" PRIu32 "\n", total);
    return 0;
}
