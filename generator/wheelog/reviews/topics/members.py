"""What only a look at the whole release tells: who else has a member, and what an import loads."""

from wheelog.python.expressions import last_name
from wheelog.python.modules import absolute_name, is_package, prefixes
from wheelog.reviews.topics.inspection import Inspection


def heir_defines(release: Inspection, member: str) -> bool:
    """Tell whether a class that may stand in for the member's class has its own member of that name."""
    owner, _, name = member.rpartition(".")
    if not (base := release.find(owner)) or not base.definition:
        return True
    is_protocol = "Protocol" in map(last_name, base.definition.bases)
    return any(
        definition is not base.definition
        and (is_protocol or any(one.definition is base.definition for one in release.classes.lineage(target)))
        and (found := release.classes.member(target, name)) is not None
        and found[0] != release.find(member)
        for target, definition in release.definitions()
        if definition.what == "class"
    )


def member_owners(release: Inspection, _: str) -> dict[str, str]:
    """Map each name that the release defines to a public class that has it as a member, or else to ""."""
    owners: dict[str, str] = {}
    for target, definition in release.definitions():
        owners.setdefault(target.name, "")
        owner = release.shortest_name(target) if definition.members else ""
        for name in definition.members:
            owners[name] = owners.get(name) or ("" if "._" in owner else owner)
    return owners


def loaded_imports(release: Inspection, module: str) -> set[tuple[str, str]]:
    """Return each import that importing the module is sure to run, as its file and its top-level name."""
    found = set()
    waiting = prefixes(module)
    for importer in waiting:
        files = release.inputs.files(importer)
        for one in release.reading(importer).top_imports if files else ():
            assert files
            source = absolute_name(one.module, importer, is_package(files.file.path))
            found.add((files.file.path, source.partition(".")[0]))
            named = (*prefixes(source), *(f"{source}.{name}" for name in one.names))
            waiting += [name for name in named if release.inputs.has(name) and name not in waiting]
    return found
