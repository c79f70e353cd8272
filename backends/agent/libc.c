// The functions that a compiler calls even in freestanding code.
#include "layout.h"

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,misc-use-internal-linkage)
typedef uint64_t stride __attribute__((vector_size(32), aligned(1), may_alias));
typedef uint64_t block __attribute__((vector_size(16), aligned(1), may_alias));
typedef uint64_t pair __attribute__((aligned(1), may_alias));
typedef uint32_t word __attribute__((aligned(1), may_alias));

#define COPY_ENDS(type, target, source, size)                                                      \
    (*(type *)(target) = *(const type *)(source),                                                  \
     *((type *)((target) + (size)) - 1) = *((const type *)((source) + (size)) - 1))

void *memcpy(void *restrict to, const void *restrict from, size_t size) {
    uint8_t *target = to;
    const uint8_t *source = from;
    if (size < sizeof(word)) {
        for (size_t at = 0; at < size; at++)
            target[at] = source[at];
    } else if (size <= 2 * sizeof(word)) {
        COPY_ENDS(word, target, source, size);
    } else if (size <= sizeof(block)) {
        COPY_ENDS(pair, target, source, size);
    } else if (size <= sizeof(stride)) {
        COPY_ENDS(block, target, source, size);
    } else if (size < AGENT_LONG_COPY) {
        size_t last = size - sizeof(stride);
#pragma GCC unroll 1
        for (size_t at = 0; at < last; at += sizeof(stride))
            *(stride *)(target + at) = *(const stride *)(source + at);
        *(stride *)(target + last) = *(const stride *)(source + last);
    } else {
        __asm__ volatile("rep movsb" : "+D"(target), "+S"(source), "+c"(size) : : "memory");
    }
    return to;
}

void *memmove(void *to, const void *from, size_t size) {
    uint8_t *target = to;
    const uint8_t *source = from;
    for (size_t i = 0; i < size; i++) {
        size_t at = target < source ? i : size - 1 - i;
        target[at] = source[at];
    }
    return to;
}

void *memset(void *to, int value, size_t size) {
    uint8_t *target = to;
    uint64_t pattern = (uint8_t)value * UINT64_C(0x0101010101010101);
    if (size < sizeof(stride)) {
        size_t at = 0;
        for (; at + sizeof(pair) <= size; at += sizeof(pair))
            *(pair *)(target + at) = pattern;
        for (; at < size; at++)
            target[at] = (uint8_t)value;
        return to;
    }
    size_t last = size - sizeof(stride);
#pragma GCC unroll 1
    for (size_t at = 0; at < last; at += sizeof(stride))
        *(stride *)(target + at) = (stride){pattern, pattern, pattern, pattern};
    *(stride *)(target + last) = (stride){pattern, pattern, pattern, pattern};
    return to;
}

int memcmp(const void *first, const void *second, size_t size) {
    const uint8_t *one = first, *other = second;
    size_t at = 0;
    for (; at + (4 * sizeof(block)) <= size; at += 4 * sizeof(block)) {
        const block *a = (const block *)(one + at), *b = (const block *)(other + at);
        block difference = (a[0] ^ b[0]) | (a[1] ^ b[1]) | (a[2] ^ b[2]) | (a[3] ^ b[3]);
        if (difference[0] | difference[1])
            break;
    }
    while (at + sizeof(word) <= size && *(const word *)(one + at) == *(const word *)(other + at))
        at += sizeof(word);
    for (; at < size; at++)
        if (one[at] != other[at])
            return one[at] - other[at];
    return 0;
}

#ifdef __i386__
uint64_t __udivdi3(uint64_t dividend, uint64_t divisor) {
    if ((dividend | divisor) <= UINT32_MAX)
        return (uint32_t)dividend / (uint32_t)divisor;
    uint64_t quotient = 0;
    for (int shift = __builtin_clzll(divisor); shift >= 0; shift--) {
        if (dividend >= divisor << shift) {
            dividend -= divisor << shift;
            quotient |= UINT64_C(1) << shift;
        }
    }
    return quotient;
}

uint64_t __umoddi3(uint64_t dividend, uint64_t divisor) {
    return dividend - (__udivdi3(dividend, divisor) * divisor);
}

int64_t __divdi3(int64_t dividend, int64_t divisor) {
    uint64_t quotient = __udivdi3(dividend < 0 ? -(uint64_t)dividend : (uint64_t)dividend,
                                  divisor < 0 ? -(uint64_t)divisor : (uint64_t)divisor);
    return (int64_t)((dividend < 0) == (divisor < 0) ? quotient : -quotient);
}
#endif
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,misc-use-internal-linkage)
