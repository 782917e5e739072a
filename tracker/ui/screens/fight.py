"""The fight: what each key does. `fight_layout` draws it."""

from itertools import islice

from rules.engine.play import Choice
from rules.engine.rolls import Throw
from rules.errors import Refusal, quoted
from rules.model.encounter import Combatant, Fight
from rules.text import counted
from tracker.fight.controller import Controller
from tracker.fight.pasting import stat_blocks_in
from tracker.language.words import quote
from tracker.ui.keymap import ACTIONS, Action, key_label
from tracker.ui.lines import Line
from tracker.ui.screens.fight_layout import ZOOMS, FightLayout
from tracker.ui.shell import Screen, Shell
from tracker.ui.widgets.command_line import FORM_VERBS, SCREEN_VERBS, CommandLine
from tracker.ui.widgets.prompt import Prompt

_AT_A_PROMPT = ("undo", "down", "up", "zoom", "fold", "older", "newer", "theme", "fights", "help", "quit")
_DIGITS = frozenset("0123456789")
_IN_A_ROLL = _DIGITS | frozenset("+-,. ")
_RECALLED = 50
_MARGIN = 3  # the columns where a click marks the row


class FightScreen(Screen):
    def __init__(self, shell: Shell, controller: Controller) -> None:
        super().__init__(shell)
        self.controller = controller
        self.layout = FightLayout(shell, controller)
        self.roster = self.layout.roster
        self.line: CommandLine | None = None
        self.prompt: Prompt | None = None
        self._past: list[str] | None = None
        self._stray = ""  # what has just been typed that is neither a key nor asked for
        self._has_just_answered = False
        self._quiet = False
        controller.file.touch()
        self._follow(None)
        self._pass_on_notice()

    def _pass_on_notice(self) -> None:
        if notice := self.controller.take_notice():
            self.shell.say(notice, "warn")

    @property
    def fight(self) -> Fight:
        return self.controller.fight

    def draw(self, width: int, height: int) -> list[Line]:
        return self.layout.draw(width, height, self.line, self.prompt)

    def key(self, key: str) -> None:
        self._quiet = False
        action = self.shell.keymap.actions.get(key)
        is_spare = key == "enter" and self._has_just_answered and not self.prompt
        self._has_just_answered = key == "enter" and (is_spare or self.prompt is not None)
        if self._drops_left_over(key, action):
            return
        if is_spare:  # nobody knows ahead how many rolls an action will ask for
            self.shell.say("Nothing more is asked. For the edit form, press Esc and then Enter.")
        elif self.prompt:
            self._prompt_key(self.prompt, key, action)
        elif self.line:
            self._line_key(self.line, key)
        elif action:
            self.act(action)
        elif key == "escape":
            self.roster.marked, self.layout.zoom, self.layout.log.back = [], 0, 0
        elif len(key) == 1:
            self._stray = key
            self._say_unbound(key)

    def is_typing(self) -> bool:
        return isinstance(self.prompt.question, Throw) if self.prompt else self.line is not None

    def _drops_left_over(self, key: str, action: Action | None) -> bool:
        """An answer may be typed ahead for a roll that never comes. Its Enter must open no form and pick no option."""
        stray, self._stray = self._stray, ""
        if stray and key == "enter":
            self.shell.say(f"Nothing asked for {quoted(stray)}, so it was dropped.", "warn")
            return True
        if stray[:1] in _DIGITS and key in _IN_A_ROLL:
            self._stray = stray + key
        elif key in _DIGITS and not self._has_use_for(key, action):
            self._stray = key
        else:
            return False
        self.shell.say("No roll is asked for, so this number does nothing.", "warn")
        return True

    def _has_use_for(self, digit: str, action: Action | None) -> bool:
        if self.is_typing() or action:
            return True
        return self.prompt is not None and self.prompt.answer(digit) is not None

    def _say_unbound(self, key: str) -> None:
        command, keys = self.shell.keymap.label("command"), self.shell.keymap.label("help")
        advice = f"{command} starts a command, and {keys} lists the keys."
        self.shell.say(f"{key_label(key)} is not a key here. {advice}", "warn")

    def _prompt_key(self, prompt: Prompt, key: str, action: Action | None) -> None:
        answer = "cancel" if key == "escape" else prompt.answer(key)
        if answer:
            self.submit(answer)
        elif answer is None and action and action.name in _AT_A_PROMPT:
            self.act(action)
        elif answer is None and key != "backspace":
            raise Refusal("This needs its answer first; Esc drops the action.")

    def _line_key(self, line: CommandLine, key: str) -> None:
        if key in ("escape", "ctrl+c") or (key == "backspace" and not line.editor.text):
            self.line = None
        elif key == "enter" and not ((picker := line.picker()) and picker.key(key)):
            self._enter(line.line())
        elif key in ("f1", "ctrl+p"):
            self.act(ACTIONS["help" if key == "f1" else "palette"])
        elif key != "enter":
            line.key(key)

    def _enter(self, text: str) -> None:
        """A refused line stays, to be mended."""
        if text.lower() in SCREEN_VERBS:
            self.line = None
            self.act(ACTIONS[text.lower()])
            return
        if text and not text.startswith("#"):
            if not self._opens_form(text):
                self.submit(text)
            if self._history()[-1:] != [text]:
                self._history().append(text)
        self.line = None

    def _opens_form(self, text: str) -> bool:
        lists_them = text.lower() in ("gear", "effect")
        if "=" in text or lists_them or text.split()[0].lower() not in FORM_VERBS:
            return False
        from tracker.ui.dialogs.sheet_forms import form_for

        if form := form_for(self.shell, self.controller, text, self.roster.selection(), self.submit):
            self.roster.marked = []
            self.shell.push(form)
        return form is not None

    def _history(self) -> list[str]:
        if self._past is None:
            recent = islice(self.controller.ledger.history.newest_first(), _RECALLED)
            self._past = list(dict.fromkeys(step.line for step in recent if " " in step.line))[::-1]
        return self._past

    def open_line(self, text: str) -> None:
        self.line = CommandLine(self.controller, self.roster.selection(), self.shell.worker, self._history(), text)

    def submit(self, line: str) -> None:
        before = self.fight
        try:
            reply = self.controller.submit(line, self.roster.selection())
        except Refusal as refusal:
            if "\n" not in str(refusal):
                raise
            self._page("Refused", str(refusal))
            raise Refusal(str(refusal).partition("\n")[0]) from None
        if reply.used_selection:
            self.roster.marked = []
        self._follow(before)
        if "\n" in reply.message and not reply.logged:
            self._page(line, reply.message)
        elif not reply.logged:
            self.shell.say(reply.message)
        self._pass_on_notice()

    def _follow(self, before: Fight | None) -> None:
        self.roster.follow(before, self.fight)
        self.layout.log.back = 0
        question = self.controller.question
        self.prompt = Prompt(question, self.fight.dice, self.shell.worker) if question else None

    def _page(self, title: str, text: str) -> None:
        from tracker.ui.dialogs.pager import Pager

        self.shell.push(Pager(self.shell, title, text))

    def act(self, action: Action) -> None:
        if action.runs:
            self.submit(action.runs)
        elif action.types or action.name == "command":
            self.open_line(action.types)
        else:
            getattr(self, f"_do_{action.name}")()

    def _at_cursor(self) -> Combatant:
        return self.controller.scope([self.roster.cursor or 0]).default_targets()[0]

    def _do_down(self) -> None:
        self.roster.move(self.fight, 1)

    def _do_up(self) -> None:
        self.roster.move(self.fight, -1)

    def _do_mark(self) -> None:
        self.roster.toggle_mark()

    def _do_fold(self) -> None:
        self.roster.folds = not self.roster.folds
        self.shell.say(f"Fallen foes are {'folded away in a crowd' if self.roster.folds else 'all shown'}.")

    def _do_zoom(self) -> None:
        self.layout.zoom = (self.layout.zoom + 1) % len(ZOOMS)

    def _do_older(self) -> None:
        self.layout.log.scroll(pages=1)

    def _do_newer(self) -> None:
        self.layout.log.scroll(pages=-1)

    def _do_edit(self) -> None:
        self._opens_form(f"set {quote(self._at_cursor().name)}" if self.fight.combatants else "add")

    def _do_new_attack(self) -> None:
        self._opens_form("weapon")

    def _do_new_item(self) -> None:
        from tracker.ui.dialogs.entry_forms import item_form

        self.shell.push(item_form(self.shell, self.controller, "", self.submit))

    def _do_resume(self) -> None:
        delaying = [who for who in self.fight.combatants if who.delayed]
        self.submit(f"resume {quote((delaying[0] if len(delaying) == 1 else self._at_cursor()).name)}")

    def _do_earlier(self) -> None:
        self._move(-1, "before")

    def _do_later(self) -> None:
        self._move(1, "after")

    def _move(self, step: int, where: str) -> None:
        who, rows = self._at_cursor(), self.roster.listed(self.fight)
        index = rows.index(who) + step
        if not 0 <= index < len(rows):
            raise Refusal(f"{who.name} is {'first' if step < 0 else 'last'} already.")
        self.submit(f"move {quote(who.name)} {where} {quote(rows[index].name)}")

    def _selected(self) -> list[Combatant]:
        return self.controller.scope(self.roster.selection()).default_targets()

    def _do_hide(self) -> None:
        self.submit("reveal" if all(who.hidden for who in self._selected()) else "hide")

    def _do_bench(self) -> None:
        self.submit("join" if all(who.benched for who in self._selected()) else "bench")

    def _do_library(self) -> None:
        from tracker.ui.screens.library import LibraryScreen

        self.shell.push(LibraryScreen(self.shell, self.controller.library, self.open_line))

    def _do_forecast(self) -> None:
        from tracker.ui.dialogs.forecast import ForecastDialog

        self.shell.push(ForecastDialog(self.shell, self.fight))

    def _do_help(self) -> None:
        from tracker.ui.dialogs.help import Help

        self.shell.push(Help(self.shell, self.fight.game))

    def _do_palette(self) -> None:
        from tracker.ui.dialogs.palette import Palette

        self.line = None
        self.shell.push(Palette(self.shell, self.fight.game, self.act))

    def _do_theme(self) -> None:
        self.shell.next_theme()

    def _do_fights(self) -> None:
        if self.shell.may_leave():
            self.shell.close_all()
            self.shell.push(self.shell.home(self.shell))

    def _do_quit(self) -> None:
        self.shell.quit()

    def paste(self, text: str) -> None:
        """Pasted text is a stat block or command lines, never hotkeys."""
        self._stray = ""
        if not (contents := stat_blocks_in(text)):
            self._paste_lines(text)
            return
        before = self.fight
        self.controller.add_pasted(contents)
        self.line = None
        self.shell.say("")
        self._follow(before)
        self._pass_on_notice()

    def _paste_lines(self, text: str) -> None:
        """What follows the last line break waits for Enter."""
        *whole, rest = text.replace("\r\n", "\n").replace("\r", "\n").split("\n")
        for number, each in enumerate(whole, 1):
            self._type(each)
            typed = (self.prompt or self.line).editor.text.strip()  # type: ignore[union-attr]
            try:
                if typed and not typed.startswith("#"):
                    self.submit(typed)
            except Refusal as refusal:
                left = len(whole) - number + bool(rest.strip())
                raise Refusal(
                    f"{refusal} The {counted(left, 'line')} after it did not run." if left else refusal
                ) from None
            self.line = None
            if self.prompt:
                self.prompt.editor.set("")
        if rest.strip() and isinstance(self.controller.question, Choice):  # a choice has no line to wait on
            self.submit(rest.strip())
        elif rest:
            self._type(rest)

    def _type(self, text: str) -> None:
        if not self.prompt and not self.line:
            self.open_line("")
        (self.prompt or self.line).editor.insert(text)  # type: ignore[union-attr]

    def click(self, x: int, y: int) -> None:
        self._stray = ""
        who, picker = self.layout.row_at(y), self.line.picker() if self.line else None
        if picker:
            picker.click(y - self.layout.lower_top)
        elif who is not None and not self.line:
            self.roster.cursor = who
            if x < _MARGIN:
                self.roster.toggle_mark()

    def wheel(self, y: int, down: bool) -> None:
        if self.line and self.line.picker():
            self.line.key("down" if down else "up")
        elif y >= self.layout.lower_top:
            self.layout.log.scroll(rows=-2 if down else 2)
        elif not self.line:
            self.roster.move(self.fight, 1 if down else -1)

    def tick(self) -> bool:
        """Chores wait for a quiet second."""
        if self.controller.unsaved or self.controller.file.was_replaced():
            self.controller.save()
            self._pass_on_notice()
            return True
        if self._quiet:
            self.controller.file.back_up()
            self.controller.library.refresh()
        self._quiet = True
        return False

    def unsaved(self) -> bool:
        if self.controller.unsaved:
            self.controller.save()
        return bool(self.controller.unsaved)

    def close(self) -> None:
        self.controller.close()
