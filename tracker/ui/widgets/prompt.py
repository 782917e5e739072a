"""The open question, drawn in place."""

from collections.abc import Mapping

from rules.engine.table import Choice, Outlook, Question, Throw
from rules.errors import Refusal
from rules.model.encounter import DiceMode
from rules.numbers import percent
from tracker.language import replies
from tracker.ui.background import Later, Worker
from tracker.ui.lines import Line, box, flow, paragraphs, plain
from tracker.ui.widgets.editor import Editor

_STARTS_A_ROLL = "0123456789=nNr+-"
_LATER_IN_A_ROLL = "oalt., "  # for `roll` and `nat 20`


class Prompt:
    def __init__(self, question: Question, mode: DiceMode, worker: Worker) -> None:
        self.question, self._mode = question, mode
        self.editor = Editor()
        self._outlooks: Later[Mapping[str, Outlook]] | None = None
        if isinstance(question, Choice):
            self._outlooks = Later(worker, question.outlooks)

    def answer(self, key: str) -> str | None:
        """The line that the key answers with; empty if it only edits; None if the prompt has no use for it."""
        question = self.question
        if isinstance(question, Choice):
            if key == "enter":
                return question.best() if question.outlooks() else None
            return next((option for option in question.options if option[0] == key.lower()), None)
        if key == "enter":
            typed = self.editor.text.strip() or "roll"
            self.editor.set("")
            return typed
        fitting = _STARTS_A_ROLL + _LATER_IN_A_ROLL if self.editor.text else _STARTS_A_ROLL
        if len(key) == 1 and key not in fitting:
            return None
        return "" if self.editor.key(key) else None

    def hints(self) -> list[tuple[str, str]]:
        if isinstance(self.question, Throw):
            return [("Enter", "answer" if self.editor.text else "roll for them")]
        best = self.question.best() if self._outlooks and self._outlooks.peek() else None
        options = [(option[0], option) for option in self.question.options]
        return options + [("Enter", f"{best}, the better one")] * bool(best)

    def draw(self, width: int, back_key: str) -> list[Line]:
        if isinstance(self.question, Throw):
            return box(replies.ask(self.question), self._roll(self.question, width - 4), width)
        return box(self.question.title, self._choice(self.question, width - 4, back_key), width)

    def _choice(self, choice: Choice, width: int, back_key: str) -> list[Line]:
        outlooks = (self._outlooks.peek() if self._outlooks else None) or {}
        best = choice.best() if outlooks else None
        options: list[Line] = []
        for option, label in choice.options.items():
            odds = ""
            if option in outlooks:
                hit, damage, _ = outlooks[option]
                odds = f" (hit {percent(hit)}" + (f", mean {float(damage):.1f})" if choice.attacking else ")")
            options.append(((option[0], "key hint"), (f" {label}{odds}", "bold" if option == best else "")))
        options.append(((back_key, "key hint"), (" back", "")))
        return [*paragraphs(choice.text, width), *flow(options, width, gap=4)]

    def _roll(self, throw: Throw, width: int) -> list[Line]:
        dice = throw.dice
        if self._mode == "manual" or throw.plain:
            how = f"Type what the dice show, {dice.least} to {dice.most}" + (
                "" if throw.plain else ", or =19 for a total"
            )
        else:
            how = f"Type the total, or n{dice.most} for what the dice show"
        working: Line = ()
        if self.editor.text.strip("=nN+- "):
            try:
                roll = replies.read_roll(throw, self.editor.text, self._mode)
                working = plain(f"  a total of {roll}" if roll.natural is None else f"  {roll}", "good")
            except Refusal as refusal:
                working = plain(f"  {refusal}", "dim" if "roll".startswith(self.editor.text) else "warn")
        return [plain(f" {how}. Enter alone rolls.", "dim"), ((" > ", "key"), *self.editor.draw(width - 3), *working)]
