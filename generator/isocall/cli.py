"""The command line."""

import argparse
import atexit
import gc
import io
import sys
from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import NoReturn

from isocall import __version__, log
from isocall.errors import IsocallError, UsageError

EXIT_FINDINGS = 1
EXIT_USAGE = 2
EXIT_CANNOT_START = 125
EXIT_INTERRUPTED = 130

# Their other exit statuses belong to the program.
_RUNS_A_PROGRAM = ("run", "serve", "trace")


class _Parser(argparse.ArgumentParser):
    usage_status = EXIT_USAGE

    def error(self, message: str) -> NoReturn:
        log.tell("error", f"{message}; see '{self.prog} --help'", f"{self.prog}: ")
        self.exit(self.usage_status)


def main(argv: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # findings quote names in any script
    gc.set_threshold(1_000_000)  # a command builds one large model, and drops nothing
    atexit.register(gc.freeze)  # or Python searches all of it for cycles on its way out
    words = list(sys.argv[1:] if argv is None else argv)
    runs_a_program = bool(words) and words[0] in _RUNS_A_PROGRAM
    program_arguments: list[str] = []
    if runs_a_program and "--" in words:
        split = words.index("--")
        words, program_arguments = words[:split], words[split + 1 :]

    log.set_format(_log_format(words) if words[:1] in (["run"], ["serve"]) else "text")
    parser, commands = build_parser()
    if runs_a_program:
        options = commands[words[0]].parse_intermixed_args(words[1:])
        options.command, options.arguments = words[0], program_arguments
        if options.command == "serve" and program_arguments:
            commands["serve"].error("the program's arguments come from the leader")
    else:
        options = parser.parse_args(words)
    try:
        module = import_module(f"isocall.commands.{options.command.replace('-', '_')}")
        status: int = module.main(options)
    except (IsocallError, OSError) as error:
        if runs_a_program:
            _tell_error(error)
            return EXIT_CANNOT_START
        _tell_with_source_lines(error)
        return EXIT_USAGE if isinstance(error, UsageError) else EXIT_FINDINGS
    except KeyboardInterrupt:
        return EXIT_INTERRUPTED
    return status


def _log_format(words: list[str]) -> str:
    """Ahead of the other options, since errors in those are logged too."""
    parser = argparse.ArgumentParser(add_help=False, exit_on_error=False)
    parser.add_argument("--log-format", choices=log.FORMATS, default="text")
    with suppress(argparse.ArgumentError):
        return str(parser.parse_known_args(words)[0].log_format)
    return "text"


def _tell_with_source_lines(error: IsocallError | OSError) -> None:
    # `run` starts sooner without these.
    from isocall.diagnostics import Findings
    from isocall.findings.report import quoted

    if isinstance(error, Findings):
        sys.stderr.write(quoted(error.diagnostics))
    else:
        _tell_error(error)


def _tell_error(error: IsocallError | OSError) -> None:
    if isinstance(error, IsocallError):
        log.tell("error", str(error), error.prefix)
    else:
        log.tell("error", f"{error.filename}: {error.strerror}" if error.filename else str(error))


def build_parser() -> tuple[_Parser, dict[str, _Parser]]:
    parser = _Parser(
        prog="isocall",
        description="Run builds of one program for different ABIs side by side, "
        "and stop them when their syscalls diverge.",
    )
    parser.add_argument("--version", action="version", version=f"isocall {__version__}")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, summary: str, usage: str | None = None) -> _Parser:
        added = commands.add_parser(name, help=summary, description=summary, usage=usage)
        if name in _RUNS_A_PROGRAM:
            added.usage_status = EXIT_CANNOT_START
            _add_monitor_options(added)
        return added

    init = command("init", "copy the specs and ABI facts, to start a project of one's own")
    init.add_argument("folder", type=Path, metavar="DIR")

    check = command("check", "validate the specs and the policies")
    _add_findings_format(check)
    check.add_argument(
        "--policy",
        action="append",
        default=[],
        metavar="P",
        help="check this policy too; later ones overlay earlier ones",
    )

    new = command("new", "draft a spec from a C prototype")
    new.add_argument("prototype", metavar="PROTOTYPE", help="from a man page or from the kernel")
    new.add_argument("--output", type=Path, metavar="FILE", help="instead of standard output")

    fmt = command("fmt", "format specs and policies")
    fmt.add_argument("files", nargs="*", type=Path, metavar="FILE", help="all, if none is given")
    fmt.add_argument("--check", action="store_true", help="only report what would change")
    _add_findings_format(fmt)

    generate = command("generate", "write abi-db/ and generated/ from the specs")
    generate.add_argument("--check", action="store_true", help="only report drift")
    generate.add_argument("--out", type=Path, metavar="DIR", help="write the C here instead")
    _add_findings_format(generate)

    audit = command("audit", "show what a policy does with every call")
    _add_policy_option(audit)
    formats = ["table", "json", "csv", "markdown", "html"]
    audit.add_argument("--format", choices=formats, default="table")
    audit.add_argument("--output", type=Path, metavar="FILE", help="instead of standard output")

    explain = command("explain", "show what happens to a syscall on each ABI, and why")
    explain.add_argument("syscall", metavar="SYSCALL", help="or a call, or CALL.COMMAND")
    explain.add_argument("--abi", metavar="ABI", help="only on this one")
    _add_policy_option(explain)

    diff = command("diff", "show how the meaning of the specs and policies has changed")
    diff.add_argument("base", metavar="BASE", help="a git revision or a project folder")
    _add_policy_option(diff)
    diff.add_argument("--fail-on", choices=["weaker"], help="exit with 1 on such a change")
    diff.add_argument("--format", choices=["text", "markdown", "json"], default="text")

    run = command(
        "run",
        "run variants of a program together",
        "%(prog)s [options] VARIANT VARIANT... [-- ARG...]",
    )
    run.add_argument(
        "variants",
        nargs="*",
        metavar="VARIANT",
        help="a program, or the URL of a serve; the first is the leader",
    )
    _add_backend_option(run, ["ptrace", "inprocess", "kernel"])
    run.add_argument(
        "--diversify",
        action="store_true",
        help="give each variant addresses of its own, and followers another allocator",
    )
    run.add_argument(
        "--only-stops",
        action="store_true",
        help="take every call as a ptrace stop; slower, but the program can always be frozen",
    )
    run.add_argument("--report", metavar="FILE", help="write the outcome as JSON")
    run.add_argument(
        "--lag",
        metavar="S",
        help="seconds that a variant may keep the others waiting (default 60; 0 for no limit)",
    )
    _add_link_options(run, needs_key=False)
    run.add_argument("--restart", action="store_true", help="start again after a divergence")
    run.add_argument(
        "--restart-limit",
        metavar="N",
        help="give up after so many restarts in a row (default 10; 0 for no limit)",
    )
    run.add_argument(
        "--restart-delay",
        metavar="S",
        help="seconds before the first restart (default 1); later ones wait longer",
    )

    serve = command("serve", "follow a leader on another machine")
    serve.add_argument("program", metavar="PROGRAM", help="this machine's variant")
    serve.add_argument(
        "--listen", required=True, metavar="URL", help="tcp://HOST:PORT or enet://HOST:PORT"
    )
    serve.add_argument(
        "--allow-exec",
        action="append",
        metavar="PATH",
        help="a program that the variant may execute as a script's interpreter, or by descriptor",
    )
    _add_backend_option(serve, ["ptrace", "kernel"])
    _add_link_options(serve, needs_key=True)

    trace = command(
        "trace", "print a program's canonical calls", "%(prog)s [options] PROGRAM [-- ARG...]"
    )
    trace.add_argument("program", metavar="PROGRAM")
    trace.add_argument("--format", choices=["text", "json"], default="text")
    trace.add_argument("--output", metavar="FILE", help="instead of standard error")

    diversity = command("diversity", "show how different two builds of a program are")
    diversity.add_argument("first", type=Path, metavar="A", help="an executable")
    diversity.add_argument("second", type=Path, metavar="B", help="another")
    diversity.add_argument("--format", choices=["text", "json"], default="text")

    sysroot = command("sysroot", "unpack Debian packages and their dependencies, without root")
    sysroot.add_argument("abi", metavar="ABI")
    sysroot.add_argument("folder", type=Path, metavar="DIR")
    sysroot.add_argument("packages", nargs="+", metavar="PACKAGE")
    _add_suite_option(sysroot)
    sysroot.add_argument(
        "--no-dependencies", action="store_true", help="unpack only the named packages"
    )

    build = command("build", "build the monitor as one executable, for a machine without Python")
    build.add_argument("--abi", metavar="ABI", help="of that machine (default: of this one)")
    build.add_argument("--out", required=True, type=Path, metavar="DIR", help="gets DIR/isocall")
    _add_suite_option(build)

    module = command("module", "write the source of the kernel backend's module, for make or DKMS")
    module.add_argument("--out", required=True, type=Path, metavar="DIR")

    compile_policy = command("compile-policy", "write a policy table for that executable")
    _add_policy_option(compile_policy)
    compile_policy.add_argument("--out", required=True, type=Path, metavar="FILE")

    keygen = command("keygen", "make the key that a leader and its remote followers share")
    keygen.add_argument("file", type=Path, metavar="FILE")

    completion = command("completion", "print a script that completes isocall's arguments")
    wanted = completion.add_mutually_exclusive_group(required=True)
    wanted.add_argument("shell", nargs="?", choices=["bash", "zsh", "fish"])
    wanted.add_argument(
        "--list", choices=["abis", "policies", "syscalls"], help="print names for that script"
    )
    return parser, dict(commands.choices)


