"""Messages, and finding out why Tannery does not work."""

from __future__ import annotations

from pathlib import Path

from tannery.console import support
from tannery.console.session import current_project
from tannery.ui import dialogs, progress, projects, toasts, wording
from tannery.ui.report_window import Row, show_report
from tannery.ui.tasks import Task


def notifications() -> None:
    toasts.show_history()


def doctor() -> None:
    # The last project is not opened, since it may be the very thing that is broken.
    project = current_project()
    folder = project.root if project else next(iter(projects.recent()), Path.home())

    def work(_task: Task) -> list[Row]:
        from tannery_install.hosts.doctor import examine

        findings = examine(folder)
        return [
            Row([each.topic, f"{each.text} {each.fix or ''}".strip()], each.severity) for each in findings
        ]

    def show(rows: list[Row]) -> None:
        summary = f"This computer has {wording.tally(row.mark for row in rows)}."
        show_report("Check Set-up", summary, ["Topic", "Finding"], rows)

    progress.run("Checking the set-up", work, show, writes=False)


def selftest() -> None:
    text = (
        "Tannery imports and exports samples, apart from your scene, and writes a report to attach to a bug."
        "\n\nThis program is busy until that is done, which can take a minute."
    )
    if not dialogs.ask(None, "Self-test", text, ["Run"]):
        return
    with progress.busy():
        report = support.selftest()
    rows = [
        Row(
            [case, report.failures.get(case, "Passed")],
            "error" if case in report.failures else "ok",
            report.path,
        )
        for case in report.seconds
    ]
    show_report("Self-test", str(report), ["Case", "Result"], rows)
