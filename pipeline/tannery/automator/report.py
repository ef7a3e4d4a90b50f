"""A run as one HTML page that needs no other file."""

from __future__ import annotations

import os
from collections.abc import Sequence
from datetime import datetime
from importlib import resources
from pathlib import Path
from typing import get_args

from tannery.automator.figures import Figures
from tannery.automator.finding import Found
from tannery.automator.foot_plot import plots
from tannery.automator.job import job_name
from tannery.automator.results import ClipReport, JobReport, Run, Status
from tannery.project.markup import Element, document, tag
from tannery.project.paths import relative

_DASH = "\u2013"
_POLICY = "default-src 'none'; style-src 'unsafe-inline'"


def render_report(run: Run, folder: Path) -> str:
    """Paths are given from `folder`, where the page will be."""
    style = resources.files("tannery.automator").joinpath("report.css").read_text("utf-8")
    page = _Page(run, folder)
    head = tag(
        "head",
        tag("meta", charset="utf-8"),
        tag("meta", name="viewport", content="width=device-width, initial-scale=1"),
        tag("meta", content=_POLICY, **{"http-equiv": "Content-Security-Policy"}),
        tag("title", "Automator report"),
        tag("style", style),
    )
    body = tag("main", *page.opening(), page.overview(), *map(page.job, run.jobs))
    return document(tag("html", head, tag("body", body), lang="en"))


class _Page:
    def __init__(self, run: Run, folder: Path) -> None:
        self.run, self.folder = run, folder
        self.anchors = {id(clip): f"clip-{number}" for number, clip in enumerate(run.clips, 1)}

    def opening(self) -> list[Element]:
        counts, run = self.run.counts, self.run
        when = f"{datetime.now():%d %B %Y, %H:%M}".lstrip("0")
        totals = [_badge(status, f"{counts[status]} ") for status in get_args(Status) if counts[status]]
        size = f"{_counted(len(run.clips), 'clip')} from {_counted(len(run.jobs), 'job')}"
        return [
            tag("h1", "Automator report"),
            tag("p.quiet", f"{size} \u00b7 {when}"),
            tag("div.row.totals", *totals),
        ]

    def overview(self) -> Element:
        rows: list[list[Element | str]] = []
        for job in self.run.jobs:
            for clip in job.clips:
                figures = clip.figures
                views = (figures.before, figures.after) if figures else (None, None)
                rows.append(
                    [
                        tag("a", clip.name, href=f"#{self.anchors[id(clip)]}"),
                        job_name(job.path),
                        _badge(clip.status),
                        f"{figures.seconds:.2f} s" if figures else _DASH,
                        *(f"{view.mean_slide:.2f} cm" if view else _DASH for view in views),
                        str(len(clip.warnings) or _DASH),
                    ]
                )
        titles = ["Clip", "Job", "Result", "Length", "Slide before", "Slide after", "Warnings"]
        key = tag(
            "p.quiet",
            "Slide is how far a planted foot moves in one contact, on average. The plots show the ",
            tag("b.left", "left"),
            " and ",
            tag("b.right", "right"),
            " foot from above: thick where it is planted, and ringed where it starts.",
        )
        return tag("div", tag("div.card.wide", _table(titles, rows, words=3)), key)

    def job(self, job: JobReport) -> Element:
        facts = [tag("dt", "Job"), tag("dd", relative(job.path, self.folder))]
        for title, found in (("Take", job.take), ("Rig", job.rig)):
            facts += [tag("dt", title), self._found(found)] if found else []
        figures = next((clip.figures for clip in job.clips if clip.figures), None)
        proportions = _proportions(figures) if figures and figures.scale else None
        return tag(
            "section",
            tag("h2", job_name(job.path)),
            tag("dl", *facts),
            proportions,
            *map(self._clip, job.clips),
        )

    def _found(self, found: Found) -> Element:
        older = ", ".join(relative(path, self.folder) for path in found.older)
        chosen = tag("span.quiet", f" \u00b7 the newest, chosen over {older}") if older else None
        return tag("dd", relative(found.path, self.folder), chosen)

    def _clip(self, clip: ClipReport) -> Element:
        figures, facts = clip.figures, []
        length = _length(figures) if figures else ""
        if clip.steps:
            facts += [tag("dt", "Steps"), tag("dd", tag("ol", *(tag("li", step) for step in clip.steps)))]
        if clip.outputs:
            files = [
                tag("div", relative(path, self.folder), None if status == clip.status else f" ({status})")
                for path, status in clip.outputs.items()
            ]
            facts += [tag("dt", "Files"), tag("dd", *files)]
        facts += [tag("dt", "Note"), tag("dd", clip.note)] if clip.note else []
        said = [("error", str(clip.error))] if clip.error else []
        said += [("warning", text) for text in clip.warnings] + [("remark", text) for text in clip.remarks]
        here = f"{self.folder}{os.sep}" if self.folder.name else "\0"
        return tag(
            "article.card",
            tag("div.row", tag("h3", clip.name), _badge(clip.status), tag("span.quiet", length)),
            tag("dl", *facts),
            _before_and_after(figures) if figures else None,
            *(
                tag(f"p.message.{kind}", tag("b", kind.title()), " ", text.replace(here, ""))
                for kind, text in said
            ),
            id=self.anchors[id(clip)],
        )


def _length(figures: Figures) -> str:
    cut = f"take frames {figures.first}{_DASH}{figures.last}"
    return f"{cut} \u00b7 {_counted(figures.frames, 'frame')} at {figures.fps:g} fps"


def _before_and_after(figures: Figures) -> Element | None:
    if not (figures.before and figures.after):
        return None
    views = (figures.before, figures.after)
    rows = [
        ["Mean slide", *(f"{view.mean_slide:.2f} cm" for view in views)],
        ["Worst slide", *(f"{view.worst_slide:.2f} cm" for view in views)],
        ["Travel", *(f"{view.travel:.2f} m" for view in views)],
        ["Turn to the left", *(f"{round(view.turn, 1) + 0:.1f}\u00b0" for view in views)],
    ]
    drawn = zip(plots(*views), ("Before corrections", "After"), strict=True)
    pictures = [tag("figure", plot, tag("figcaption", caption)) for plot, caption in drawn]
    return tag("div.columns", *pictures, _table(["", "Before", "After"], rows))


def _proportions(figures: Figures) -> Element:
    rows = [
        [
            entry.part.capitalize(),
            f"{entry.source:.3f} m",
            f"{entry.target:.3f} m",
            f"{entry.difference:+.0%}",
        ]
        for entry in figures.proportions
    ]
    return tag(
        "details",
        tag("summary", f"Proportions: the rig's legs are {figures.scale:.0%} of the actor's"),
        _table(["Part", "Actor", "Rig", "Beyond that scale"], rows),
        tag("p.quiet", f"At rest: {', '.join(figures.at_rest)}") if figures.at_rest else None,
    )


def _table(titles: Sequence[str], rows: Sequence[Sequence[Element | str]], words: int = 1) -> Element:
    """The columns after the first `words` hold numbers."""

    def row(cell: str, values: Sequence[Element | str]) -> Element:
        return tag("tr", *(tag(cell + ".number" * (at >= words), value) for at, value in enumerate(values)))

    return tag(
        "table", tag("thead", row("th", titles)), tag("tbody", *(row("td", values) for values in rows))
    )


def _badge(status: Status, count: str = "") -> Element:
    return tag(f"span.badge.{status}", f"{count}{status}")


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"
