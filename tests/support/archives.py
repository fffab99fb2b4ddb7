"""Real wheels and sdists, built in code."""

import base64
import csv
import gzip
import hashlib
import io
import tarfile
import warnings
import zipfile


def as_bytes(content):
    return content if isinstance(content, bytes) else content.encode()


def record_row(name, content):
    digest = base64.urlsafe_b64encode(hashlib.sha256(as_bytes(content)).digest()).decode().rstrip("=")
    return [name, f"sha256={digest}", len(as_bytes(content))]


def gzipped(content, stamp=0, name="", level=9):
    packed = io.BytesIO()
    with gzip.GzipFile(name, "wb", level, packed, stamp) as file:
        file.write(as_bytes(content))
    return packed.getvalue()


def write_zip(path, entries, method=zipfile.ZIP_DEFLATED, modes=None):
    """An entry's name may be a ZipInfo."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(path, "w") as archive, warnings.catch_warnings(action="ignore"):
        for name, content in entries:
            info = zipfile.ZipInfo(name, (2024, 1, 1, 0, 0, 0)) if isinstance(name, str) else name
            info.external_attr = (modes or {}).get(name, 0) << 16
            archive.writestr(info, content, method)
    return path


def wheel(
    folder, version, files, *, name="demo", tag="py3-none-any", headers="", entry_points="", **oddities
):
    """Oddities: `info` names the .dist-info folder, `record` edits its rows, `extra` is left unlisted,
    and `modes` maps names to modes such as 0o100755.
    """
    info = oddities.get("info", f"{name}-{version}.dist-info")
    entries = {path.replace("{data}", f"{name}-{version}.data"): content for path, content in files.items()}
    entries[f"{info}/METADATA"] = f"Metadata-Version: 2.4\nName: {name}\nVersion: {version}\n{headers}\n"
    entries[f"{info}/WHEEL"] = f"Wheel-Version: 1.0\nTag: {tag}\n"
    if entry_points:
        entries[f"{info}/entry_points.txt"] = entry_points
    rows = [*(record_row(*entry) for entry in entries.items()), [f"{info}/RECORD", "", ""]]
    record = io.StringIO()
    csv.writer(record, lineterminator="\n").writerows(oddities.get("record", list)(rows))
    entries[f"{info}/RECORD"] = record.getvalue()
    listed = [*entries.items(), *oddities.get("extra", [])]
    return write_zip(folder / f"{name}-{version}-{tag}.whl", listed, modes=oddities.get("modes"))


def sdist(
    folder, version, files, *, name="demo", top=None, suffix="tar.gz", links=None, headers="", modes=None
):
    top = f"{name}-{version}/" if top is None else top
    files = {"PKG-INFO": f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n{headers}", **files}
    path = folder / f"{name}-{version}.{suffix}"
    if suffix == "zip":
        return write_zip(path, [(top + member, content) for member, content in files.items()])
    folder.mkdir(parents=True, exist_ok=True)
    with tarfile.open(path, f"w:{suffix.partition('.')[2]}") as archive:
        for member, content in files.items():
            info = tarfile.TarInfo(top + member)
            info.size, info.mode = len(as_bytes(content)), (modes or {}).get(member, 0o644)
            archive.addfile(info, io.BytesIO(as_bytes(content)))
        for member, target in (links or {}).items():
            info = tarfile.TarInfo(top + member)
            info.type, info.linkname = tarfile.SYMTYPE, target
            archive.addfile(info)
    return path


def numbered_lines(count, word="line"):
    return "".join(f"{word}_{number} = {number}\n" for number in range(1, count + 1))


def small_history(folder, versions=("1.0", "1.1", "2.0"), name="demo"):
    for version in versions:
        files = {
            f"{name}/__init__.py": f"def run(since_{version.replace('.', '_')}=None): ...\n",
            f"{name}/steady.py": numbered_lines(5),
        }
        wheel(folder, version, files, name=name)
    return folder


def renamed_bundles(folder, length):
    """Five tiny web bundles. Each release changes a line of each, and with it the hash in its name."""
    for release in range(length):
        texts = [f"{numbered_lines(20, f'part{number}')}build = {release}\n" for number in range(5)]
        files = {f"demo/static/{hashlib.sha256(text.encode()).hexdigest()[:8]}.js": text for text in texts}
        wheel(folder, f"1.{release}", files | {"demo/__init__.py": ""})
    return folder
