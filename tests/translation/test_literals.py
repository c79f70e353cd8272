"""Calls and answers written out from the kernel's ABI. Nothing here is derived from the specs.

Numbers are those of the kernel's tables and headers, and each struct is spelled as its bytes.
"""

from struct import pack

import pytest

from .driver import HOST, ISAS, Syscall, ask, collect, compare, deliver

A, B, C = 0x10000, 0x20000, 0x30000  # addresses
CWD = "ffffffffffffff9c"
LOW, HIGH = 0x55667788, 0x11223344
WIDE = 0x1122334455667788
PATH = {A: b"/a\0"}


@pytest.fixture(
    params=[isa if isa == HOST else pytest.param(isa, marks=pytest.mark.slow) for isa in ISAS]
)
def isa(request):
    return request.param


def call(abi, number, *words, memory=None, has_aliases=False):
    return Syscall(abi, number, words, memory or {}, has_aliases)


def canonical(layout, *values):
    return pack(f"<{layout}", *values).hex()


def unwritten(size):
    return b"\xee" * size


def assert_all_mean(isa, expected, *calls):
    assert ask(isa, [compare(each) for each in calls]) == [expected] * len(calls)


def deliveries(isa, leader, returned, written, *followers):
    """Each follower's register, regions and status, after the leader has written this."""
    requests = [collect(leader, returned, leader.memory | written), *map(deliver, followers)]
    return ask(isa, requests)[1:]


def answer(register, *regions, status=()):
    return " ".join([f"{register:x}", *(region.hex() for region in regions), *status])


@pytest.mark.parametrize(
    ("x86", "arm"),
    [
        pytest.param(0o200000, 0o40000, id="O_DIRECTORY"),
        pytest.param(0o40000, 0o200000, id="O_DIRECT"),
        pytest.param(0o400000, 0o100000, id="O_NOFOLLOW"),
        pytest.param(0o4010000, 0o4010000, id="O_SYNC"),
        pytest.param(0o20200002, 0o20040002, id="O_TMPFILE"),
    ],
)
def test_open_flags_move_and_o_largefile_is_dropped(isa, x86, arm):
    assert_all_mean(
        isa,
        f"openat dirfd={CWD} path=1 flags={x86:x} mode=0 path:2f61",
        call("x86_64", 2, A, x86, 0, memory=PATH),
        call("i386", 5, A, x86 | 0o100000, 0, memory=PATH),
        call("arm", 322, -100, A, arm | 0o400000, 0, memory=PATH),
        call("aarch64", 56, -100, A, arm, 0, memory=PATH),
        call("riscv64", 56, -100, A, x86, 0, memory=PATH),
        call("s390x", 288, -100, A, x86, 0, memory=PATH),
    )


def test_a_64_bit_argument_takes_a_pair_that_arm_aligns(isa):
    assert_all_mean(
        isa,
        f"pread64 fd=3 buf=1 count=1 offset={WIDE:x}",
        call("x86_64", 17, 3, A, 10, WIDE),
        call("i386", 180, 3, A, 10, LOW, HIGH),
        call("arm", 180, 3, A, 10, 0xBAD, LOW, HIGH),
        call("s390x", 180, 3, A, 10, WIDE),
    )


def test_preadv_always_has_a_low_and_a_high_slot(isa):
    assert_all_mean(
        isa,
        f"preadv2 fd=3 iov=1 count=2 offset={WIDE:x} flags=0",
        call("x86_64", 295, 3, A, 2, WIDE, 0xBAD),
        call("aarch64", 286, 3, A, 2, WIDE, 0xBAD, 0),
        call("i386", 333, 3, A, 2, LOW, HIGH),
        call("arm", 361, 3, A, 2, LOW, HIGH),
    )


