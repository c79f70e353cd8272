"""Which calls of the specs the scenarios have reached, and why not the others."""

import errno
import textwrap
from collections import defaultdict

from isocall.model.operations import Hook, Run
from isocall.model.scalars import Kind

# Calls that no scenario makes.
_PRIVILEGED = """acct clock_settime delete_module finit_module init_module kexec_file_load quotactl
    reboot swapoff swapon syslog vhangup"""
_LEFT_OUT = {
    **dict.fromkeys(_PRIVILEGED.split(), "needs privilege"),
    "sync": "acts on the whole machine",
    "rt_sigreturn": "does not return",
}


def is_refused(operation):
    return all(rule.run == Run.REFUSE for rule in operation.rules)


def _takes_pointer(operation):
    return any(a.scalar is None or a.kind == Kind.ROOM for a in operation.arguments.values())


class Reach:
    def __init__(self, model, results_by_abi):
        self._operations = defaultdict(list)
        for operation in model.operations:
            self._operations[operation.call].append(operation)
        self._on_host = {b.operation for b in model.bindings if b.abi.name in results_by_abi}
        self._errors = defaultdict(set)
        self._forms = set()
        for abi, results in results_by_abi.items():
            for call, errors in results.errors.items():
                self._errors[call.operation] |= errors
                if 0 in errors:
                    self._forms.add((abi, call.syscall))
        self._omitted = set().union(*(results.omitted for results in results_by_abi.values()))
        self.calls = {
            name for name, own in self._operations.items() if any(map(self._is_reached, own))
        }

    def _is_reached(self, operation):
        """A call that has failed may not have touched its pointers, so it proves nothing."""
        errors = self._errors[operation.name]
        has_run = 0 in errors or (errors - {errno.ENOSYS} and not _takes_pointer(operation))
        return bool(has_run) and not is_refused(operation)

    def _reason(self, name):
        operations = self._operations[name]
        errors = set().union(*(self._errors[operation.name] for operation in operations))
        if all(map(is_refused, operations)):
            return "refused"
        if self._on_host.isdisjoint(operations):
            return "not on this machine's ABIs"
        if errors & {errno.EPERM, errno.EACCES}:
            return "needs privilege"
        if errors & {errno.ENOSYS, errno.EOPNOTSUPP}:
            return "this kernel lacks it"
        if errors:
            return f"checked only as it fails with {errno.errorcode[min(errors)]}"
        if any(operation.returns.kind == Kind.NEVER for operation in operations):
            return "does not return"
        if any(rule.hook != Hook.NONE for operation in operations for rule in operation.rules):
            return "needs a hook"
        return _LEFT_OUT.get(name, "no scenario has run")

    def report(self):
        commands = [op for own in self._operations.values() for op in own if op.command]
        rest = defaultdict(list)
        for name in sorted(self._operations.keys() - self.calls):
            rest[self._reason(name)].append(name)
        lines = [
            f"Checked against the running kernel: {len(self.calls)} of {len(self._operations)} "
            f"calls, with {sum(map(self._is_reached, commands))} of {len(commands)} commands, "
            f"through {len(self._forms)} pairs of ABI and syscall. The other calls:",
            *(f"{why} ({len(names)}): {' '.join(names)}" for why, names in sorted(rest.items())),
        ]
        if self._omitted:
            lines.append(f"Scenarios that need namespaces: {' '.join(sorted(self._omitted))}")
        return "\n".join(textwrap.fill(line, 100, subsequent_indent="    ") for line in lines)
