"""What the names of C types and of parameters give away."""

import re

_SPELLINGS = {
    "i8": "signed char, s8, int8_t",
    "u8": "unsigned char, u8, uint8_t",
    "i16": "short, s16, int16_t",
    "u16": "unsigned short, u16, uint16_t",
    "i32": "int, signed, s32, int32_t, key_t, key_serial_t",
    "u32": "unsigned, u32, uint32_t, socklen_t, nfds_t",
    "i64": "long long, s64, int64_t",
    "u64": "unsigned long long, u64, uint64_t",
    "long": "long, ssize_t, intptr_t",
    "ulong": "unsigned long, uintptr_t",
    "size": "size_t",
    "offset": "off_t, loff_t, off64_t",
    "mode": "mode_t, umode_t",
    "fd": "mqd_t",
    "pid": "pid_t",
    "uid": "uid_t, gid_t, uid32_t, gid32_t, old_uid_t, old_gid_t",
    "handler": "sighandler_t",
}
_TYPES = {spelling: name for name, text in _SPELLINGS.items() for spelling in text.split(", ")}

INTEGERS = {"i8", "u8", "i16", "u16", "i32", "u32", "i64", "u64", "long", "ulong", "size"}
# A constant by which to find the specs' enum for a C type, or for a parameter's name.
ENUM_MEMBERS = {
    "clockid_t": "CLOCK_REALTIME",
    "whence": "SEEK_SET",
    **dict.fromkeys(("sig", "signo", "signum"), "SIGKILL"),
}
DESCRIPTOR = re.compile(r"(?!max)\w*fd\d?|fd_(in|out)|fildes")
PROCESS = re.compile(r"pid\d?|tid|tgid")
PATH = re.compile(r"\w*(path|pathname|filename)|(old|new)name|(new_)?root|put_old")
LENGTH = re.compile(r"\w*(len|length|size|siz|sz|count|cnt|bytes)|n|nr|nr_\w+|nfds|nsops")
QUANTITY = re.compile(rf"{LENGTH.pattern}|seconds|backlog|inc|status|initval|max\w+")
ADDRESS = re.compile(r"(\w+_)?(addr|address)|start|brk")


def built_in_type(c_type: str) -> str:
    """The spec language's name for it, or nothing."""
    name = re.sub(r"^_*(kernel_)?", "", c_type)
    words = [word for word in name.split() if word != "int"] or ["int"]
    if "char" not in words:
        words = [word for word in words if word != "signed"] or words
    return _TYPES.get(" ".join(sorted(words, key=lambda word: "signed" not in word)), "")
