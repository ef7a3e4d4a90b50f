"""The prover against solving every DNA, on seeded small configs."""

import itertools
import random
from collections import Counter

import pytest

from tannery.errors import TanneryError
from tannery.wolfskin import TieError, solver
from tannery.wolfskin.dna import Space, dna_item, genes_of, space_of
from tannery.wolfskin.priority import flatten
from tannery.wolfskin.proving.prover import findings
from tannery.wolfskin.rules import best, run_rules
from wolfskin_files import CONFIG, Studio, values, version

SEEDS = range(400)
MOST_COMBINATIONS = 300
TAGS = ["S", "M", "L", "x", "y", "z"]


class SmallConfig:
    """A random tree of slots, with rules and items, written to a studio."""

    def __init__(self, studio, seed):
        self.studio, self.random = studio, random.Random(seed)
        self.kinds, self.below, self.items = {}, {}, {}
        kinds = ["ItemSlot", "ItemSlot", "EnumSlot"]
        kinds += self.random.sample(
            ["ItemSlot", "MaterialSlot", "BoolSlot", "EnumSlot", *["FolderSlot"] * 2], 3
        )
        self.random.shuffle(kinds)
        slots = self.folder("All", [f"{kind}{number}" for number, kind in enumerate(kinds)])
        rules = [self.rule() for _ in range(self.random.randint(1, 9))]
        studio.config(*filter(None, rules), slots=slots)
        for slot in reversed(self.kinds):
            for number in range(self.random.choice([0, 1, 1, 2, 2, 3]) * (slot != "All")):
                self.item(slot, f"{slot}_{number}")

    def folder(self, name, waiting):
        self.kinds[name], inside = "FolderSlot", []
        first = len(self.kinds)
        while waiting and (name == "All" or not inside or self.random.random() < 0.7):
            slot = waiting.pop()
            if (kind := slot[:-1]) == "FolderSlot":
                inside.append(self.folder(slot, waiting))
                continue
            self.kinds[slot] = kind
            extra = f' values="{self.random.choice(["S L", "M S L", "L M"])}"' * (kind == "EnumSlot")
            parameter = '<Parameter name="N" type="number"/>' * (kind == "MaterialSlot")
            inside.append(f'<{kind} slot="{slot}"{extra}>{parameter}</{kind}>')
        self.below[name] = list(self.kinds)[first:]
        return f'<FolderSlot slot="{name}">{"".join(inside)}</FolderSlot>'

    def slot(self, *kinds):
        return self.random.choice([slot for slot, kind in self.kinds.items() if kind in kinds] or [None])

    def rule(self):
        versioned, choice = ("ItemSlot", "MaterialSlot"), self.random.choice
        target = f'rejectSlot="{self.slot(*versioned)}" rejectTag="{choice(TAGS)}"'
        tagged = f'slot="{self.slot(*versioned)}" tag="{choice(TAGS)}"'
        anywhere = f'slot="{self.slot(*versioned, "FolderSlot")}"'
        rule = choice(
            [
                f'<RequireTagFromEnum slot="{self.slot("EnumSlot")}"/>',
                *(f'<Bonus {tagged} points="{points}"/>' for points in (-1, 1, 2)),
                *[f"<IfTagReject {tagged} {target}/>"] * 3,
                f'<IfTrueReject slot="{self.slot("BoolSlot")}" {target}/>',
                f"<IfEmptyReject {anywhere} {target}/>",
                f"<IfNotEmptyReject {anywhere} {target}/>",
            ]
        )
        return None if "None" in rule else rule

    def item(self, slot, name):
        if (kind := self.kinds[slot]) == "FolderSlot":
            options = {inner: self.options(inner) for inner in [*self.below[slot], slot]}
            chosen = [inner for inner in options if options[inner] and self.random.random() < 0.5]
            path = self.studio.folder(name, slot, **{key: self.random.choice(options[key]) for key in chosen})
        elif kind in ("ItemSlot", "MaterialSlot"):
            versions = [self.version(kind) for _ in range(self.random.choice([0, 1, 2, 2, 3, 4]))]
            path = self.studio.item(name, slot, *versions)
        else:
            return
        self.items.setdefault(slot, []).append(path)

    def options(self, slot):
        fixed = {"EnumSlot": ["L"], "BoolSlot": ["true", "false"]}
        return fixed.get(self.kinds[slot], self.items.get(slot, []))

    def version(self, kind):
        tags = " ".join(self.random.sample(TAGS, self.random.randint(1, 4)))
        if kind == "ItemSlot":
            return version("Mesh", tags)
        return values(tags, **self.random.choice([{}, {"N": 1}, {"N": 1}, {"N": "no number"}]))

    def space(self, as_generator):
        """A generator leaves options out, the empty one too. So does any space that is too large."""
        space = space_of(self.studio.library.catalog(CONFIG))
        options = {slot: list(found) for slot, found in space.options.items()}
        drops = 3 * as_generator
        while drops > 0 or Space(space.config, options).combinations > MOST_COMBINATIONS:
            if len(found := options[self.random.choice(list(options))]) > 1:
                found.remove(self.random.choice(found))
            drops -= 1
        return Space(space.config, {slot: tuple(found) for slot, found in options.items()})


