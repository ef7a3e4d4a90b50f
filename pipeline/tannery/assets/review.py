"""Validation inside a host, where a finding can select its components and repair them."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

from tannery.assets import capture
from tannery.assets.scene import Scene, SceneAsset
from tannery.assets.validation import Finding, validate
from tannery.dcc_helpers import Node
from tannery.errors import TanneryError
from tannery.model import Asset


@dataclass(frozen=True)
class SceneFinding:
    """One problem of an asset in the scene."""

    check: str
    severity: str
    message: str
    asset: str
    fix_label: str | None  # what `fix` would do, or None if no repair is safe
    _finding: Finding = field(repr=False)
    _scene: Scene = field(repr=False)
    _owner: SceneAsset = field(repr=False)
    _node: Node = field(repr=False)

    def select(self) -> None:
        """Selects the vertices or faces at fault, or else the node."""
        if self._finding.components:
            self._scene.host.select_components(self._node, self._finding.components)
        else:
            self._scene.host.select([self._node])

    def fix(self) -> None:
        """Repairs the node as it is now, in one undo step."""
        repair, scene, node = self._finding.fix, self._scene, self._node
        if repair is None:
            raise TanneryError(f"there is no safe repair for this: {self.message}", fix="Correct it by hand.")
        scene.refresh()
        parent = scene.parent_in(self._owner, node)
        shown = capture.read_node(
            scene, node, parent, scene.records[node].joints if node in scene.records else ()
        )
        with scene.host.transaction(repair.label):
            scene.host.write_piece(node, repair.apply(shown.piece), parent, scene.nodes[node].skeleton)
            after = scene.host.limitations(node)
            if lost := [what for what in shown.prints["limitations"] if what not in after]:
                cause = f"repairing '{shown.piece.name}' would lose {'; '.join(lost)}"
                raise TanneryError(cause, fix="Select the problem, and correct it by hand.")


def review(scene: Scene, asset: SceneAsset) -> list[SceneFinding]:
    """What exporting the asset would find."""
    return findings_in(scene, asset, *read_content(scene, asset))


def read_content(scene: Scene, asset: SceneAsset) -> tuple[Asset, dict[str | None, Node]]:
    """What exporting the asset would write, and the node of each piece and level in it."""
    skeleton = capture.skeleton_for(scene, asset)
    content = Asset(asset.name, skeleton=skeleton)
    nodes: dict[str | None, Node] = {}
    if asset.pieces:
        captured = capture.capture_pieces(scene, asset, capture.read_pieces(scene, asset), skeleton)
        content, nodes = captured.asset, {name: node for node, name in captured.names.items()}
    return content, nodes


def findings_in(
    scene: Scene, asset: SceneAsset, content: Asset, nodes: dict[str | None, Node]
) -> list[SceneFinding]:
    """It leaves the host alone, and so can run in another thread."""
    # Applying a scale would move whatever else hangs from the node.
    findings = [
        replace(finding, fix=None)
        if finding.check == "scale" and scene.has_children(nodes.get(finding.piece))
        else finding
        for finding in validate(content, scene.settings_for(asset))
    ]
    return [
        SceneFinding(
            finding.check,
            finding.severity,
            str(finding),
            asset.name,
            finding.fix.label if finding.fix else None,
            finding,
            scene,
            asset,
            nodes.get(finding.piece, asset.nodes[0]),
        )
        for finding in findings
    ]