def test_lookalike_calls_order_and_size_their_arguments_differently(isa):
    assert_all_mean(
        isa,
        f"fadvise64 fd=3 offset={WIDE:x} length=1000 advice=4",
        call("x86_64", 221, 3, WIDE, 0x1000, 4),
        call("i386", 250, 3, LOW, HIGH, 0x1000, 4),
        call("i386", 272, 3, LOW, HIGH, 0x1000, 0, 4),
        call("arm", 270, 3, 4, LOW, HIGH, 0x1000, 0),
        call("s390x", 253, 3, WIDE, 0x1000, 6),  # its own POSIX_FADV_DONTNEED
    )
    assert_all_mean(
        isa,
        f"sync_file_range fd=3 offset={WIDE:x} length=200000001 flags=2",
        call("x86_64", 277, 3, WIDE, 0x200000001, 2),
        call("i386", 314, 3, LOW, HIGH, 1, 2, 2),
        call("arm", 341, 3, 2, LOW, HIGH, 1, 2),
    )


def test_stat_is_copied_by_field(isa):
    dev, ino, mode, links, uid, gid, rdev, size, block, blocks = 0x801, WIDE, 0o100644, *range(2, 9)
    times, ids = range(11, 17), (uid, gid)
    x86_64 = pack("<3Q3I4x4Q6Q24x", dev, ino, links, mode, *ids, rdev, size, block, blocks, *times)
    generic = "<2Q4IQ8xQI4xQ6Q8x", dev, ino, mode, links, *ids, rdev, size, block, blocks, *times
    stat64 = dev, mode, links, *ids, rdev, size, block, blocks, *times, ino
    s390x = dev, ino, links, mode, *ids, rdev, size, *times, block, blocks
    expected = {
        ("x86_64", 5, 144): x86_64,
        ("i386", 197, 96): pack("<Q8x4IQ4xQIQ6IQ", *stat64),
        ("aarch64", 80, 128): pack(*generic),
        ("arm", 197, 104): pack("<Q8x4IQ8xQI4xQ6IQ", *stat64),
        ("riscv64", 80, 128): pack(*generic),
        ("s390x", 108, 144): pack(">3Q3I4x2Q6Q2Q24x", *s390x),
    }
    calls = [call(abi, number, 3, A, memory={A: unwritten(size)}) for abi, number, size in expected]
    for leader, written in zip(calls, expected.values(), strict=True):
        got = deliveries(isa, leader, 0, {A: written}, *calls)
        assert got == [answer(0, data) for data in expected.values()]


def test_epoll_events_are_converted_one_by_one(isa):
    def wait(abi, number, size):
        return call(abi, number, 3, A, 2, -1, 0, memory={A: unwritten(size)})

    events = 1, WIDE, 4, 9
    followers = wait("i386", 256, 24), wait("arm", 346, 32), wait("s390x", 312, 32)
    assert deliveries(isa, wait("x86_64", 232, 24), 2, {A: pack("<IQIQ", *events)}, *followers) == [
        answer(2, pack(layout, *events)) for layout in ("<IQIQ", "<I4xQI4xQ", ">I4xQI4xQ")
    ]


def test_the_number_decides_the_width_of_a_time(isa):
    assert_all_mean(
        isa,
        "clock_nanosleep clock=0 flags=0 duration=1 remaining=0"
        f" duration:timespec:{canonical('qq', 5, 7)}",
        call("x86_64", 35, A, 0, memory={A: pack("<qq", 5, 7)}),
        call("i386", 267, 0, 0, A, 0, memory={A: pack("<ii", 5, 7)}),
        call("i386", 407, 0, 0, A, 0, memory={A: pack("<qiI", 5, 7, 0xBAD)}),
        call("s390x", 262, 0, 0, A, 0, memory={A: pack(">qq", 5, 7)}),
    )


def test_the_command_decides_the_width_of_a_lock(isa):
    lock = 1, 2, -5, 7, 0
    assert_all_mean(
        isa,
        f"fcntl.F_SETLK fd=3 lock=1 lock:file-lock:{canonical('4qi', *lock)}",
        call("x86_64", 72, 3, 6, A, memory={A: pack("<2h4x2qi4x", *lock)}),
        call("i386", 221, 3, 6, A, memory={A: pack("<2h3i", *lock)}),
        call("i386", 221, 3, 13, A, memory={A: pack("<2h2qi", *lock)}),
        call("arm", 221, 3, 13, A, memory={A: pack("<2h4x2qi4x", *lock)}),
    )


