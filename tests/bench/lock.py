"""The site of a real lock file: cold, and on a night with nothing new."""

import shutil
from functools import partial

from tests.bench.measure import folder_megabytes, median, run
from tests.bench.report import report_limit, report_ratio
from tests.bench.review import old_and_new_pins
from tests.support.running import Wheelog
from tests.support.upgrades import write_files

PROJECT = {
    "pyproject.toml": '[project]\nrequires-python = ">=3.10"\n'
    'dependencies = ["fastapi", "sqlmodel", "httpx", "emails"]\n',
    "app/main.py": """
import emails
import httpx
from fastapi import Depends, FastAPI
from sqlmodel import Field, Session, SQLModel, create_engine, select

app, engine = FastAPI(), create_engine("sqlite://")

class Item(SQLModel, table=True):
    id: int = Field(primary_key=True)

@app.get("/items")
def items(db: Session = Depends(lambda: Session(engine))):
    httpx.get("https://example.org/", timeout=5).raise_for_status()
    emails.Message(subject="Read", html="<p>").send(to="shop@example.org")
    return db.exec(select(Item)).all()
""",
}


def bench_lock(work, runs):
    wheelog = Wheelog(work / "work", live=True)
    pins, _ = old_and_new_pins()
    write_files(wheelog.folder, PROJECT | {"pins.txt": "".join(f"{name}=={pins[name]}\n" for name in pins)})
    build = partial(run, wheelog, "build", "--lock", "pins.txt")
    build()  # brings the archives onto the disk

    def turn():
        for folder in (wheelog.cache / "stores", wheelog.cache / "pages", wheelog.folder / "site"):
            shutil.rmtree(folder)
        return build(), build()

    cold, night = map(median, zip(*(turn() for _ in range(runs)), strict=True))
    measure = f"`build --lock` of {len(pins)} pins"
    report_limit(f"{measure}, cold", cold.seconds, "s", 600)
    report_limit(f"{measure}, memory", cold.megabytes, "MB", 1000)
    report_limit(f"{measure}, size", folder_megabytes(wheelog.folder / "site"), "MB", 400)
    report_ratio(f"{measure}, nothing new, against cold", night.seconds, "s", cold.seconds, 1 / 20)
