"""From an item to its Solution. Pure: other items come through `fetch`, and no file is touched."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from tannery.errors import TanneryError
from tannery.wolfskin.blending import Body, archetype_layers, solved_layer, solved_sliders
from tannery.wolfskin.config import Config
from tannery.wolfskin.explanation import Trace
from tannery.wolfskin.item import Item, Version
from tannery.wolfskin.pairing import Contest, pair
from tannery.wolfskin.priority import Fetch, flatten
from tannery.wolfskin.rules import Candidate, best, run_rules, with_defaults
from tannery.wolfskin.solution import LostSubpart, Override, Solution, SolvedMesh, TieError
from tannery.wolfskin.values import Value


def solve(config: Config, item: Item, fetch: Fetch, root: Path) -> Solution:
    """`root` is the folder that reports give paths from."""
    if blocker := config.blocker or item.blocker:
        # Cached errors are raised many times, and would otherwise pile up tracebacks.
        raise blocker.with_traceback(None)
    outfit = flatten(config, item, fetch)
    if outfit.errors:
        raise outfit.errors[0]
    candidates = run_rules(config, outfit.values)

    chosen: dict[str, tuple[Item, Version]] = {}
    ties = {}
    for slot, in_slot in candidates.items():
        equipped, winners = outfit.values[slot], best(in_slot)
        assert isinstance(equipped, Item)
        if len(winners) > 1:
            ties[slot] = _tie(config, item, equipped, winners)
        elif winners:
            if defect := winners[0].version.defect:
                raise defect.with_traceback(None)
            chosen[slot] = equipped, winners[0].version

    parameters = {name: value for _, version in chosen.values() for name, value in version.values.items()}
    skin_tags = {
        tag for slot, (_, version) in chosen.items() if config.slots[slot].skin for tag in version.tags
    }
    body = Body(config, with_defaults(config, outfit.values), skin_tags)
    sliders = solved_sliders(body)
    meshes = {
        slot: SolvedMesh(
            slot,
            version.mesh,
            tuple(_overrides(owner, version, parameters)),
            config.slots[slot].skin,
            layers=(
                *archetype_layers(body, sliders, slot),
                *filter(None, (solved_layer(layer, parameters) for layer in version.layers)),
            ),
            fit=version.wearing.fit,
            hiding=version.wearing.hiding,
            skin_mask=version.wearing.skin_mask,
        )
        for slot, (owner, version) in chosen.items()
        if version.mesh
    }
    contests = _pair(config, chosen, meshes) if config.regions else {}
    problems = [*config.problems, *(problem for used in outfit.items.values() for problem in used.problems)]
    warnings = [problem.error for problem in problems]
    trace = Trace(root, config, item, outfit, candidates, contests)
    solution = Solution(meshes, parameters, warnings, ties, trace, sliders)
    if ties:
        error = TieError(*next(iter(ties.values())).args)
        error.solution = solution
        raise error
    return solution


def _pair(
    config: Config, chosen: Mapping[str, tuple[Item, Version]], meshes: dict[str, SolvedMesh]
) -> dict[str, Contest]:
    """Also notes in `meshes` what each has lost."""
    subparts = {slot: version.subparts for slot, (_, version) in chosen.items() if version.subparts}
    contests = pair(config.regions, subparts)
    for slot, own in subparts.items():
        lost = (part for part in own if slot not in contests[part.region].winners)
        meshes[slot] = replace(
            meshes[slot],
            hidden=tuple(LostSubpart(part.region, part.faces) for part in lost),
            marking_colors=tuple(sorted({part.faces.color_set for part in own} - {""})),
        )
    return contests


def _overrides(owner: Item, version: Version, parameters: Mapping[str, Value]) -> Iterator[Override]:
    for declared in version.overrides:
        value = parameters.get(declared.source) if declared.source else declared.value
        if value is not None:
            yield Override(declared.material, declared.parameter, value, owner.path, declared.line)


def _tie(config: Config, dna: Item, equipped: Item, tied: list[Candidate]) -> TanneryError:
    lines = [str(candidate.version.line) for candidate in tied]
    cause = (
        f"the versions on lines {', '.join(lines[:-1])} and {lines[-1]} tie for the slot '{equipped.slot}' "
        f"with a score of {tied[0].score}, solving {dna.path.name}"
    )
    tags = [candidate.version.tags for candidate in tied]
    # An enum's value is a poor tiebreaker, so any other tag is offered first.
    enum_values = {value for slot in config.required_enums for value in slot.values}
    telling = [tag for own in tags for tag in own if sum(tag in other for other in tags) == 1]
    if telling:
        tag = min(telling, key=lambda tag: tag in enum_values)
        bonus = f'<Bonus slot="{equipped.slot}" tag="{tag}" points="1"/>'
        fix = f"Keep only one of them, or add a rule to {config.path.name} such as {bonus}."
    else:
        fix = (
            f"Keep only one of them, or give one a tag that a rule in {config.path.name} favours or rejects."
        )
    return TanneryError(cause, equipped.path, tied[0].version.line, fix)
