"""The one way into a fight: lines and answers go in, whole actions come out. Nothing here is saved."""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random
from typing import NamedTuple

from rules.combat import naming
from rules.engine.answers import Answer, RecordedTable, rehearsal_table
from rules.engine.play import Play
from rules.engine.table import Choice, Question, Roll, Table, Throw, Unanswered
from rules.errors import Refusal
from rules.model.encounter import Fight
from tracker.commands.table import commands
from tracker.language import replies
from tracker.language.command import Command, Order
from tracker.language.lookup import Scope
from tracker.language.parser import parse
from tracker.record.documents import Codec
from tracker.storage.fights import Saved
from tracker.storage.folder import Folder
from tracker.storage.library import Library
from tracker.views.lines_of_play import describe_other_lines
from tracker.views.narration import LogLine, narrate


@dataclass(frozen=True)
class Unfinished:
    """What is saved of an action that is asking."""

    order: Order
    answers: tuple[Answer, ...] = ()


_UNFINISHED = Codec(Unfinished)


class Pending(NamedTuple):
    unfinished: Unfinished
    question: Question
    log: tuple[LogLine, ...]  # what has happened in it so far


class Reply(NamedTuple):
    message: str
    changed: bool = True  # whether there is something to save
    logged: bool = True  # whether the log shows the message
    used_selection: bool = False


class Preview(NamedTuple):
    order: Order
    text: str


class _Unwilling:
    """A table that answers nothing, so that a preview rolls no die and works out no odds."""

    def roll(self, throw: Throw) -> Roll:
        raise Unanswered(throw)

    def choose(self, choice: Choice) -> str:
        raise Unanswered(choice)


