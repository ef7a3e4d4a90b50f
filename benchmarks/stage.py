"""From an export to the Stage's updated scene, beside reading that one asset.

    python benchmarks/stage.py DEMO_PROJECT [--rounds 7] [--crowd 200] [--texture 2048] [--only Texture]

It works on a copy, with the real watcher and threads, and draws nothing.
The clock starts when the file lands.
"""

import argparse
import io
import os
import shutil
import statistics
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
from PIL import Image
from qtpy.QtCore import QCoreApplication, QEventLoop, QTimer

from tannery import gamex
from tannery.geometry.editing import only_faces
from tannery.link.watching import DELAY_SECONDS
from tannery.project.files import write_atomically
from tannery.project.project import require_project
from tannery.stage.reloading import Reloader
from tannery.stage.world import World
from tannery.wolfskin import Library

GARMENT, BODY = "characters/Top/Hoodie_F.gamex.glb", "characters/Body/Body_F.gamex.glb"
TEXTURE = "characters/Body/textures/Complexion.png"
NAMES = {GARMENT: "Garment", BODY: "Body", TEXTURE: "Texture"}
ADA, CROWD = "dna/Ada.item.wsk", "Crowd.list.wsk"
PAINTED = "dna/Emeka.item.wsk"  # his shader bakes body paint into the texture
TIMES_READING = 3
FILES = 10_000


def write_crowd(root, count):
    cast = sorted((root / "dna").glob("*.item.wsk"))
    (root / "crowd").mkdir()
    for number in range(count):
        shutil.copy(cast[number % len(cast)], root / "crowd" / f"Extra{number}.item.wsk")
    entries = "".join(f'<Dna item="crowd/Extra{number}.item.wsk"/>\n' for number in range(count))
    (root / CROWD).write_text(
        f'<WolfskinList version="1" config="Human.config.wsk">\n{entries}</WolfskinList>'
    )


def fill(root):
    """Items, assets and textures that nobody on the Stage uses."""
    kinds = [root / "items/Hat/Cap.item.wsk", root / "characters/Human.gamex.glb", root / "textures/Star.png"]
    for number in range(FILES):
        (folder := root / "more" / str(number // 20)).mkdir(parents=True, exist_ok=True)
        os.link(kind := kinds[number % len(kinds)], folder / f"{number}{kind.name}")


def moved(mesh):
    return replace(mesh, positions=mesh.positions * np.float32(1.001))


def cut(mesh):
    return only_faces(mesh, np.arange(len(mesh.face_sizes)) > 0)


def repainted(picture):
    picture.putpixel((0, 0), ((picture.getpixel((0, 0))[0] + 1) % 256, 0, 0, 255))
    picture.save(data := io.BytesIO(), "PNG")
    return data.getvalue()


def run_until(is_done):
    loop, timer = QEventLoop(), QTimer()
    timer.timeout.connect(lambda: is_done() and loop.quit())
    timer.start(20)
    loop.exec_()
    timer.stop()


def edited(path, edit):
    """Seconds to read the file, and its next content."""
    start = time.perf_counter()
    if edit is repainted:
        picture = Image.open(path).convert("RGBA")
        return time.perf_counter() - start, repainted(picture)
    asset = gamex.read(path).asset
    reading = time.perf_counter() - start
    pieces = tuple(piece.with_meshes(edit) for piece in asset.pieces)
    return reading, gamex.encode(replace(asset, pieces=pieces), path.parent)


def shows(actor, texture):
    paints = (paint for level in actor.form.levels for paint in level.paints.values())
    digests = {picture.digest for paint in paints for picture in paint.finish.pictures().values()}
    return actor.costume.textures[texture] in digests


def measure(world, reloader, path, edit):
    """Seconds to read the file, until every wearer shows the edit, and until all of them are finished."""
    reading, data = edited(path, edit)
    users = [actor for actor in world.actors if path in actor.files or path in actor.costume.textures]
    wearers = {actor: (actor.costume, actor.parts) for actor in users}
    # Those whose shader bakes the texture have a row of their own, and count here under Finished.
    plain = [actor for actor in users if edit is repainted and shows(actor, path)]
    times = {}

    def look():
        now = time.perf_counter()
        if all(actor.costume is not wearers[actor][0] for actor in plain or users):
            times.setdefault("shown", now)
        if all(actor.parts is not parts for actor, (_, parts) in wearers.items()):
            times.setdefault("finished", now)

    world.on_change.append(look)
    reloads = reloader.refresher.reloads
    write_atomically(path, data)
    start = time.perf_counter()
    run_until(lambda: "finished" in times and reloader.refresher.is_idle)
    world.on_change.remove(look)
    assert reloader.refresher.reloads - reloads == len(wearers), "only its wearers are reloaded, once each"
    return reading, times["shown"] - start, times["finished"] - start


def report(root, size, rounds, only):
    for scene, source, edits in (
        ("alone", GARMENT, [(GARMENT, moved)]),
        ("alone", BODY, [(BODY, moved)]),
        (
            "on a DNA",
            ADA,
            [(GARMENT, moved), (BODY, moved), (GARMENT, cut), (BODY, cut), (TEXTURE, repainted)],
        ),
        ("baked by a shader", PAINTED, [(TEXTURE, repainted)]),
        ("in the crowd", CROWD, [(GARMENT, moved), (BODY, moved), (BODY, cut), (TEXTURE, repainted)]),
    ):
        if not (edits := [(name, edit) for name, edit in edits if only in (None, NAMES[name])]):
            continue
        world = World(Library(require_project(root)))
        reloader = Reloader(world)
        world.open(source)
        run_until(lambda reloader=reloader: reloader.refresher and reloader.refresher.is_idle)
        for name, edit in edits:
            runs = [measure(world, reloader, root / name, edit) for _ in range(rounds)]
            reading, shown, finished = (1000 * statistics.median(each) for each in zip(*runs, strict=True))
            allowed = TIMES_READING * reading + 1000 * DELAY_SECONDS
            what = f"{NAMES[name]} {scene}{', other faces' * (edit is cut)}"
            verdict = f"{shown / allowed:.2f}{' MISSED' * (shown > allowed)}"
            figures = f"{reading:.1f} | {allowed:.0f} | {shown:.0f} | {verdict} | {finished:,.0f}"
            print(f"| {size} | {what} | {figures} |", flush=True)
        reloader.close()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("demo", type=Path, help="made by 'tannery demo'")
    parser.add_argument("--rounds", type=int, default=7)
    parser.add_argument("--crowd", type=int, default=200)
    parser.add_argument("--texture", type=int, default=2048, help="its width and height")
    parser.add_argument("--only", choices=NAMES.values())
    asked, _application = parser.parse_args(), QCoreApplication([])
    with tempfile.TemporaryDirectory() as folder:
        os.environ["TANNERY_CACHE"] = str(Path(folder, "cache"))
        root = shutil.copytree(asked.demo, Path(folder, "project")).resolve()
        write_crowd(root, asked.crowd)
        # The demo's is so small that the watcher's delay would be all that is measured.
        Image.open(root / TEXTURE).resize((asked.texture,) * 2).save(root / TEXTURE)
        print("| Project | Changed | Read ms | Allowed ms | Shown ms | Of allowed | Finished ms |")
        print("|---|---|---|---|---|---|---|")
        report(root, "demo", asked.rounds, asked.only)
        fill(root)
        report(root, f"+{FILES:,} files", asked.rounds, asked.only)


if __name__ == "__main__":
    main()
