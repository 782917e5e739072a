"""How the fight screen shares the terminal among its parts."""

from collections.abc import Iterable
from itertools import chain

from rules.model import levels
from rules.model.encounter import Combatant
from rules.model.tracks import spoken
from tracker.fight.controller import Controller
from tracker.ui.frames import Pane, edge_rows, framed
from tracker.ui.lines import BLANK, Line, clip, footer, header, paragraphs, plain, sized
from tracker.ui.screens.fight.phones import Phones
from tracker.ui.shell import Shell
from tracker.ui.widgets.command_line import CommandLine
from tracker.ui.widgets.gear_picker import GearPicker
from tracker.ui.widgets.log import Log, Told, set_up_folded
from tracker.ui.widgets.prompt import Prompt
from tracker.ui.widgets.roster import Roster
from tracker.ui.widgets.row_menu import RowMenu
from tracker.ui.widgets.sheet import sheet_lines
from tracker.ui.widgets.target_picker import TargetPicker
from tracker.views import next_up
from tracker.views.due import due

Mode = Prompt | CommandLine | TargetPicker | RowMenu  # what takes the keys, if the roster does not
Picker = GearPicker | TargetPicker | RowMenu
_WIDE = 120  # from here on the sheet has a column of its own
_TALL = 32  # and from here each pane has a frame of its own
_LEAST_LOG = 3
_ALL, _SHEET, _LOG, _ROSTER = ZOOMS = range(4)
_IN_PLAY = (
    *("next", "menu", "damage", "heal", "condition", "undo", "command", "quit", "add", "history", "attack", "equip"),
    *("save", "miss", "halve", "edit", "mark", "forecast", "library", "help"),
)
_IN_SET_UP = ("next", "add", "build", "menu", "edit", "undo", "command", "quit", "equip", "forecast", "keep", "help")
_WITH_NOBODY = ("add", "build", "undo", "command", "library", "fights", "quit", "help")
_LABELS = {"damage": "dmg", "condition": "cond", "command": "cmd", "history": "past"}


def picker_of(mode: Mode | None) -> Picker | None:
    if isinstance(mode, CommandLine):
        return mode.picker()
    return None if isinstance(mode, Prompt) else mode


