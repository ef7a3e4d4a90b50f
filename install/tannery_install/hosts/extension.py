"""Blender's extension: one zip for each Python and platform, with its wheels."""

from __future__ import annotations

import base64
import csv
import hashlib
import io
import json
import zipfile
from pathlib import Path

from tannery.project.files import write_atomically
from tannery_install.hosts import releases
from tannery_install.hosts.packages import distributions_in
from tannery_install.hosts.platforms import Platform
from tannery_install.hosts.programs import FILES
from tannery_install.hosts.store import Receipt, Store

BUILD_FILE = "build.txt"
# Blender puts an extension's wheels ahead of its own packages.
LEFT_TO_BLENDER = ("numpy",)
_RELEASES = {"3.11": "4.2-to-5.0", "3.13": "5.1-and-later"}


def extension_file(store: Store, python: str, platform: Platform) -> Path:
    blenders = _RELEASES.get(python, f"python-{python}")
    return store.folder / "blender" / f"tannery-blender-{blenders}-{platform.name}.zip"


def build_name(receipt: Receipt, python: str) -> str:
    """Equal in two extensions that hold the same."""
    return f"{receipt.code} {receipt.packages[python]}"


def write_extension(store: Store, receipt: Receipt, python: str, platform: Platform) -> Path:
    file, build = extension_file(store, python, platform), build_name(receipt, python)
    if build_of(file) == build:
        return file
    found = {
        **distributions_in(store.parts / receipt.packages[python]),
        **distributions_in(store.parts / receipt.code),
    }
    wheels = dict(_wheel(info) for name, info in found.items() if name not in LEFT_TO_BLENDER)
    files = {
        "blender_manifest.toml": _manifest(receipt.version, platform, list(wheels)).encode(),
        "__init__.py": (FILES / "blender_extension.py").read_bytes(),
        "python.txt": python.encode(),
        BUILD_FILE: build.encode(),
        **wheels,
    }
    write_atomically(file, _zipped(files, zipfile.ZIP_STORED))
    return file


def build_of(file: Path) -> str | None:
    """None if it is missing or damaged."""
    try:
        with zipfile.ZipFile(file) as archive:
            return None if archive.testzip() else archive.read(BUILD_FILE).decode()
    except (OSError, KeyError, zipfile.BadZipFile):
        return None


def _manifest(version: str, platform: Platform, wheels: list[str]) -> str:
    fields = {
        "schema_version": "1.0.0",
        "id": "tannery",
        "name": "Tannery",
        "tagline": "Character and animation pipeline for game teams",
        "version": version.partition("+")[0],
        "type": "add-on",
        "maintainer": "Tannery",
        "license": ["SPDX:MIT"],
        "blender_version_min": f"{releases.oldest('blender')}.0",
        "tags": ["Import-Export", "Pipeline"],
        "platforms": [platform.blender],
        "wheels": [f"./{name}" for name in wheels],
    }
    # TOML writes these values as JSON does.
    lines = [f"{name} = {json.dumps(value)}" for name, value in fields.items()]
    permissions = [
        'files = "Reads and writes the assets of a project"',
        'network = "Locks files in source control, and links to the Stage"',
    ]
    return "\n".join([*lines, "", "[permissions]", *permissions, ""])


def _wheel(info: Path) -> tuple[str, bytes]:
    """An installed package as a wheel again. Tannery itself and meshoptimizer have none to download."""
    record = f"{info.name}/RECORD"
    listed = (row[0] for row in csv.reader((info / "RECORD").read_text("utf-8").splitlines()) if row)
    files = {
        name: (info.parent / name).read_bytes()
        for name in listed
        if name != record and not name.startswith("..") and (info.parent / name).is_file()
    }
    rows = io.StringIO()
    csv.writer(rows).writerows(
        [*((name, _hash(data), len(data)) for name, data in files.items()), (record, "", "")]
    )
    files[record] = rows.getvalue().encode()
    lines = (info / "WHEEL").read_text("utf-8").splitlines()
    tags = [line.split()[1].split("-") for line in lines if line.startswith("Tag:")]
    tag = "-".join(".".join(sorted({each[index] for each in tags})) for index in range(3))
    return f"wheels/{info.stem}-{tag}.whl", _zipped(files, zipfile.ZIP_DEFLATED)


def _hash(data: bytes) -> str:
    return "sha256=" + base64.urlsafe_b64encode(hashlib.sha256(data).digest()).decode().rstrip("=")


def _zipped(files: dict[str, bytes], compression: int) -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, data in files.items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = 0o100644 << 16
            archive.writestr(entry, data, compression, compresslevel=1)
    return packed.getvalue()
