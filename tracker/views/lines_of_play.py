"""The lines of play that were undone and played over, as a list to choose from."""

from rules.text import counted
from tracker.record.history import History

_MOST_LINES = 100
_MOST_STEPS = 3  # shown of each
_LONGEST_STEP = 40


def describe_other_lines(history: History) -> str:
    ends = history.other_ends()
    rows = ["undone N brings one of these back, and keeps the play that you leave:"]
    rows += [f"{number}. {describe_line(history, last)}" for number, last in enumerate(ends[:_MOST_LINES], 1)]
    if len(ends) > _MOST_LINES:
        rows.append(f"…and older ones, up to {len(ends)}.")
    return "\n".join(rows)


def describe_line(history: History, last: int) -> str:
    shared, steps = history.branch(last)
    typed = [history.readable(each).line[:_LONGEST_STEP] for each in steps[:_MOST_STEPS]]
    if len(steps) > _MOST_STEPS:
        typed.append("…")
    return f"{counted(len(steps), 'step')} after step {history.count_at(shared)}: {'; '.join(typed)}"
