"""What the module holds of a guest's memory, as slab debugging and vmalloc tell."""

import re
from collections import Counter
from contextlib import contextmanager

from .support import until

_ALLOCATOR = re.compile(r"malloc|memdup|slab_alloc|kmem_cache_alloc|get_vm_area")
# A module's init code is freed, so a trace through it may get the name of a later module's.
_INIT_FUNCTION = re.compile(r".*\n(?= *do_one_initcall)")


def held(machine) -> Counter[str]:
    machine.guest.run("mount", "-t", "debugfs", "debugfs", "/sys/kernel/debug")
    return Counter({**_own_allocations(machine), "task_struct": _unreleased_tasks(machine)})


@contextmanager
def no_leak(machine):
    """What an earlier test has left is a leak too."""
    before = Counter(task_struct=_unreleased_tasks(machine))
    yield
    machine.await_no_run()
    # The kernel frees in batches, seconds later.
    until(lambda: not held(machine) - before, lambda: f"leaked: {held(machine) - before}", pause=2)


def _own_allocations(machine):
    """By function. Not what the kernel allocates for a call that the module runs."""
    found = Counter(
        re.findall(r"(\w+)\S* \[isocall\]", machine.shell("grep -F [ /proc/vmallocinfo || true"))
    )
    traces = machine.shell("cat /sys/kernel/debug/slab/kmalloc-*/alloc_traces")
    for count, frames in re.findall(r"^ *(\d+) .*\n((?: {8}\D.*\n)+)", traces, re.M):
        lasting = _INIT_FUNCTION.sub("", frames).splitlines()
        callers = (frame for frame in lasting if not _ALLOCATOR.search(frame))
        if own := re.search(r"(\w+)\S* \[isocall\]", next(callers, "")):
            found[own[1]] += int(count)
    return found


def _unreleased_tasks(machine):
    """A reference keeps the kernel's struct of a task that is gone."""
    text = machine.shell("cat /proc/loadavg /proc/slabinfo")
    living, structs = re.findall(r"(?s)/(\d+) .*\ntask_struct +(\d+)", text)[0]
    return int(structs) - int(living)
