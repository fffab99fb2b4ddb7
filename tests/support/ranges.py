"""Any range of releases as git reads it: the files, their hunks, and the release behind each changed line."""

import re
import tarfile
from collections import Counter
from functools import cache
from types import SimpleNamespace

from tests.support.oracles import git_hunks, wheel_files

hunks_between = cache(git_hunks)


def archive_files(path):
    if path.suffix == ".whl":
        return wheel_files(path)
    with tarfile.open(path) as archive:
        return {member.name.partition("/")[2]: archive.extractfile(member).read() for member in archive}


def text_of(data):
    return b"" if b"\0" in data else data


def changed_lines(hunks):
    """(sign, line number on that side, text) for each, in the order of the hunks."""
    for line in hunks.split(b"\n")[:-1]:
        if header := re.match(rb"@@ -(\d+)\S* \+(\d+)", line):
            numbers = {b"-": int(header[1]), b"+": int(header[2])}
            continue
        for sign in (b"-", b"+"):
            if line[:1] == sign:
                yield sign, numbers[sign], line[1:]
            numbers[sign] += line[:1] in (sign, b" ")


class GitHistory:
    """Follows each line through git's diffs. Which files count as renamed is wheelog's call."""

    def __init__(self, archives, renames):
        self.versions = list(archives)
        self.is_wheel = {version: path.suffix == ".whl" for version, path in archives.items()}
        self.files = {}
        before, last_holder = {}, {}
        for version, archive in archives.items():
            moved, shipped, after = renames.get(version, {}), archive_files(archive), {}
            for path, data in shipped.items():
                old = before.get(moved.get(path, path))
                # A file that comes back under its last name is the same file.
                identity = last_holder.pop(moved.get(path, path), None) or SimpleNamespace(renamed_in=[])
                identity.renamed_in += [version] * (path in moved)
                last_holder[path] = identity
                after[path] = self._advance(old, data, identity, version)
            for path in before.keys() - shipped.keys() - set(moved.values()):
                for line in before[path].lines:
                    line.removed = version
            self.files[version] = before = after

    @staticmethod
    def _advance(old, data, identity, version):
        if old and old.data == data:
            return old
        lines = list(old.lines) if old else []
        if lines:
            changed = list(changed_lines(hunks_between(text_of(old.data), text_of(data))))
        else:
            texts = text_of(data).removesuffix(b"\n").split(b"\n") if text_of(data) else []
            changed = [(b"+", number, text) for number, text in enumerate(texts, 1)]
        for number in reversed([number for sign, number, _ in changed if sign == b"-"]):
            lines.pop(number - 1).removed = version
        for sign, number, text in changed:
            if sign == b"+":
                lines.insert(number - 1, SimpleNamespace(text=text, added=version, removed=None))
        return SimpleNamespace(data=data, identity=identity, lines=lines)

    def check(self, old, new, found):
        """Assert that `found`, from `browser_diffs`, is this range. Return what kinds of credit it met."""
        (files, unchanged), before, after = found, self.files[old], self.files[new]
        shared = before.keys() & after.keys()
        pairs = {(path, path) for path in shared if before[path].data != after[path].data}
        assert unchanged == len(shared) - len(pairs)
        gone, come = before.keys() - shared, after.keys() - shared
        pairs |= {
            (one, other) for one in gone for other in come if before[one].identity is after[other].identity
        }
        listed = [(file.get("old_path"), file.get("path")) for file in files]
        assert pairs <= set(listed)
        assert all(
            before[one].data == after[other].data for one, other in set(listed) - pairs if one and other
        )
        for side, rest in enumerate((gone, come)):
            assert sorted(pair[side] for pair in listed if pair[side] and pair[0] != pair[1]) == sorted(rest)

        spanned = self.versions[self.versions.index(old) + 1 : self.versions.index(new) + 1]
        tops = [{path.removeprefix("src/").split("/")[0] for path in side} for side in (before, after)]
        kinds = Counter()
        for file, (old_path, path) in zip(files, listed, strict=True):
            sides = before.get(old_path), after.get(path)
            texts = [text_of(side.data) if side else b"" for side in sides]
            assert [file["old"], file["new"]] == texts
            top = (path or old_path).removeprefix("src/").split("/")[0]
            switched = self.is_wheel[old] != self.is_wheel[new]
            assert file["one_sided"] == (switched and not all(sides) and top not in tops[0] & tops[1])
            hunks = hunks_between(*texts)
            assert _bare(file["hunks"]) == _bare(hunks), (old, new, path)
            changed = list(changed_lines(hunks))
            signs = Counter(sign for sign, _, _ in changed)
            counts = {"added": signs[b"+"], "removed": signs[b"-"]}
            assert file.get("known", counts) == counts == {name: file[name] for name in counts}
            for (sign, number, _), credit in zip(changed, file["credits"], strict=True):
                kind, right = _right_credits(sides, sign == b"+", number, spanned)
                assert credit in right, (old, new, path, sign, number, kind)
                kinds[kind] += 1
        return kinds


def _bare(hunks):
    return re.sub(rb"(?m)^(@@ .*? @@|\\).*$", rb"\1", hunks)


def _right_credits(sides, added, number, spanned):
    file, other = sides[added], sides[not added]
    moment = "added" if added else "removed"
    line = file.lines[number - 1]
    if getattr(line, moment) in spanned:
        return "own", {getattr(line, moment)}
    if not other or other.identity is not file.identity:
        return "rename", {[one for one in file.identity.renamed_in if one in spanned][-1 if added else 0]}
    twins = {getattr(twin, moment) for twin in file.lines if twin.text == line.text}
    return "stayed", {None, *twins.intersection(spanned)}
