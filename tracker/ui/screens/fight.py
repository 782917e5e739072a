"""The fight: what each key does. `fight_layout` draws it."""

from itertools import islice

from rules.engine.play import Choice
from rules.engine.rolls import Throw
from rules.engine.rules import rules_of
from rules.errors import Refusal, quoted
from rules.model.abilities import Ability
from rules.model.encounter import Combatant, Fight
from rules.text import counted
from tracker.fight.controller import Controller
from tracker.fight.pasting import stat_blocks_in
from tracker.language.words import quote
from tracker.ui.keymap import ACTIONS, Action, key_label
from tracker.ui.lines import Line
from tracker.ui.screens.fight_layout import ZOOMS, FightLayout, Mode, picker_of
from tracker.ui.shell import Screen, Shell
from tracker.ui.widgets.command_line import FORM_VERBS, SCREEN_VERBS, CommandLine
from tracker.ui.widgets.prompt import Prompt
from tracker.ui.widgets.row_menu import RowMenu
from tracker.ui.widgets.target_picker import TargetPicker
from tracker.views.stat_block import abilities_of

_AT_A_PROMPT = ("undo", "down", "up", "zoom", "fold", "older", "newer", "theme", "fights", "help", "quit")
_DIGITS = frozenset("0123456789")
_IN_A_ROLL = _DIGITS | frozenset("+-,. ")
_RECALLED = 50
_MARGIN = 4  # the columns where a click marks the row