def receive(abi, number, header, room):
    memory = {A: pack(header, 0, 0, 0, 0, B, room, 0), B: unwritten(room)}
    return call(abi, number, 3, A, 0, memory=memory)


def test_control_messages_are_rebuilt(isa):
    wide, narrow, big = "<QI4x4QI4x", "<7I", ">QI4x4QI4x"
    rights, credentials = (1, 1, 9), (1, 2, 70, 80, 90)
    written = {
        A: pack(wide, 0, 0, 0, 0, B, 56, 0),
        B: pack("<Q3i4xQ5i4x", 20, *rights, 28, *credentials),
    }
    followers = receive("arm", 297, narrow, 40), receive("s390x", 372, big, 56)
    *got, cramped = deliveries(
        isa,
        receive("x86_64", 47, wide, 56),
        0,
        written,
        *followers,
        receive("arm", 297, narrow, 39),
    )
    padded = (
        pack(">Q3i", 20, *rights) + unwritten(4) + pack(">Q5i", 28, *credentials) + unwritten(4)
    )
    assert got == [
        answer(0, pack(narrow, 0, 0, 0, 0, B, 40, 0), pack("<10i", 16, *rights, 24, *credentials)),
        answer(0, pack(big, 0, 0, 0, 0, B, 56, 0), padded),
    ]
    assert cramped.endswith(" unfit")


def test_a_payload_that_the_kernel_has_cut_short_stays_so(isa):
    wide, narrow, truncated = "<QI4x4QI4x", "<7I", 8  # MSG_CTRUNC
    written = {A: pack(wide, 0, 0, 0, 0, B, 20, truncated), B: pack("<Q3i", 20, 1, 2, 70)}
    got = deliveries(
        isa, receive("x86_64", 47, wide, 20), 0, written, receive("arm", 297, narrow, 16)
    )
    assert got == [answer(0, pack(narrow, 0, 0, 0, 0, B, 16, truncated), pack("<4i", 16, 1, 2, 70))]


def test_clone_orders_its_arguments_by_abi(isa):
    flags = 0x80000 | 0x200000 | 17  # CLONE_SETTLS, CLONE_CHILD_CLEARTID, SIGCHLD
    assert_all_mean(
        isa,
        "clone3 arguments=0 flags=280000 pidfd=0 child_tid=0 parent_tid=0 exit_signal=11 stack=0"
        " stack_size=0 tls=1 set_tid=0 set_tid_size=0 cgroup=0 size=0 set_tid:pid:",
        call("x86_64", 56, flags, A, 0, 0, B),
        call("i386", 120, flags, A, 0, B, 0),
        call("arm", 120, flags, A, 0, B, 0),
        call("aarch64", 220, flags, A, 0, B, 0),
        call("riscv64", 220, flags, A, 0, B, 0),
        call("s390x", 120, A, flags, 0, 0, B),
    )


def test_sigaction_has_a_restorer_on_some_abis(isa):
    restart, restorer = 0x10000000, 0x04000000

    def install(abi, number, *action):
        return call(abi, number, 2, A, 0, 8, memory={A: pack(*action)})

    assert_all_mean(
        isa,
        "rt_sigaction signal=2 new=1 old=0 mask_size=8"
        f" new:signal-action:{canonical('3Q', 2, restart, WIDE)}",
        install("x86_64", 13, "<4Q", B, restart | restorer, C, WIDE),
        install("i386", 174, "<3IQ", C, restart | restorer, B, WIDE),
        install("arm", 174, "<3IQ", C, restart | restorer, B, WIDE),
        install("riscv64", 134, "<3Q", B, restart, WIDE),
        install("s390x", 174, ">4Q", B, restart, C, WIDE),
    )


