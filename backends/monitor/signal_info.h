// A signal's details, between the C library's form and the engine's.
#ifndef ISOCALL_SIGNAL_INFO_H
#define ISOCALL_SIGNAL_INFO_H

#include <signal.h>

#include "backend.h"

bool signal_can_be_fault(int number);
struct iso_signal signal_from_info(const siginfo_t *info);
siginfo_t signal_to_info(const struct iso_signal *signal);

#endif
