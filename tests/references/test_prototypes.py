"""Every form on every ABI against the kernel's prototypes. Run with -rP to see the report."""

from collections import defaultdict
from dataclasses import replace

import pytest

from references import spec_words
from references.exceptions import excuse
from references.prototypes import prototypes
from references.signatures import CHECKS, entry_point, parameters_of, why_unchecked

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("prototypes")]


@pytest.fixture(scope="module")
def forms(model):
    return spec_words.forms(model)


@pytest.mark.parametrize("section", CHECKS)
def test_forms_agree_with_the_prototypes(section, forms):
    abis = defaultdict(list)
    for form in forms:
        if not why_unchecked(form):
            for difference in CHECKS[section](form, parameters_of(form)):
                abis[difference].append(form.abi.name)
    excuse(section, [(name, f"{how} ({', '.join(on)})") for (name, how), on in abis.items()])


def test_words_lie_in_memory_where_the_kernel_fetches_them(forms):
    in_memory = [form for form in forms if form.block is not None]
    assert in_memory
    for form in in_memory:
        parameters = prototypes(form.abi)[entry_point(form.abi, form.syscall)]
        assert parameters[form.block].is_pointer, f"{form.name} on {form.abi.name}"
        assert len(parameters) == form.block + 1, f"{form.name} on {form.abi.name}"


def test_syscalls_without_a_prototype_are_known(model):
    missing = [
        (syscall, f"the kernel's source has no prototype for it on {abi.name}")
        for abi in model.abis
        for syscall in abi.facts.syscalls
        if entry_point(abi, syscall) is None
    ]
    excuse("without-prototype", missing)


def test_nearly_all_forms_are_checked(forms):
    rest = defaultdict(list)
    for form in forms:
        rest[why_unchecked(form)].append(form.name)
    checked = len(rest.pop(""))
    print(f"{checked} of {len(forms)} forms were checked against a prototype")
    for why, names in sorted(rest.items()):
        print(f"{len(names)} {why}: {', '.join(sorted(set(names)))}")
    assert checked >= 0.85 * len(forms)


@pytest.mark.parametrize(
    ("abi", "syscall", "index", "change", "section", "message"),
    [
        ("x86_64", "read", 0, {"size": 8}, "widths", "has 8 bytes, but the kernel's 'fd' has 4"),
        ("i386", "chown", 1, {"size": 4}, "widths", "has 4 bytes, but the kernel's 'user' has 2"),
        ("arm", "pread64", 4, {"half": "high"}, "widths", "must be the low half"),
        ("i386", "pread64", 4, {"half": "low"}, "widths", "must be the high half"),
        ("i386", "lseek", 1, {"signed": False}, "widths", "is widened with another sign"),
        (
            "s390x",
            "read",
            1,
            {"is_followed": False, "is_address": True},
            "pointers",
            "is an opaque",
        ),
        ("aarch64", "read", 2, {"is_followed": True}, "pointers", "is followed, but"),
        ("riscv64", "write", 1, {"is_written": True}, "pointers", "is an output, but"),
        ("i386", "clock_gettime", 1, {"pointee_sizes": (16,)}, "pointers", "points to 16 bytes"),
    ],
)
def test_a_wrong_word_is_found(forms, abi, syscall, index, change, section, message):
    (form,) = (form for form in forms if (form.abi.name, form.name) == (abi, syscall))
    wrong = replace(form, words={**form.words, index: replace(form.words[index], **change)})
    ((_, found),) = CHECKS[section](wrong, parameters_of(form))
    assert found.startswith(message)


def test_a_pair_that_is_not_aligned_is_found(forms):
    packed, padded = (
        next(form for form in forms if (form.abi.name, form.name) == (abi, "pread64"))
        for abi in ("i386", "arm")
    )
    assert [how for _, how in CHECKS["counts"](packed, parameters_of(padded))] == [
        "has 5 words, but the kernel takes 6",
        "lies in word 3, which only pads a pair",
    ]
