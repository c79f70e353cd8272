"""One line for a multiplexer, although the monitor has rules only for its commands."""

from collections import Counter

from isocall.audit.report import Entry, Treatment
from isocall.model.operations import Tier
from isocall.model.wording import source
from isocall.source.node import Node


def summary(call: Node, commands: list[Entry]) -> Treatment:
    """The call's own line, moved as far as the policy has moved all that it stands for."""
    running = [command for command in commands if command.run != "refuse"] or commands
    runs = Counter(command.run for command in running)
    run = call["run"].text if call["run"].text in runs else runs.most_common(1)[0][0]
    alike = [command for command in running if command.run == run]
    effects = [effect.text for effect in call.elements("effects")]
    example = _tier_giver(Tier[call["tier"].text.upper()], effects, alike)

    sources = {key: source(call.key(key)) for key in ("tier", "run", "effects")}
    if example:
        sources["tier"] = example.sources["tier"]
    if run != call["run"].text:
        sources["run"] = alike[0].sources["run"]
    is_as_written = not example and run == call["run"].text
    return Treatment(
        when="",
        tier=example.tier if example else call["tier"].text,
        run=run,
        effects=effects,
        in_process=any(command.in_process for command in running),
        hook=_shared([command.hook for command in running]),
        errno=_shared([command.errno for command in running]),
        why=call.text_of("why") if is_as_written else _shared([c.why for c in alike]) or "",
        replicated=["result"] if run == "leader" else [],
        uncompared=[],
        weakenings=example.weakenings if example else [],
        sources=sources,
    )


def _tier_giver(own: Tier, effects: list[str], commands: list[Entry]) -> Entry | None:
    """The command whose tier replaces the call's own, if one does."""
    weakest = min(commands, key=_rank)
    if _rank(weakest) > own:
        return weakest
    # A command with effects of its own, such as executing code, must not vouch for the others.
    typical = [command for command in commands if command.effects == effects]
    strongest = max(typical or commands, key=_rank)
    return strongest if _rank(strongest) < own and strongest.weakenings else None


def _rank(entry: Entry) -> Tier:
    return Tier[entry.tier.upper()]


def _shared(values: list[str | None]) -> str | None:
    return values[0] if len(set(values)) == 1 else None
