"""How the fight screen shares the terminal among its parts."""

from itertools import chain

from rules.engine.rules import rules_of
from rules.model.encounter import Combatant
from tracker.fight.controller import Controller
from tracker.ui.lines import BLANK, Line, beside, clip, footer, header, paragraphs, plain, rule, sized
from tracker.ui.shell import Shell
from tracker.ui.widgets.command_line import CommandLine
from tracker.ui.widgets.log import Log
from tracker.ui.widgets.prompt import Prompt
from tracker.ui.widgets.roster import Roster
from tracker.ui.widgets.sheet import sheet_lines

_WIDE = 110
_ALL, _SHEET, _LOG, _ROSTER = ZOOMS = range(4)
_FOOTER = (
    *("next", "attack", "damage", "heal", "condition", "equip", "add", "undo", "command", "quit", "edit"),
    *("use", "save"),
    *("mark", "forecast", "library", "help"),
)


class FightLayout:
    def __init__(self, shell: Shell, controller: Controller) -> None:
        self._shell, self._controller = shell, controller
        self.roster, self.log = Roster(), Log()
        self.zoom = _ALL
        self.lower_top = 0  # the first row below the roster

    def draw(self, width: int, height: int, line: CommandLine | None, prompt: Prompt | None) -> list[Line]:
        fight = self._controller.fight_so_far
        bottom = [*self._bottom(width, line, prompt), footer(self._hints(line, prompt), width)]
        top = [self._header(width), *self._unsaved()]
        room = height - len(top) - len(bottom)
        if room < 2 or width < 30:
            active = fight.find(fight.active)
            return [plain(f"▶ {active.name}" if active else "Set-up"), *bottom[:-1][-max(1, height - 1) :]]
        if not fight.combatants:
            upper = self._welcome()
        else:
            # The roster keeps its height whatever opens below it, so that a prompt covers none of it.
            self.roster.usual_room = max(3, (height * 3) // 5 - 2)
            most = min(room - 1, self.roster.usual_room)
            picking = line is not None and line.picker() is not None
            if picking or self.zoom in (_SHEET, _LOG):
                most = min(most, max(3, height // 5))
            elif self.zoom == _ROSTER:
                most = room - 1
            upper = self.roster.draw(fight, width, most)
        self.lower_top = len(top) + len(upper)
        lower = self._lower(width, room - len(upper), line, prompt)
        return [*top, *sized([*upper, *lower], room), *bottom]

    def row_at(self, y: int) -> int | None:
        index = y - 2 - bool(self._controller.unsaved)
        return self.roster.drawn[index] if 0 <= index < len(self.roster.drawn) else None

    def _header(self, width: int) -> Line:
        controller, fight = self._controller, self._controller.fight
        stage = f" · {fight.game.title} · {fight.stage}"
        saved = ("NOT SAVED ", "bad bold") if controller.unsaved else ("saved ", "dim")
        name = clip(controller.saved.name, max(8, width - len(stage) - 28))
        return header(name + stage, ((f" dice: {fight.dice} · ", "dim"), saved), width)

    def _unsaved(self) -> list[Line]:
        cause = self._controller.unsaved
        return [plain(f" Not saved; trying again. {cause}", "bad bold")] if cause else []

    def _welcome(self) -> list[Line]:
        key = self._shell.keymap.label
        tips = (
            (key("add"), "adds a combatant: type  Goblin x3 hp=7  or  Ana party hp=24"),
            (key("edit"), "opens a form instead, with every stat of this game"),
            (key("library"), "opens your library"),
            (key("command"), "types a command, such as  bring FIGHT  or  import roster.csv"),
        )
        rows = [((f"{name:>8}  ", "key"), (text, "")) for name, text in tips]
        return [BLANK, plain(f"   Nobody is here yet. Press {key('add')} to add someone.", "bold"), BLANK, *rows, BLANK]

    def _lower(self, width: int, height: int, line: CommandLine | None, prompt: Prompt | None) -> list[Line]:
        fight = self._controller.fight_so_far
        if line and (picker := line.picker()):
            return picker.draw(width, height)
        who = fight.find(prompt.question.who.id if prompt and not self.zoom else self.roster.cursor)
        if who is None or self.zoom in (_LOG, _ROSTER) or (height < 6 and not self.zoom):
            return self._log(width, height)
        if self.zoom == _SHEET:
            return self._sheet(who, width, height)
        if width >= _WIDE:
            left = width * 9 // 20
            return beside(self._sheet(who, left, height), left, self._log(width - left, height), height)
        sheet = self._sheet(who, width, max(3, height - 5))
        return [*sheet, *self._log(width, height - len(sheet))]

    def _sheet(self, who: Combatant, width: int, height: int) -> list[Line]:
        lines = sheet_lines(self._controller.fight_so_far, who, width, height - 1)
        more = f"{self._shell.keymap.label('zoom')} shows more" if len(lines) >= height and not self.zoom else ""
        return [rule(who.name, width, more), *lines[: height - 1]]

    def _log(self, width: int, height: int) -> list[Line]:
        controller = self._controller
        so_far = reversed(controller.pending.log) if controller.pending else ()
        rows = self.log.draw(chain(so_far, controller.ledger.history.log_newest_first()), width, height - 1)
        return [rule("Log", width, f"{self.log.back} newer below" if self.log.back else ""), *rows]

    def _bottom(self, width: int, line: CommandLine | None, prompt: Prompt | None) -> list[Line]:
        notice = self._shell.notice_lines(width, 6)
        if prompt:
            return [*notice, *prompt.draw(width, self._shell.keymap.label("undo"))]
        if line:
            return line.draw(width, notice)
        fight = self._controller.fight
        offers = " · ".join(rules_of(fight).offers(fight)) if fight.round else ""
        if offers:
            return [*notice, *paragraphs(offers, width, "accent")[:2]]
        return notice or paragraphs(self._tip(), width, "dim")[:1]

    def _tip(self) -> str:
        fight, key = self._controller.fight, self._shell.keymap.label
        if self.roster.marked:
            return f"{len(self.roster.marked)} marked: the next command without a name is for them."
        if not fight.round:
            return (
                f"{key('next')} starts the fight. {key('keep')} keeps a sheet in the library, to add it by name later."
                if fight.combatants
                else ""
            )
        standing = {who.side for who in fight.combatants if who.standing}
        if len(standing) < 2 and any(who.down for who in fight.combatants):
            return f"{'The party' if standing == {'foe'} else 'Every foe'} is down. Type :end to close the fight."
        return f"{key('attack')} and a name attacks; {key('next')} ends the turn." if fight.round == 1 else ""

    def _hints(self, line: CommandLine | None, prompt: Prompt | None) -> tuple[tuple[str, str], ...]:
        key, fight = self._shell.keymap.label, self._controller.fight
        if prompt:
            return (*prompt.hints(), (key("undo"), "back"), ("Esc", "cancel"), (key("quit"), "quit"))
        if line and (picker := line.picker()):
            return (
                ("↑↓", "choose"),
                ("Enter", "equip it" if picker.has_choice else "choose"),
                ("Tab", "complete a name"),
                ("Esc", "close"),
            )
        if line:
            return (("Enter", "run"), ("Tab", "complete"), ("↑", "earlier lines"), ("F1", "help"), ("Esc", "close"))
        history = self._controller.ledger.history
        names = list(_FOOTER if fight.combatants else ("add", "undo", "command", "library", "fights", "quit", "help"))
        if history.position < len(history):
            names.insert(names.index("undo") + 1, "redo")
        if not history.position:
            names.remove("undo")
        labels = {"next": "next" if fight.round else "start", "damage": "dmg", "condition": "cond", "command": "cmd"}
        return tuple((key(name), labels.get(name, name)) for name in names)