def _add_findings_format(parser: _Parser) -> None:
    parser.add_argument(
        "--format", choices=["text", "json", "github"], default="text", help="of the findings"
    )


def _add_policy_option(parser: _Parser) -> None:
    parser.add_argument(
        "--policy",
        action="append",
        default=[],
        metavar="P",
        help="a shipped policy or a file; later ones overlay earlier ones",
    )


def _add_backend_option(parser: _Parser, choices: list[str]) -> None:
    parser.add_argument(
        "--backend",
        choices=choices,
        default="ptrace",
        help="kernel needs root and the module (default: ptrace)",
    )


def _add_suite_option(parser: _Parser) -> None:
    parser.add_argument(
        "--suite",
        metavar="SUITE",
        help="a Debian release, such as trixie (default: this machine's, or stable if that "
        "lacks the ABI)",
    )


def _add_link_options(parser: _Parser, *, needs_key: bool) -> None:
    """Those of `run` and `serve` alike."""
    parser.add_argument(
        "--key", required=needs_key, metavar="FILE", help="from keygen; both ends need the same"
    )
    parser.add_argument(
        "--timeout",
        metavar="S",
        help="seconds that a remote monitor may be silent (default: 5; for serve, the leader's)",
    )
    parser.add_argument(
        "--static",
        action="append",
        metavar="DIR",
        help="followers read the unchanged files in this folder from a local snapshot",
    )
    parser.add_argument("--log-format", choices=log.FORMATS, help="of isocall's own messages")


def _add_monitor_options(parser: _Parser) -> None:
    _add_policy_option(parser)
    parser.add_argument(
        "--root",
        action="append",
        default=[],
        metavar="ABI=DIR",
        help="the folder with that ABI's loader and libraries",
    )
