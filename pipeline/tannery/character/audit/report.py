"""An audit as one HTML file, with its pictures inside."""

from __future__ import annotations

import base64
from collections.abc import Iterator, Sequence
from pathlib import Path

from tannery.character.audit import pictures
from tannery.character.audit.findings import Audit, Edit, Finding, Remedy, Wearer
from tannery.project import history
from tannery.project.markup import Element, document, tag
from tannery.project.plurals import counted
from tannery.project.project import Project
from tannery.wolfskin.dna_list import name_of

_NAMES_SHOWN = 12
_REMEDIES = {
    "hiding": "Turn hiding on",
    "pairing": "Pair them",
    "reject": "Reject one",
    "mask": "Paint a skin mask",
}


def report_path(source: Path) -> Path:
    return source.with_name(f"{name_of(source)}.audit.html")


def write_report(project: Project, audit: Audit, path: Path, overwrite: bool = False) -> None:
    history.save_generated(project, {path: report_html(audit).encode()}, overwrite)


def report_html(audit: Audit) -> str:
    title = f"Audit of {name_of(audit.source)}"
    head = tag(
        "head",
        tag("meta", charset="utf-8"),
        tag("meta", name="viewport", content="width=device-width, initial-scale=1"),
        tag("title", title),
        tag("style", Path(__file__).with_suffix(".css").read_text("utf-8")),
    )
    return document(tag("html", head, tag("body", tag("main", tag("h1", title), *_body(audit))), lang="en"))


def _body(audit: Audit) -> Iterator[Element]:
    clips = list(dict.fromkeys(pose.clip for pose in audit.poses if pose.clip))
    moving = f" and in {counted(len(audit.poses) - 1, 'frame')} of {', '.join(clips)}" if clips else ""
    yield tag(
        "p.quiet",
        f"{audit.relative(audit.source)}, at rest{moving}. "
        f"An area is the most that one view shows, and over {audit.threshold:g} cm² is a finding.",
    )
    yield tag(
        "div.row",
        tag(
            "span.badge.bad" if audit.findings else "span.badge.good", counted(len(audit.findings), "finding")
        ),
        tag("span.badge", f"{len(audit.clean):,} of {counted(len(audit.audited), 'DNA')} clean"),
        tag("span.badge.bad", f"{len(audit.failures):,} not audited") if audit.failures else None,
    )
    if audit.failures:
        yield tag("h2", "Not audited")
        for dna, error in audit.failures.items():
            yield tag("p.message", tag("b", name_of(dna)), " ", str(error))
    if audit.findings:
        yield tag("h2", "Findings")
        yield _table(audit, audit.findings, linked=True)
        yield from (_card(audit, finding, rank) for rank, finding in enumerate(audit.findings, 1))
    if audit.minor:
        summary = tag("summary", f"{counted(len(audit.minor), 'pair')} under the threshold")
        yield tag("details.card", summary, _table(audit, audit.minor, linked=False))
    if audit.clean:
        summary = tag("summary", counted(len(audit.clean), "clean DNA"))
        yield tag("details.card", summary, tag("p", ", ".join(map(name_of, audit.clean))))


def _table(audit: Audit, findings: Sequence[Finding], linked: bool) -> Element:
    numbers = ("Visible", "At rest", "DNAs affected" if linked else "DNAs")
    rows = [tag("tr", tag("th", "Pair"), tag("th", "Worst"), *(tag("th.number", name) for name in numbers))]
    for rank, finding in enumerate(findings, 1):
        worst, wearers = finding.worst, len(finding.wearers)
        rows.append(
            tag(
                "tr",
                tag("td", tag("a", f"{rank}. {finding}", href=f"#pair{rank}") if linked else str(finding)),
                tag("td.quiet", f"{finding.wearers[0].name}, {worst.pose}"),
                tag("td.number", _area(worst.area)),
                tag("td.number", _area(worst.at_rest)),
                tag("td.number", f"{len(audit.affected(finding))} of {wearers}" if linked else str(wearers)),
            )
        )
    return tag("div.card.wide" if linked else "div.wide", tag("table", *rows))


def _card(audit: Audit, finding: Finding, rank: int) -> Element:
    worst, affected = finding.worst, audit.affected(finding)
    caption = f"{finding.wearers[0].name}, {worst.pose}, from {worst.view.name}"
    images = (
        tag("img", src=f"data:image/png;base64,{base64.b64encode(png).decode()}", alt=f"{kind}: {finding}")
        for png, kind in zip(finding.pictures, ("Whole character", "Close-up"), strict=False)
    )
    key = tag(
        "div.row",
        _swatch(pictures.MARK, "the cut"),
        _swatch(pictures.INNER, f"{finding.inner.name} ({finding.inner.slot})"),
        _swatch(pictures.OUTER, f"{finding.outer.name} ({finding.outer.slot})"),
    )
    return tag(
        "section.card",
        tag("div.row", tag("h3", f"{rank}. {finding}"), tag("span.badge.bad", _area(worst.area))),
        tag(
            "div.columns",
            tag(
                "div",
                tag("figure", tag("div.pictures", *images), tag("figcaption", caption, key)),
                *_wearers(audit, "Seen on", affected),
                *_wearers(audit, "Under the threshold on", finding.wearers[len(affected) :]),
            ),
            tag("div", *_remedies(audit, finding.remedies)),
        ),
        id=f"pair{rank}",
    )


def _swatch(color: tuple[int, int, int], text: str) -> Element:
    return tag("span", tag("i", style=f"background: rgb{color}"), text)


def _remedies(audit: Audit, remedies: Sequence[Remedy]) -> Iterator[Element]:
    for index, remedy in enumerate(remedies):
        steps = (tag("li", _step(audit, edit), tag("code", edit.markup)) for edit in remedy.edits)
        body, title = (tag("p", remedy.effect), tag("ul", *steps)), _REMEDIES[remedy.kind]
        if index and remedy.kind == remedies[index - 1].kind == "reject":
            yield tag("details", tag("summary", "Or reject the other"), *body)
        else:
            yield tag("div", tag("h4", f"Or {title.lower()}" if index else title), *body)


def _step(audit: Audit, edit: Edit) -> str:
    file = audit.relative(edit.file)
    if edit.line is None:
        return f"In {file}, at the end of <{edit.into}> (make it if there is none), add"
    action = {"add": "add", "tag": "add the tag", "remove": "or from its item, remove"}[edit.action]
    return (
        f"In {file}, {'from' if edit.action == 'remove' else 'to'} the version on line {edit.line}, {action}"
    )


def _wearers(audit: Audit, title: str, wearers: Sequence[Wearer]) -> Iterator[Element]:
    chips = [
        tag("span.chip", own.name, tag("small", _area(own.measure.area)), title=audit.relative(own.dna))
        for own in wearers
    ]
    if chips:
        yield tag("h4", f"{title} {counted(len(chips), 'DNA')}")
        yield tag("div.row", *chips[:_NAMES_SHOWN])
    if rest := chips[_NAMES_SHOWN:]:
        yield tag("details", tag("summary", f"{len(rest):,} more"), tag("div.row", *rest))


def _area(area: float) -> str:
    return f"{area:,.1f} cm²"