class Session:
    def __init__(self, saved: Saved, folder: Folder, seed: int | None = None) -> None:
        self.saved, self.ledger, self.folder = saved, saved.ledger, folder
        self.library = Library(folder.path, self.fight.game)
        self.pending: Pending | None = None
        self.notice = ""  # for the GM, once: an unfinished action could not be taken up, or the file was replaced
        self._random = Random(seed).random
        if saved.pending:
            self._take_up()

    @property
    def fight(self) -> Fight:
        return self.ledger.fight

    @property
    def question(self) -> Question | None:
        return self.pending.question if self.pending else None

    def take_notice(self) -> str:
        notice, self.notice = self.notice, ""
        return notice

    def scope(self, selection: Sequence[int] | None = None) -> Scope:
        return Scope(self.fight, self.library, self.folder, selection)

    def submit(self, line: str, selection: Sequence[int] | None = None) -> Reply:
        """Raises `Refusal`, and then nothing has changed."""
        if self.pending:
            return self._answer(self.pending, line)
        scope = self.scope(selection)
        order = parse(scope, line)
        command = self._command(order)
        if command.prepare:
            command.prepare(scope, order.args)
        used_selection = bool(order.args.get("who_left_out"))
        if command.tell and (told := command.tell(scope, order.args)) is not None:
            return Reply(told, changed=False, logged=False, used_selection=used_selection)
        if command.run:
            return self._attempt(Unfinished(order))._replace(used_selection=used_selection)
        if order.verb == "undone":
            return self._undone(order.args["count"])
        if order.verb == "cancel":
            raise Refusal("Nothing is being asked; to take back the last action, type undo.")
        verb, action = ("Undid", self.ledger.undo()) if order.verb == "undo" else ("Redid", self.ledger.redo())
        return Reply(f"{verb}: {action.line}", logged=False)

    def _undone(self, number: int | None) -> Reply:
        history = self.ledger.history
        ends = history.other_ends()
        if not ends:
            raise Refusal("No undone steps have been played over; to take back an undo, type redo.")
        if number is None:
            return Reply(describe_other_lines(history), changed=False, logged=False)
        if number > len(ends):
            raise Refusal(f"There is no line of play {number}; undone alone lists them.")
        self.ledger.switch_to(ends[number - 1])
        last = history.readable(history.last).line
        return Reply(f"Brought back the play up to: {last}. The play that you left is kept too.", logged=False)

    def preview(self, line: str, selection: Sequence[int] | None = None) -> Preview:
        """What the line would do, up to its first question. Raises the `Refusal` that it would meet."""
        scope = self.scope(selection)
        order = parse(scope, line)
        command = self._command(order)
        if command.uses_files or not command.run or (command.tell and command.tell(scope, order.args)):
            return Preview(order, command.about)
        if command.prepare:
            command.prepare(scope, order.args)
        _, question, log = self._play(order, _Unwilling())
        parts = [each.text for each in log[:6]] + (["…"] if len(log) > 6 else [])
        if question and not parts:
            parts = [replies.ask(question) if question.key not in ("hp", "roll") else command.about]
        return Preview(order, " · ".join(parts))

    def rehearse(self, line: str) -> Fight:
        """The fight as it would be after the line, with the tracker's dice. For forms."""
        scope = self.scope()
        order = parse(scope, line)
        if prepare := self._command(order).prepare:
            prepare(scope, order.args)
        return self._play(order, rehearsal_table())[0]

    def _command(self, order: Order) -> Command:
        return commands(self.fight.game)[order.verb]

    def _play(self, order: Order, table: Table) -> tuple[Fight, Question | None, tuple[LogLine, ...]]:
        run, play = self._command(order).run, Play(self.fight.copy(), table, [], "force" in order.args)
        assert run and play.events is not None
        try:
            run(play, order.args)
        except Unanswered as stop:
            return play.fight, stop.question, narrate(play.fight, play.events)
        naming.show_players(play.fight)
        return play.fight, None, narrate(play.fight, play.events)

    def _attempt(self, unfinished: Unfinished) -> Reply:
        table = RecordedTable(unfinished.answers, self.fight.dice, self._random)
        fight, question, log = self._play(unfinished.order, table)
        told = len(self.pending.log) if self.pending else 0
        if question:
            self._wait(Pending(Unfinished(unfinished.order, tuple(table.answers)), question, log))
        else:
            self.ledger.commit(unfinished.order.line, fight, log)
            self._wait(None)
        return Reply("\n".join(line.text for line in log[told:]))

    def _wait(self, pending: Pending | None) -> None:
        self.saved.pending = _UNFINISHED.dump(pending.unfinished) if pending else None
        self.pending = pending

    def _answer(self, pending: Pending, line: str) -> Reply:
        order, answers = pending.unfinished.order, pending.unfinished.answers
        word = line.strip().lower()
        by_person = [index for index, answer in enumerate(answers) if answer.by_person]
        if word == "undo" and by_person:
            self._attempt(Unfinished(order, answers[: by_person[-1]]))
            return Reply("Took back the last answer", logged=False)
        if word in ("undo", "cancel"):
            self._wait(None)
            return Reply(f"Dropped: {order.line}", logged=False)
        answer = replies.read_answer(pending.question, line, self.fight.dice, self._random)
        return self._attempt(Unfinished(order, (*answers, answer)))

    def _take_up(self) -> None:
        """Runs the saved action to its open question. After an upgrade the questions may be other ones."""
        try:
            unfinished = _UNFINISHED.load(self.saved.pending)
            table = RecordedTable(unfinished.answers, self.fight.dice, self._random)
            _, question, log = self._play(unfinished.order, table)
        except (Refusal, LookupError, TypeError, ValueError, AttributeError, AssertionError):
            question = None
        if question is None:
            self._wait(None)
            self.notice = "The action that was waiting for an answer cannot go on; type it again."
            return
        self._wait(Pending(Unfinished(unfinished.order, tuple(table.answers)), question, log))
        if table.dropped_answers:
            self.notice = "The rules ask other questions now, so the last answers were dropped; answer again."