def by_brute_force(space, fetch, root):
    """Each finding as (kind, file, line), with the fewest slots that a DNA has to set to show it."""
    config, smallest = space.config, {}
    shown, fired, provided, worn = set(), set(), set(), set()
    for picks in itertools.product(*space.options.values()):
        genes = genes_of(dict(zip(space.options, picks, strict=True)))
        outfit = flatten(config, dna_item(config, genes, root / "Dna.item.wsk"), fetch).values
        for slot, candidates in run_rules(config, outfit).items():
            item, winners = outfit[slot], [candidate.version for candidate in best(candidates)]
            shown |= {(item.path, winner.line) for winner in winners}
            provided |= {name for winner in winners for name in winner.values}
            fired |= {rule.line for c in candidates for rule in (*c.bonuses, c.rejected_by) if rule}
            if len(winners) != 1 or winners[0].defect:
                key = {
                    0: ("shows_nothing", item.path, None),
                    1: ("broken", item.path, winners and winners[0].line),
                }
                key = key.get(len(winners), ("tie", item.path, None))
                smallest[key] = min(smallest.get(key, len(genes)), len(genes))
    for option in itertools.chain(*space.options.values()):
        if hasattr(option, "path"):
            worn |= {
                value for value in flatten(config, option, fetch).values.values() if hasattr(value, "path")
            }
    never = [(item.path, v.line) for item in worn for v in item.versions if (item.path, v.line) not in shown]
    others = [("never_shows", *place) for place in never]
    others += [("never_fires", config.path, rule.line) for rule in config.rules if rule.line not in fired]
    others += [("unprovided", config.path, None) for name in config.parameters if name not in provided]
    return smallest | dict.fromkeys(others)


def key_of(finding):
    line = None if finding.kind in ("tie", "unprovided") else finding.error.place
    return finding.kind, finding.error.file, line


def really_fails(finding, space, fetch, root):
    with pytest.raises(TanneryError) as raised:
        solver.solve(space.config, dna_item(space.config, finding.dna, root / "Dna.item.wsk"), fetch, root)
    # A bad value in another slot stops the solver before it has seen every tie.
    return (
        not isinstance(raised.value, TieError)
        or raised.value.solution.ties[finding.slot].file == finding.error.file
    )


def test_the_prover_finds_just_what_solving_every_dna_finds(tmp_path):
    seen = Counter()
    for seed in SEEDS:
        studio = Studio(tmp_path / str(seed))
        space, fetch = SmallConfig(studio, seed).space(seed % 3 == 0), studio.library.snapshot().item
        found = findings(space, fetch)
        sizes = {key_of(finding): None if finding.dna is None else len(finding.dna) for finding in found}
        assert sizes == by_brute_force(space, fetch, studio.root), f"seed {seed}"
        assert len(sizes) == len(found)
        for finding in found:
            assert finding.kind != "tie" or really_fails(finding, space, fetch, studio.root), f"seed {seed}"
            seen[finding.kind] += 1
            seen["by a folder"] += any(slot.startswith("Folder") for slot in finding.dna or ())
            seen["in three slots"] += len(finding.dna or ()) >= 3
        seen["sound"] += all(finding.severity != "error" for finding in found)
    assert len(seen) == 9
    assert min(seen.values()) >= 20, seen