def test_a_directory_position_is_mapped_and_never_truncated(isa):
    written = {A: pack("<QQHB5s", 7, WIDE, 24, 8, b"ab")}

    def listed(*, has_aliases):
        leader = call("x86_64", 217, 3, A, 24, memory={A: bytes(24)}, has_aliases=has_aliases)
        return deliveries(
            isa, leader, 24, written, call("i386", 141, 3, A, 16, memory={A: bytes(16)})
        )

    assert listed(has_aliases=True) == [answer(16, pack("<IIH5sB", 7, WIDE >> 33, 16, b"ab", 8))]
    assert listed(has_aliases=False)[0].endswith(" unfit")


def test_mmap_may_count_pages_or_keep_its_arguments_in_memory(isa):
    head = 0, 0x2000, 1, 2, 3
    assert_all_mean(
        isa,
        "mmap address=0 length=2000 protection=1 flags=2 fd=3 offset=5000",
        call("x86_64", 9, *head, 0x5000),
        call("i386", 90, A, memory={A: pack("<6I", *head, 0x5000)}),
        call("i386", 192, *head, 5),
        call("arm", 192, *head, 5),
        call("s390x", 90, A, memory={A: pack(">6Q", *head, 0x5000)}),
    )


def test_the_upper_half_of_an_int_is_noise(isa):
    assert_all_mean(
        isa,
        "close fd=ffffffffffffffff",
        call("x86_64", 3, 0x1234FFFFFFFF),
        call("riscv64", 57, -1),
        call("i386", 6, 0xFFFFFFFF),
    )


def test_multiplexers_are_taken_apart(isa):
    assert_all_mean(
        isa,
        "socket family=2 type=80001 protocol=6",
        call("x86_64", 41, 2, 0x80001, 6),
        call("i386", 102, 1, A, memory={A: pack("<3I", 2, 0x80001, 6)}),
        call("s390x", 102, 1, A, memory={A: pack(">3Q", 2, 0x80001, 6)}),
    )
    assert_all_mean(
        isa,
        "semctl.SETVAL set=5 number=1 value=7",
        call("x86_64", 66, 5, 1, 16, 0xBAD00000007),
        call("i386", 117, 3, 5, 1, 16 | 0x100, A, memory={A: pack("<I", 7)}),
        call("s390x", 394, 5, 1, 16, 0x700000BAD),
    )


def test_outputs_are_found_through_the_arguments_at_entry(isa):
    """By then aarch64 has replaced getcwd's buffer, in its first register, with the result."""
    leader = call("aarch64", 17, A, 4, memory={A: unwritten(4)})
    follower = call("i386", 183, B, 4, memory={B: unwritten(4)})
    assert deliveries(isa, leader, 3, {A: b"/a\0x"}, follower) == [answer(3, b"/a\0\xee")]


def test_siblings_are_one_call(isa):
    memory = {A: b"a\0", B: b"b\0"}
    assert_all_mean(
        isa,
        f"renameat2 old_dirfd={CWD} old_path=1 new_dirfd={CWD} new_path=1 flags=0"
        " old_path:61 new_path:62",
        call("x86_64", 82, A, B, memory=memory),
        call("aarch64", 38, -100, A, -100, B, memory=memory),
        call("riscv64", 276, -100, A, -100, B, 0, memory=memory),
    )


def test_bit_sets_are_kept_in_words(isa):
    assert_all_mean(
        isa,
        "pselect6 count=22 readable=1 writable=0 exceptional=0 timeout=0 mask=0 mask_size=0"
        " readable:0800000002 writable: exceptional: timeout:timespec:! mask:wait-mask:!",
        call("x86_64", 23, 34, A, 0, 0, 0, memory={A: pack("<Q", 1 << 3 | 1 << 33 | 1 << 34)}),
        call("arm", 142, 34, A, 0, 0, 0, memory={A: pack("<II", 1 << 3, 1 << 1)}),
        call("s390x", 142, 34, A, 0, 0, 0, memory={A: pack(">Q", 1 << 3 | 1 << 33)}),
    )