class FightScreen(Screen):
    def __init__(self, shell: Shell, controller: Controller) -> None:
        super().__init__(shell)
        self.controller = controller
        self.layout = FightLayout(shell, controller)
        self.roster = self.layout.roster
        self.line: CommandLine | None = None
        self.prompt: Prompt | None = None
        self.picker: TargetPicker | RowMenu | None = None
        self._number = ""  # that opened the target picker, until anything else is typed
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
        return self.layout.draw(width, height, self.mode)

    @property
    def mode(self) -> Mode | None:
        return self.prompt or self.line or self.picker

    def selection(self) -> list[int]:
        return self.roster.selection(self.fight)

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
        elif isinstance(self.picker, RowMenu):
            self._menu_key(self.picker, key)
        elif self.picker:
            self._target_key(self.picker, key)
        elif action:
            self.act(action)
        elif key in _DIGITS and (active := self.fight.find(self.fight.active)):
            self._pick_by_number(active, key)
        elif key == "escape":
            self.roster.marked, self.layout.zoom, self.layout.log.back = [], 0, 0
        elif len(key) == 1:
            self._stray = key
            self._say_unbound(key)

    def is_typing(self) -> bool:
        return (
            isinstance(self.prompt.question, Throw)
            if self.prompt
            else isinstance(self.mode, CommandLine | TargetPicker)
        )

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
        return self.prompt.answer(digit) is not None if self.prompt else bool(self.picker or self.fight.active)

    def _pick_by_number(self, user: Combatant, number: str) -> None:
        abilities = abilities_of(self.fight, user)
        if number[0] != "0" and int(number) <= len(abilities):
            self._pick_targets(user, abilities[int(number) - 1])
            self._number = number
        else:
            self.picker, self._stray = None, number
            self.shell.say(f"No roll is asked for, and {user.name} has no ability {number}.", "warn")

    def _pick_targets(self, user: Combatant, ability: Ability) -> None:
        self.picker = TargetPicker(self.controller, user, ability, self.roster.marked, self.shell.worker)
        self._number = ""

    def _target_key(self, picker: TargetPicker, key: str) -> None:
        number, self._number = self._number, ""
        if number and key in _DIGITS and number.isdigit():
            self._pick_by_number(picker.user, number + key)
        elif number and key == " ":
            self._number = number + key
        elif number and key in _IN_A_ROLL:
            self.picker, self._stray = None, number + key
        elif number and key == "enter":
            self.picker = None
            advice = f"For {picker.ability.name}, follow the number with a name or ↓."
            self.shell.say(f"Nothing asked for {quoted(number.strip())}, so it was dropped. {advice}", "warn")
        elif key in ("escape", "ctrl+c") or (key == "backspace" and not picker.editor.text):
            self.picker = None
        elif key == "tab":
            self.open_line(f"{line} " if (line := picker.line()) else picker.line_start())
        elif key == "enter" and (line := picker.line()):
            self.submit(line)
            self.picker, self.roster.marked = None, []
        else:
            picker.key("down" if key == "enter" else key)

    def _menu_key(self, menu: RowMenu, key: str) -> None:
        if key in ("escape", "ctrl+c", "q") or self.shell.keymap.actions.get(key) is ACTIONS["menu"]:
            self.picker = None
        elif key in _DIGITS and len(menu.members) == 1:
            self._pick_by_number(menu.members[0], key)
        elif isinstance(chosen := menu.pick(key, key_label(key)), Ability):
            self._pick_targets(menu.members[0], chosen)
        elif chosen:
            self.picker = None
            if chosen.name != "mark":  # the menu is this row's, whatever is marked
                self.roster.marked = []
            self.act(chosen)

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

        if form := form_for(self.shell, self.controller, text, self.selection(), self.submit):
            self.roster.marked = []
            self.shell.push(form)
        return form is not None

    def _history(self) -> list[str]:
        if self._past is None:
            recent = islice(self.controller.ledger.history.newest_first(), _RECALLED)
            self._past = list(dict.fromkeys(step.line for step in recent if " " in step.line))[::-1]
        return self._past

    def open_line(self, text: str) -> None:
        self.picker = None
        self.line = CommandLine(self.controller, self.selection(), self.shell.worker, self._history(), text)

    def submit(self, line: str) -> None:
        before = self.fight
        try:
            reply = self.controller.submit(line, self.selection())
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
        return self.controller.scope([who.id for who in self.roster.at_cursor(self.fight)]).default_targets()[0]

    def _do_menu(self) -> None:
        self.picker = RowMenu(
            self.controller, self.roster.at_cursor(self.fight) or [self._at_cursor()], self.shell.keymap
        )

    def _do_between(self) -> None:
        if not (offers := rules_of(self.fight).offers(self.fight) if self.fight.round else []):
            menu = self.shell.keymap.label("menu")
            raise Refusal(f"Nothing is due out of turn; {menu} on any row lists that creature's abilities.")
        at_cursor = (each.who for each in offers if each.who.id == self.roster.cursor)
        self.roster.cursor = next(at_cursor, offers[0].who).id
        self._do_menu()

    def _do_miss(self) -> None:
        self.submit(self.controller.late_line("miss", self.selection()))

    def _do_halve(self) -> None:
        self.submit(self.controller.late_line("half", self.selection()))

    def _do_history(self) -> None:
        from tracker.ui.dialogs.history import HistoryDialog

        self.shell.push(HistoryDialog(self.shell, self.controller, self.submit, self.open_line))

    def _do_build(self) -> None:
        self._do_library()

    def _do_unfold(self) -> None:
        if not self.roster.unfold(self.fight, True):
            raise Refusal("This row is not a group; add Rat x9 group makes one.")

    def _do_refold(self) -> None:
        self.roster.unfold(self.fight, False)

    def _do_new_reaction(self) -> None:
        self._opens_form("reaction")

    def _do_new_counter(self) -> None:
        self._opens_form("counter")

    def _do_down(self) -> None:
        self.roster.move(self.fight, 1)

    def _do_up(self) -> None:
        self.roster.move(self.fight, -1)

    def _do_mark(self) -> None:
        self.roster.toggle_mark(self.fight)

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
        """A group's row moves as one, and is passed as one."""
        who, rows = self._at_cursor(), self.roster.rows(self.fight)
        own = next(row for row in rows if row.key == self.roster.cursor)
        rows = [row for row in rows if (row.key > 0 if own.in_group else not row.in_group)]
        index = rows.index(own) + step
        if not 0 <= index < len(rows):
            raise Refusal(f"{who.name} is {'first' if step < 0 else 'last'} already.")
        neighbor = rows[index].members[0 if step < 0 else -1]
        self.submit(f"move {','.join(quote(each.name) for each in own.members)} {where} {quote(neighbor.name)}")

    def _selected(self) -> list[Combatant]:
        return self.controller.scope(self.selection()).default_targets()

    def _do_hide(self) -> None:
        self.submit("reveal" if all(who.hidden for who in self._selected()) else "hide")

    def _do_bench(self) -> None:
        self.submit("join" if all(who.benched for who in self._selected()) else "bench")

    def _do_library(self) -> None:
        from tracker.ui.dialogs.fight_builder import OpenFight
        from tracker.ui.dialogs.library import LibraryDialog

        fight = OpenFight(self.controller, self.submit, self.open_line)
        self.shell.push(LibraryDialog(self.shell, self.controller.library, fight))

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
        self._stray, self.picker = "", None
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
        self._stray = self._number = ""
        row = self.layout.row_at(x, y)
        if picker := picker_of(self.mode):
            picker.click(y - self.layout.lower_top - 1)
        elif row is not None and not self.line:
            self.roster.cursor = row
            if x < _MARGIN:
                self.roster.toggle_mark(self.fight)

    def wheel(self, y: int, down: bool) -> None:
        if picker_of(self.mode):
            self.key("down" if down else "up")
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
