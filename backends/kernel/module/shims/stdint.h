// What the engine and the generated code need of the standard header, in the kernel's terms.
#ifndef ISOCALL_SHIM_STDINT_H
#define ISOCALL_SHIM_STDINT_H

#include <linux/limits.h>
#include <linux/types.h>

#define UINT64_C(value) value##ULL
#define UINT16_MAX      0xffff
#define INT32_MAX       0x7fffffff
#define UINT32_MAX      0xffffffffU
#define INT64_MAX       0x7fffffffffffffffLL
#define UINT64_MAX      0xffffffffffffffffULL

#endif
