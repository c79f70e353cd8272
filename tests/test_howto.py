"""The runner of how-to pages fails when a page is wrong."""

import pytest

from howto import follow


def follow_block(folder, block):
    (folder / "page.md").write_text(f"Some prose.\n\n```console\n{block}\n```\n")
    follow(folder / "page.md")


def test_commands_go_on_where_the_last_one_ended(tmp_path):
    block = """\
$ mkdir inner && \\
    cd inner
$ cat > note <<'EOF'
$ one   two three
EOF
$ cat note; exit 3  # exits with 3
one two ..."""
    follow_block(tmp_path, block)
    assert (tmp_path / "inner/note").read_text() == "$ one   two three\n"


@pytest.mark.parametrize(
    ("block", "message"),
    [
        ("$ false | cat", "status 1"),
        ("$ true  # exits with 1", "status 0"),
        ("$ echo one\ntwo", "the page shows 'two'"),
        ("$ echo one; echo two\ntwo\none", "the page shows 'one'"),
        ("echo one", "starts with a command"),
    ],
)
def test_a_wrong_page_fails(tmp_path, block, message):
    with pytest.raises(AssertionError, match=message):
        follow_block(tmp_path, block)