class FightLayout:
    def __init__(self, shell: Shell, controller: Controller, phones: Phones) -> None:
        self._shell, self._controller, self._phones = shell, controller, phones
        self.roster, self.log = Roster(), Log()
        self.zoom = _ALL
        self.lower_top = 0  # the top edge of the pane below the roster
        self._roster_width = 0

    def draw(self, width: int, height: int, mode: Mode | None) -> list[Line]:
        fight = self._controller.fight_so_far
        bottom = [*self._bottom(width, mode), footer(self._hints(mode), width)]
        top = [self._header(width), *self._unsaved()]
        room = height - len(top) - len(bottom)
        if room < 5 or width < 30:
            active = fight.find(fight.active)
            return [plain(f"▶ {active.name}" if active else "Set-up"), *bottom[:-1][-max(1, height - 1) :]]
        who = fight.find(mode.question.who.id) if isinstance(mode, Prompt) and not self.zoom else self._shown(mode)
        has_column = width >= _WIDE and who is not None and self.zoom in (_ALL, _SHEET)
        right = (width // 2 if self.zoom else min(72, width * 2 // 5)) if has_column else 0
        self._roster_width, apart = width - right, height >= _TALL
        self.roster.usual_room = max(3, height * 3 // 5 - 3)
        panes = self._column(None if has_column else who, picker_of(mode), width - right - 2, room, apart)
        self.lower_top = len(top) + panes[0].height + (2 if apart else 1)
        lines = sized(framed(panes, width - right, apart), room)
        if who and has_column:
            sheet = framed([self._sheet(who, right - 2, room - 2)], right)
            lines = [left + beside for left, beside in zip(lines, sheet, strict=True)]
        return [*top, *lines, *bottom]

    def _shown(self, mode: Mode | None) -> Combatant | None:
        """Whose sheet it is."""
        if isinstance(mode, TargetPicker):
            return mode.user
        return next(iter(self.roster.at_cursor(self._controller.fight_so_far)), None)

    def _column(self, who: Combatant | None, picker: Picker | None, width: int, room: int, apart: bool) -> list[Pane]:
        """The roster, and under it a picker or else the sheet and the log, as far as there is room."""
        fight = self._controller.fight_so_far
        left = room - edge_rows(2, apart)
        # The roster keeps its height whatever opens below it, so that a prompt covers none of it.
        most = min(left - 1, self.roster.usual_room)
        if self.zoom == _ROSTER and not picker:
            most = left - 1
        elif self.zoom == _LOG or (who and (picker or self.zoom == _SHEET)):
            most = min(most, max(3, room // 5))
        upper = self.roster.pane(fight, width, most) if fight.combatants else self._welcome(left - 1)
        left -= upper.height
        if picker:
            return [upper, picker.pane(width, left)]
        if who and self.zoom == _SHEET:
            return [upper, self._sheet(who, width, left)]
        for_both = left - (2 if apart else 1)
        if who is None or self.zoom or for_both < _LEAST_LOG + 2:
            return [upper, self._log(width, left)]
        sheet = self._sheet(who, width, for_both - max(_LEAST_LOG, for_both // 3))
        sheet = sheet._replace(height=min(sheet.height, len(sheet.rows)))
        return [upper, sheet, self._log(width, for_both - sheet.height)]

    def row_at(self, x: int, y: int) -> int | None:
        index = y - (3 if self._controller.unsaved else 2)
        return self.roster.drawn[index] if 0 <= index < len(self.roster.drawn) and x < self._roster_width else None

    def _header(self, width: int) -> Line:
        controller, fight = self._controller, self._controller.fight
        stage = f" · {fight.game.title} · {fight.stage}"
        stage += "".join(f" · {spoken(name)} {level}" for name, level in levels.of_fight(fight).items())
        saved = ("NOT SAVED ", "bad bold") if controller.unsaved else ("saved ", "dim")
        name = clip(controller.saved.name, max(8, width - len(stage) - 28))
        return header(name + stage, ((f"{self._phones.summary()} dice: {fight.dice} · ", "dim"), saved), width)

    def _unsaved(self) -> list[Line]:
        cause = self._controller.unsaved
        return [plain(f" Not saved; trying again. {cause}", "bad bold")] if cause else []

    def _welcome(self, room: int) -> Pane:
        key = self._shell.keymap.label
        tips = (
            (key("add"), "adds a combatant: type  3 goblins  or  Ana party hp 24"),
            (key("build"), "builds the fight from the library, and says how hard it is"),
            (key("edit"), "opens a form instead, with every stat of this game"),
            (key("command"), "types a command, such as  bring FIGHT  or  import roster.csv"),
        )
        rows = [BLANK, plain(f"  Nobody is here yet. Press {key('add')} to add someone.", "bold"), BLANK]
        rows += [*(((f"{name:>7}  ", "key"), (text, "")) for name, text in tips), BLANK]
        self.roster.drawn = []
        return Pane("Order", rows, min(room, len(rows)))

    def _sheet(self, who: Combatant, width: int, height: int) -> Pane:
        rows = sheet_lines(self._controller.fight_so_far, who, width, height)
        more = self._shell.keymap.label("read" if self.zoom else "zoom")
        return Pane(who.name, rows, height, f"{more} shows more" if len(rows) >= height else "")

    def _log(self, width: int, height: int) -> Pane:
        controller, history = self._controller, self._controller.ledger.history
        so_far = [(None, controller.pending.log)] if controller.pending else []
        told: Iterable[Told] = chain(so_far, ((number, step.log) for number, step in history.numbered_newest_first()))
        if self.zoom != _LOG and not self.log.back:
            told = set_up_folded(told, not controller.fight_so_far.round, self._shell.keymap.label("older"))
        rows = self.log.draw(told, history.count, width, height)
        return Pane("Log", rows, height, f"{self.log.back} newer below" if self.log.back else "")

    def _bottom(self, width: int, mode: Mode | None) -> list[Line]:
        notice, key = self._shell.notice_lines(width, 6), self._shell.keymap.label
        if request := self._phones.request(key("share")):
            notice = [*paragraphs(request, width, "accent")[:1], *notice] if not picker_of(mode) else notice
        if isinstance(mode, Prompt):
            pane = mode.pane(width - 2, key("undo"))._replace(note=self._phones.note_on_question())
            return [*notice, *framed([pane], width)]
        if isinstance(mode, CommandLine):
            return mode.draw(width, notice)
        if isinstance(mode, TargetPicker):
            return [*notice, mode.entry(width)]
        if now := due(self._controller.fight, key("between")):
            return [*notice, *paragraphs(f"Due: {' · '.join(now)}", width, "accent")[:2]]
        return notice or paragraphs(self._tip(), width, "dim")[:1]

    def _tip(self) -> str:
        fight, key = self._controller.fight, self._shell.keymap.label
        if self.roster.marked:
            return f"{len(self.roster.marked)} marked: the next command without a name is for them."
        is_picked = fight.round and fight.game.turn_order.is_picked
        if (self.roster.cursor or 0) < 0 and not is_picked:
            return f"{key('unfold')} unfolds this group. A command without a name is for all of it."
        if not fight.combatants:
            return ""
        if not fight.round:
            return (
                f"{key('next')} starts the fight. {key('keep')} keeps a sheet in the library, to add it by name later."
            )
        standing = {who.side for who in fight.combatants if who.standing}
        if len(standing) < 2 and any(who.down for who in fight.combatants):
            return f"{'The party' if standing == {'foe'} else 'Every foe'} is down. Type :end to close the fight."
        if is_picked:
            return next_up.tip(fight, self.roster.at_cursor(fight), key("next"))
        return (
            f"A number picks an ability, then a name its target; {key('next')} ends the turn."
            if fight.round == 1
            else ""
        )

    def _hints(self, mode: Mode | None) -> tuple[tuple[str, str], ...]:
        key, fight = self._shell.keymap.label, self._controller.fight
        if isinstance(mode, Prompt):
            return (*mode.hints(), (key("undo"), "back"), ("Esc", "cancel"), (key("quit"), "quit"))
        if mode:
            return mode.hints()
        history = self._controller.ledger.history
        names = list(_IN_PLAY if fight.round else _IN_SET_UP if fight.combatants else _WITH_NOBODY)
        if history.position < len(history):
            names.insert(names.index("undo") + 1, "redo")
        if not history.position:
            names.remove("undo")
        labels = _LABELS | {"next": "next" if fight.round else "start"}
        pairs = tuple((key(name), labels.get(name, name)) for name in names)
        return (("1-9", "use"), *pairs) if fight.active else pairs
