#include "signal_info.h"

#include <string.h>
#include <time.h>

bool signal_can_be_fault(int number) {
    return number == SIGSEGV || number == SIGBUS || number == SIGILL || number == SIGFPE ||
           number == SIGTRAP || number == SIGSYS;
}

static bool is_about_descriptor(int number, int code) {
    bool has_own_codes = number == SIGCHLD || signal_can_be_fault(number);
    return code == SI_SIGIO || (code >= POLL_IN && code <= POLL_HUP && !has_own_codes);
}

// The fields of a child's signal overlay those of every other kind. Only a descriptor's place
// among them depends on the monitor's word size.
struct iso_signal signal_from_info(const siginfo_t *info) {
    struct iso_signal signal = {
        .number = info->si_signo,
        .code = info->si_code,
        .error = info->si_errno,
        .sender = info->si_pid,
        .sender_uid = (int32_t)info->si_uid,
        .value = (uintptr_t)info->si_value.sival_ptr,
        .user_time = (uint64_t)info->si_utime,
        .system_time = (uint64_t)info->si_stime,
    };
    if (is_about_descriptor(signal.number, signal.code)) {
        signal.sender_uid = 0;
        signal.value = (uint32_t)info->si_fd;
    }
    return signal;
}

siginfo_t signal_to_info(const struct iso_signal *signal) {
    siginfo_t info = {
        .si_signo = signal->number, .si_code = signal->code, .si_errno = signal->error};
    info.si_pid = signal->sender;
    info.si_uid = (uid_t)signal->sender_uid;
    memcpy(&info.si_value, &signal->value, sizeof info.si_value);
    info.si_utime = (clock_t)signal->user_time;
    info.si_stime = (clock_t)signal->system_time;
    if (is_about_descriptor(signal->number, signal->code))
        info.si_fd = (int)signal->value;
    return info;
}
