"""Ask the releases what judging the uses turns out to need, such as a name that leads to another package."""

from collections.abc import Sequence

from wheelog.reviews.impacts import judge_use
from wheelog.reviews.installations import Installation, Uses
from wheelog.reviews.packages import Archive
from wheelog.reviews.resolving import Asked, Resolved
from wheelog.reviews.tasks import Tasks

# Each answer may raise further questions. What is open after this many rounds counts as not known.
MOST_ROUNDS = 12


def follow_leads(
    installed: Sequence[Installation], uses: Uses, answers: dict[Archive, Resolved], tasks: Tasks
) -> dict[Archive, Resolved]:
    """Return the answers with all that they lead to. Each use is judged on trial until it asks no more."""
    waiting = [(one, [use for _, use in one.concerned(uses)]) for one in installed]
    failed: set[Archive] = set()
    for _ in range(MOST_ROUNDS):
        asked: dict[Archive, set[Asked]] = {}
        pythons: dict[Archive, frozenset[int]] = {}
        for installation, open_uses in waiting:
            old, new = installation.environments(answers)
            tried, open_uses[:] = open_uses[:], []
            for use in tried:
                unanswered: list[tuple[Archive, Asked]] = []
                old.unanswered = new.unanswered = unanswered
                list(judge_use(use, old, new))
                open_uses += [use] if unanswered else []
                for archive, question in unanswered:
                    asked.setdefault(archive, set()).add(question)
                    pythons[archive] = pythons.get(archive, frozenset()) | installation.pythons
        work = {one: (questions, pythons[one]) for one, questions in asked.items() if one not in failed}
        if not work:
            break
        found = tasks.resolve(work)
        failed |= work.keys() - found.keys()
        answers = answers | {one: more.joined(answers.get(one)) for one, more in found.items()}
    return answers
