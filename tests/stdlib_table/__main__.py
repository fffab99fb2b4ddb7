"""Writes the table of the standard library from the interpreters that are given as arguments."""

import sys

from tests.stdlib_table.writing import probe, table_of
from wheelog.python.stdlib import TABLE

if __name__ == "__main__":
    if not sys.argv[1:]:
        sys.exit("Give the interpreters, such as python3.8 python3.9, and so on up to the newest.")
    TABLE.write_text(table_of(dict(map(probe, sys.argv[1:]))), encoding="utf-8", newline="\n")
