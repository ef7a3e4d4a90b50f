"""The assets of the host's scene. What it returns as a function touches no host, and is for a task."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from tannery.assets import lod_editing, overview, review
from tannery.assets.scene import SceneAsset
from tannery.console.session import current_scene
from tannery.errors import TanneryError
from tannery.lods.wishes import Wishes
from tannery.project.notifications import notify
from tannery.ui import application, wording
from tannery.ui.node_editor.rows import Details, MeshLevels, Problem, Row, finding_text, meshes_of
from tannery.ui.tasks import Task


class SceneSource:
    def rows(self) -> tuple[list[Row], list[Row]]:
        """All, and the selected ones. It comes before any other call."""
        self._scene = scene = current_scene()
        selection = set(scene.host.selection())
        assets = overview.all_assets(scene, selection)
        rows = [self._row(asset) for asset in assets]
        return rows, [row for row in rows if selection.intersection(_asset(row).nodes)]

    def _row(self, asset: SceneAsset) -> Row:
        path = asset.path
        if not path:
            return Row(asset.name, None, "", asset)
        records = (self._scene.records.get(node) for node in asset.nodes)
        digest = next((record.digest for record in records if record and record.path == path), None)
        return Row(asset.name, path, wording.short(path), asset, digest)

    def holds(self, row: Row) -> bool:
        """The host tells of a deletion only a moment later."""
        return self._scene.host.nodes().keys() >= set(_asset(row).nodes)

    def has_edits(self, row: Row) -> bool:
        return not row.path or overview.has_edits(self._scene, _asset(row))

    def read(self, row: Row) -> Callable[[], Details]:
        scene, asset = self._scene, _asset(row)
        content, nodes = review.read_content(scene, asset)

        def details() -> Details:
            findings = review.findings_in(scene, asset, content, nodes)
            return Details(meshes_of(content, nodes), tuple(self._problem(row, each) for each in findings))

        return details

    def _problem(self, row: Row, finding: review.SceneFinding) -> Problem:
        def select() -> None:
            with self._changing([row], "Select Problem"):
                finding.select()

        def fix() -> None:
            with self._changing([row], finding.fix_label or ""):
                finding.fix()

        message = finding_text(finding.check, finding.message)
        label = finding.fix_label
        return Problem(row.name, finding.severity == "error", message, select, label, fix if label else None)

    def select(self, rows: Sequence[Row]) -> None:
        host, levels = self._scene.host, self._scene.levels
        nodes = [node for row in rows for node in _asset(row).nodes if node not in levels]
        with self._changing(rows, "Select Assets"):
            host.select(nodes)
            # Blender selects nothing that is hidden, as LOD 0 is while another level shows.
            if hidden := set(nodes).difference(host.selection()):
                nodes += [node for node, (base, _) in levels.items() if base in hidden]
                # And as a level's assets are, for each of which one instance stands.
                shown = {info.source: node for node, info in host.nodes().items() if info.source in hidden}
                host.select([*nodes, *shown.values()])
                selection = set(host.selection())
                for row in (row for row in rows if selection.isdisjoint(_asset(row).nodes)):
                    notify("info", f"'{row.name}' is hidden or locked, so it cannot be selected.")

    def show_level(self, row: Row, mesh: MeshLevels, level: int) -> None:
        with self._changing([row], "Show LOD"):
            self._scene.host.select(lod_editing.show_level(current_scene(), [mesh.node], level))

    def generate(self, row: Row, mesh: MeshLevels, wishes: Wishes) -> Task:
        self._require([row])
        scene = current_scene()
        change = lod_editing.LodChange(scene, scene.assets_of([mesh.node])[0], [mesh.node], wishes.applied)

        def show(_: None) -> None:
            scene = current_scene()
            change.check_unchanged(scene)
            nodes = {mesh.node, *scene.levels_of(mesh.node)}
            was_selected = not nodes.isdisjoint(scene.host.selection())
            with self._changing([row], "Generate LODs"):
                change.show(scene)
                # Removing a level shows LOD 0 in place of the one that was selected.
                if was_selected and nodes.isdisjoint(selection := scene.host.selection()):
                    scene.host.select([*selection, mesh.node])
            for warning in change.refresh.warnings:
                notify("warning", warning)

        return Task(f"Generating the LODs of {mesh.name}", lambda _: change.build(), show)

    def _require(self, rows: Sequence[Row]) -> None:
        nodes = self._scene.host.nodes().keys()
        for row in (row for row in rows if not nodes >= set(_asset(row).nodes)):
            application.events().scene_changed.emit()
            raise TanneryError(f"'{row.name}' is no longer in the scene as it was", fix="Choose it again.")

    @contextmanager
    def _changing(self, rows: Sequence[Row], label: str) -> Iterator[None]:
        self._require(rows)
        with self._scene.host.transaction(label):
            yield
        application.events().scene_changed.emit()


def _asset(row: Row) -> SceneAsset:
    assert row.asset
    return row.asset
