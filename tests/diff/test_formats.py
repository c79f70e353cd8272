"""The report as text and as Markdown."""

from markdown_it import MarkdownIt

from generator.projects import run
from isocall.diff import render

from .projects import changes, edit, write_policy

HOSTILE = "<img src=x> `` [a](http://example.com) @someone | *b* </details> \x1b[2J\n# c"
INERT = HOSTILE.replace("\x1b", "\\x1b").replace("\n", " ")


def markdown(old, new):
    return run("diff", old, "--format=markdown", cwd=new).stdout


def test_text_has_the_place_the_verdict_and_a_summary(old, new):
    edit(new, {"calls/read/tier": "high", "calls/write/tier": "moderate"})
    weaker, stronger = (change["line"] for change in changes(old, new))
    assert run("diff", old, cwd=new).stdout.splitlines() == [
        f"weaker: specs/all.yaml:{weaker}: write: tier goes from 'high' to 'moderate'",
        f"stronger: specs/all.yaml:{stronger}: read: tier goes from 'moderate' to 'high'",
        "1 weaker, 1 stronger, 0 neutral",
    ]


def test_markdown_starts_with_the_summary_and_what_is_weaker(old, new):
    assert markdown(old, new) == "**isocall diff: no change in meaning**\n"
    edit(new, {"calls/read/tier": "high", "calls/write/tier": "moderate"})
    blocks = markdown(old, new).split("\n\n")
    assert blocks[:2] == ["**isocall diff: 1 weaker, 1 stronger, 0 neutral**", "### Weaker"]
    assert blocks[2].startswith("- `write`: tier goes from `high` to `moderate` (`specs/all.yaml:")
    assert blocks[3] == "### Stronger"


def test_spec_text_stays_text(old, new):
    edit(new, {"flags/unlink-flags/ignored": {"O_EXCL": HOSTILE}})
    write_policy(new, {"calls": ["write"], "tier": "none"}, name="specs/policies/<b>`@x\x1b.yaml")
    text = run("diff", old, cwd=new).stdout
    assert f"    {INERT}\n" in text and "\x1b" not in text
    blocks = MarkdownIt().parse(markdown(old, new))
    tokens = [token for block in blocks for token in block.children or [block]]
    assert INERT in [token.content for token in tokens if token.type == "code_inline"]
    outside = "".join(token.content for token in tokens if token.type != "code_inline")
    assert not set(outside) & set("<>@`[")


def test_long_lists_are_folded_and_cut(old, new, monkeypatch):
    write_policy(new, {"tier": "none"})
    edit(
        new,
        {"private-files": [{"paths": [f"/{i}"], "from": "root", "why": "A."} for i in range(30)]},
    )
    page = MarkdownIt().render(markdown(old, new))
    assert "more</summary>" in page and "calls</summary>" in page
    assert page.count("<details>") == page.count("</details>")
    assert page.count("more paths are private") == 30

    monkeypatch.setattr(render, "MAX_COMMENT", 1500)
    short = markdown(old, new)
    assert len(short) < 2000 and "more, which `isocall diff` lists" in short
