"""Debian's dash runs scripts over coreutils."""

import pytest

from run.support import either_leader, outcome

from .programs import run_script

SCRIPTS = {
    "pipelines": (
        """
        echo a | cat | tr a b
        seq 20000 | sort -rn --parallel=1 | head -2
        yes | head -1
        cat text | tee copy | wc -l; cmp text copy
        ! false | false
        """,
        "b\n20000\n19999\ny\n5000\n",
    ),
    "subshells": (
        """
        x=outer; (x=inner; cd tree; ls inner; exit 3); echo $? $x
        echo "$(echo "$(echo nested)" | tr a-z A-Z)"
        test "$(dash -c 'echo $PPID')" = $$ && echo same parent
        file=$(mktemp -p .); cat > $file <<END\nhere $x\nEND\ncat $file; rm $file
        missing 2> /dev/null; echo $?
        """,
        "b\n3 outer\nNESTED\nsame parent\nhere outer\n127\n",
    ),
    "traps": (
        """
        trap 'echo leaving' EXIT
        trap 'echo own' USR1; kill -USR1 $$
        trap 'got=1' USR2; (kill -USR2 $$) & until [ "$got" ]; do :; done; wait; echo from child
        (trap '' TERM; dash -c 'kill $$; echo ignored')
        """,
        "own\nfrom child\nignored\nleaving\n",
    ),
    "background-jobs": (
        """
        exec 2> /dev/null
        sleep 100 & kill $!; wait $!; echo $?
        sleep 100 & kill -KILL $!; wait $!; echo $?
        (while :; do :; done) & kill $!; wait $!; echo $?
        for n in 1 2 3; do echo $n > part$n & done; wait; cat part?
        mkfifo pipe; echo through > pipe & cat pipe; wait
        timeout 0.25 sleep 100; echo $?
        """,
        "143\n137\n143\n1\n2\n3\nthrough\n124\n",
    ),
}


@pytest.mark.slow
@either_leader
@pytest.mark.parametrize("name", SCRIPTS)
def test_a_script_prints_what_it_does_natively(isocall, abis, name):
    script, printed = SCRIPTS[name]
    assert outcome(run_script(isocall, abis, script)) == (0, printed.encode(), b"")