def test_a_bit_set_whose_size_ends_inside_a_word_is_taken_as_it_is(isa):
    mask = pack(">Q", WIDE) + b"\1\2\3\4"
    expected = f"sched_setaffinity pid=0 size=c cpus=1 cpus:{canonical('Q', WIDE)}01020304"
    assert_all_mean(isa, expected, call("s390x", 239, 0, 12, A, memory={A: mask}))
    pending = call("s390x", 176, A, 4, memory={A: unwritten(4)})
    assert deliveries(isa, pending, 0, {A: b"abcd"}, pending) == [answer(0, b"abcd")]


def test_pselect_may_have_no_block_for_its_mask(isa):
    absent, empty, plain = ask(
        isa,
        [
            compare(call("x86_64", 270, 0, 0, 0, 0, 0, 0)),
            compare(call("arm", 335, 0, 0, 0, 0, 0, A, memory={A: pack("<II", 0, 8)})),
            compare(call("i386", 82, A, memory={A: bytes(20)})),
        ],
    )
    assert absent.startswith("pselect6 ")
    assert absent == empty == plain


def test_an_unpacked_struct_may_be_older_but_not_newer(isa):
    def clone3(data):
        return compare(call("x86_64", 435, A, len(data), memory={A: data}))

    first_version = pack("<8Q", 0, 0, 0, 0, 17, 0, 0, 0)
    sizes = first_version, first_version + bytes(64), first_version + bytes(63) + b"\1"
    fork, old, padded, newer = ask(isa, [compare(call("i386", 2)), *map(clone3, sizes)])
    assert fork == old == padded
    assert newer.endswith(" refused=7")  # E2BIG


def test_each_variant_gets_its_own_cookie(isa):
    def wait(abi, number, **options):
        return call(abi, number, 3, A, 1, -1, memory={A: bytes(12)}, **options)

    follower = wait("i386", 256, has_aliases=True)
    assert deliveries(isa, wait("x86_64", 232), 1, {A: pack("<IQ", 1, 5)}, follower) == [
        answer(1, pack("<Iq", 1, ~5))
    ]


def test_memory_is_counted_in_pages_where_bytes_do_not_fit(isa):
    leader = call("x86_64", 99, A, memory={A: bytes(112)})
    follower = call("i386", 116, A, memory={A: bytes(64)})
    written = pack("<q9QH6x2QI4x", 1, 2, 3, 4, 2**33, 8192, 0, 0, 0, 0, 5, 0, 0, 1)
    assert deliveries(isa, leader, 0, {A: written}, follower) == [
        answer(0, pack("<i9IH2x3I8x", 1, 2, 3, 4, 2**21, 2, 0, 0, 0, 0, 5, 0, 0, 4096))
    ]


def test_strings_keep_their_boundaries(isa):
    texts = {A: b"/a\0", C: b"ab\0c\0"}
    assert_all_mean(
        isa,
        f"execveat dirfd={CWD} path=1 arguments=1 environment=0 flags=0"
        " path:2f61 arguments:6162006300 environment:",
        call("i386", 11, A, B, 0, memory={**texts, B: pack("<3I", C, C + 3, 0)}),
        call("s390x", 11, A, B, 0, memory={**texts, B: pack(">3Q", C, C + 3, 0)}),
    )


def test_an_input_ends_at_its_first_fault(isa):
    assert_all_mean(
        isa,
        "write fd=1 buf=1 count=4 buf:6162!",
        call("x86_64", 1, 1, A, 4, memory={A: b"ab"}),
        call("arm", 4, 1, B, 4, memory={B: b"ab"}),
    )


def test_16_bit_ids(isa):
    assert_all_mean(
        isa,
        f"fchownat dirfd={CWD} path=1 owner=ffffffff group=5 flags=0 path:2f61",
        call("i386", 182, A, 0xFFFF, 5, memory=PATH),
        call("i386", 212, A, -1, 5, memory=PATH),
    )
    getuid = call("i386", 24), call("i386", 199)
    assert deliveries(isa, call("x86_64", 102), 100000, {}, *getuid) == ["fffe", "186a0"]


