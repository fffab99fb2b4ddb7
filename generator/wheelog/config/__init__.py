"""Settings from mkdocs.yml, requirement files, the environment and flags, as one `Project`."""

from wheelog.config.project import Project, load_project, package_name

__all__ = ["Project", "load_project", "package_name"]
