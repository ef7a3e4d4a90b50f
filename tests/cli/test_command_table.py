import re
from pathlib import Path

import click

from tannery.cli import commands

REFERENCE = (Path(__file__).parents[2] / "docs" / "reference.md").read_text(encoding="utf-8")


def test_every_command_is_in_the_reference():
    listed = set(re.findall(r"`([a-z-]+)[ `]", REFERENCE.partition("## Commands")[2]))
    assert commands.commands.keys() <= listed


def test_a_subcommand_is_only_under_its_group():
    top = set(commands.commands.values())
    assert not top & {
        each for group in top if isinstance(group, click.Group) for each in group.commands.values()
    }
