// Warnings that --diversify leaves something alike in the variants.
#ifndef ISOCALL_CAVEATS_H
#define ISOCALL_CAVEATS_H

// Each text is logged once.
__attribute__((format(printf, 1, 2))) void tell_caveat(const char *format, ...);

#endif