def test_a_result_that_does_not_fit_is_reported(isa):
    followers = call("i386", 140, 3, 0, 0, A, 2, memory={A: bytes(8)}), call("i386", 19, 3, 0, 2)
    assert deliveries(isa, call("x86_64", 8, 3, 0, 2), 2**31, {}, *followers) == [
        answer(0, pack("<q", 2**31)),
        "80000000 unfit",
    ]


def test_a_limit_that_does_not_fit_is_no_limit(isa):
    leader = call("x86_64", 97, 1, A, memory={A: bytes(16)})
    followers = [call("i386", number, 1, A, memory={A: bytes(8)}) for number in (191, 76)]
    assert deliveries(isa, leader, 0, {A: pack("<QQ", 5, 2**40)}, *followers) == [
        answer(0, pack("<II", 5, 0xFFFFFFFF)),
        answer(0, pack("<II", 5, 0x7FFFFFFF)),
    ]


def test_a_follower_without_room_or_memory_is_reported(isa):
    leader = call("x86_64", 0, 3, A, 4, memory={A: bytes(4)})
    small, unmapped = call("arm", 3, 3, A, 3, memory={A: bytes(3)}), call("arm", 3, 3, A, 4)
    assert deliveries(isa, leader, 4, {A: b"abcd"}, small, unmapped) == [
        answer(4, b"abc", status=["too-big"]),
        answer(4, status=["fault"]),
    ]


@pytest.mark.parametrize(
    ("modes", "is_read"),
    [
        pytest.param(0x0001, True, id="ADJ_OFFSET"),
        pytest.param(0x2001, True, id="ADJ_OFFSET|ADJ_NANO"),
        pytest.param(0x8001, True, id="ADJ_OFFSET_SINGLESHOT"),
        pytest.param(0xA001, False, id="ADJ_OFFSET_SS_READ"),
        pytest.param(0x0002, False, id="ADJ_FREQUENCY"),
    ],
)
def test_a_clock_offset_is_compared_where_the_kernel_reads_it(isa, modes, is_read):
    calls = [call("x86_64", 159, A, memory={A: pack("<I4xq192x", modes, n)}) for n in (1, 2)]
    first, second = ask(isa, [compare(each) for each in calls])
    assert (first != second) == is_read


def test_what_has_no_spec_is_refused(isa):
    errors = [
        (call("x86_64", 1000), "38"),  # ENOSYS
        (call("i386", 102, 99, A), "22"),  # EINVAL, for a socketcall that does not exist
        (call("i386", 102, 1, A), "14"),  # EFAULT, for one whose arguments are not mapped
        (call("arm", 282, 3, A, 16, memory={A: pack("<H14x", 0x7777)}), "97"),  # EAFNOSUPPORT
    ]
    got = ask(isa, [compare(each) for each, _ in errors])
    assert [line.partition(" refused=")[2] for line in got] == [error for _, error in errors]


def test_alarm_is_a_timer_of_whole_seconds(isa):
    alarm = call("x86_64", 37, 0xBAD << 32 | 5)
    timer = call("aarch64", 103, 0, A, B, memory={A: pack("<4q", 0, 0, 5, 0), B: unwritten(32)})
    meaning = f"setitimer timer=0 new=1 old=1 new:timer-setting:{canonical('4q', 0, 0, 5, 0)}"
    assert_all_mean(isa, meaning, alarm, timer)
    for left, seconds in {(0, 0): 0, (0, 1): 1, (7, 499_999): 7, (7, 500_000): 8}.items():
        assert deliveries(isa, timer, 0, {B: pack("<4q", 0, 0, *left)}, alarm) == [answer(seconds)]
    got = deliveries(isa, alarm, 7, {}, timer)
    assert got == [answer(0, timer.memory[A], pack("<4q", 0, 0, 7, 0))]
