"""Programs that were written against a release keep working, and the manual says what they may use."""

import json
import re
from pathlib import Path

import pytest

from promises import surface
from promises.signatures import UNSTATED, breaks, line, name_of, parameters_of

DOCS = surface.CHECKOUT / "docs"
REFERENCE = (DOCS / "reference.md").read_text("utf-8")
REPORTS = (
    "check Absent.item.wsk --json",
    "info art/Shirt.gamex.glb --json",
    "shaders Worn --json",
    "solve items/Zoe.item.wsk",
    "prove Human.config.wsk",
    "impact Human.config.wsk --draft Human.config.wsk --json",
    "generate Crowd.generator.wsk --json",
    "list show Crowd.list.wsk --json",
    "list spawn Crowd.list.wsk --seed 1 --json",
    "switch items/Zoe.item.wsk Gender=Male -o Zed.item.wsk --json",
    "make-items art/Hat.gamex.glb --dry-run --json",
    "move art/Fat.dmap Fat.dmap --dry-run --json",
    "where-used art/Fat.dmap --json",
    "restore Crowd.list.wsk --json",
    "pose list --bank bank --json",
    "steps --json",
)


def recorded(name):
    lines = Path(__file__).with_name(name).read_text("utf-8").splitlines()
    return {name_of(each): each for each in lines if each and not each.startswith("#")}


def assert_kept_and_recorded(promised, present):
    broken = {
        name: reasons
        for name, text in promised.items()
        if (reasons := breaks(text, present[name]) if name in present else ["it is gone"])
    }
    assert not broken, f"This breaks programs that were written for a release: {broken}"
    new = [text for name, text in present.items() if promised.get(name) != text]
    assert not new, "Make these internal, or else record them for good:\n" + "\n".join(new)


@pytest.fixture(scope="module")
def promised():
    return recorded("surface.txt")


def test_the_surface_is_as_recorded(promised):
    assert_kept_and_recorded(promised, {name_of(each): each for each in surface.present()})


def keys_in(value, place=""):
    if isinstance(value, list):
        return {key for each in value for key in keys_in(each, place)}
    inner = value.items() if isinstance(value, dict) else ()
    # All slots of a DNA are described alike.
    named = [("SLOT" if place in ("slots.", "dna.") else key, each) for key, each in inner]
    return {found for key, each in named for found in (place + key, *keys_in(each, f"{place}{key}."))}


def report_lines(cli):
    for command in REPORTS:
        keys = keys_in(json.loads(cli(*command.split(), code=int("Absent" in command)).stdout))
        yield line(command, named=[key + UNSTATED for key in sorted(keys)])


def test_reports_keep_their_keys(own_copy, cli, monkeypatch):
    monkeypatch.chdir(own_copy.root)
    assert_kept_and_recorded(recorded("reports.txt"), {name_of(each): each for each in report_lines(cli)})


@pytest.mark.parametrize(
    ("present", "reason"),
    [
        ("f(a, b=(1, 2), c=0, *, --how:x|y|z='x', --to?, new?)", None),
        ("f(a=1, b=(1, 2), *, --to='here', --how:x|y='x')", None),
        ("f(a, *, --how:x|y='x', --to?)", "b is gone"),
        ("f(a, c=0, b=(1, 2), *, --how:x|y='x', --to?)", "b has moved"),
        ("f(a, *, b=(1, 2), --how:x|y='x', --to?)", "b has moved"),
        ("f(a, b, *, --how:x|y='x', --to?)", "b is required"),
        ("f(a, b=(1, 3), *, --how:x|y='x', --to?)", "b has another default"),
        ("f(a, b=(1, 2), *, --how:x|y='x', --to)", "--to is required"),
        ("f(a, b=(1, 2), *, --how:x|y='x', --to?, c)", "c is new and required"),
        ("f(a, b=(1, 2), *, --how:x='x', --to?)", "--how no longer takes y"),
        ("f(a, b=(1, 2), *, --how:x|y='x', --to:flag?)", "--to no longer takes any one value"),
        ("f", "one is called, and the other is not"),
    ],
)
def test_what_counts_as_a_break(present, reason):
    assert breaks("f(a, b=(1, 2), *, --how:x|y='x', --to?)", present) == ([reason] if reason else [])


def test_the_reference_and_the_pages_that_it_links_name_all_of_it(promised):
    pages = {DOCS / page for page in re.findall(r"\]\(([\w/]+\.md)", REFERENCE)}
    text = "\n".join([REFERENCE, *(page.read_text("utf-8") for page in pages)])
    words = set(re.findall(r"\w+", text)) | set(re.findall(r"(?<![\w-])--?\w[\w-]*", text))
    for name, signature in promised.items():
        # For the menu's ids, the reference points to the record.
        wanted = [] if name.startswith("menu ") else re.findall(r"\w+", name)
        if not name.startswith(("tannery.", "tannery ")) or name.startswith("tannery.toml"):
            wanted += parameters_of(signature)
        wanted += [each for each in parameters_of(signature) if each.startswith("-")]
        assert set(wanted) <= words, name


def test_the_references_calls_and_flags_are_the_recorded_ones(promised):
    def places(text):
        return [(name, each.place, each.default is None) for name, each in parameters_of(text).items()]

    python, commands = re.split(r"^## (?:Python|Commands|tannery.toml)$", REFERENCE, flags=re.MULTILINE)[1:3]
    calls = re.findall(r"`([\w.]+)(\((?:[^`()]|\([^`()]*\))*\))`", python)
    assert len(calls) > 50
    for name, parameters in calls:
        found = [places(text) for key, text in promised.items() if re.search(rf"(^|[. ]){name}$", key)]
        assert places(parameters) in found, name
    for usage in re.findall(
        r"`([a-z][^`]*)`", "".join(re.findall(r"^\| (`(?!tannery`).*?) \| ", commands, re.MULTILINE))
    ):
        command = re.match(r"[a-z][a-z-]*( [a-z]+)?", usage)[0]
        flags = re.findall(r"(?<![\w-])--?[a-z][\w-]*", usage)
        assert set(flags) <= parameters_of(promised[f"tannery {command}"]).keys(), usage
