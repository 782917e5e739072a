"""`import` and `export`."""

import gc
import sys
from argparse import Namespace
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from rules.errors import Refusal, listed
from rules.games import TITLES, built_in
from rules.model.encounter import Fight, FightState
from rules.model.game import Game
from tracker.cli.script import play_line
from tracker.commands import importing
from tracker.commands.entries import Fitter
from tracker.exchange.files import read_file
from tracker.exchange.rows import FIFTH, Contents
from tracker.fight import exporting
from tracker.fight.controller import Controller
from tracker.fight.session import Session
from tracker.files.paths import user_path
from tracker.language.lookup import Scope
from tracker.language.words import quote
from tracker.storage.folder import Folder
from tracker.storage.games import find_game
from tracker.storage.library import Library


def import_file(folder: Folder, options: Namespace) -> int:
    gc.disable()  # all that is read stays in use until the end, so collecting would only slow it
    try:
        return _import(folder, options)
    finally:
        gc.enable()


def _import(folder: Folder, options: Namespace) -> int:
    if not options.into and user_path(options.file).is_dir():
        _import_folder(folder, options)
        return 0
    if not options.into:
        contents = read_file(Path(options.file), options.encoding)
        game = find_game(options.system) if options.system else _likely_game(folder, contents)
        print(importing.to_library(_scope(folder, game), contents, options.encounter, options.force))
        return 0
    given = {"encounter": options.encounter, "encoding": options.encoding}
    line = " ".join(["import", quote(options.file), *(f"{key}={quote(text)}" for key, text in given.items() if text)])
    with closing(Controller(folder, folder.find(options.into))) as controller:
        if controller.pending:
            raise Refusal("That fight is waiting for an answer; open it and answer or cancel first.")
        return 0 if play_line(controller, f"{line} force" if options.force else line) else 1


def _import_folder(folder: Folder, options: Namespace) -> None:
    from tracker.exchange.vault import read_vault

    if options.encounter:
        raise Refusal("--encounter chooses within one file; name that file, or leave it out.")
    scope = _scope(folder, find_game(options.system or FIFTH))
    with _progress_bar("Reading files") as progress:
        vault = read_vault(user_path(options.file), options.encoding, progress)
    with _progress_bar("Making sheets") as progress:
        report = importing.vault_to_library(scope, vault, options.force, progress)
    print(report)


@contextmanager
def _progress_bar(label: str) -> Iterator[Callable[[int, int], None]]:
    if not sys.stderr.isatty():
        yield lambda done, total: None
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task(label, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)


def _scope(folder: Folder, game: Game) -> Scope:
    return Scope(Fight.of(FightState(), game, []), Library(folder.path, game), folder)


def _likely_game(folder: Folder, contents: Contents) -> Game:
    """For a roster, the one with a place for most columns. The game last played wins a tie if all of them fit it."""
    games, played = {key: built_in(key) for key in TITLES}, []
    for each in folder.recent():
        with suppress(Refusal):
            games[each.system] = games.get(each.system) or folder.read(each.path).ledger.fight.game
            played.append(each.system)
    usual = contents.other_game if contents.other_game in played and FIFTH not in played else contents.usual_game
    rows = importing.rows_for_library(contents, None)[0]
    if any(row.block for row in rows):
        return games[usual]
    keys = {cell.key for row in rows for cell in row.cells}
    fitters = {key: Fitter(_scope(folder, game)) for key, game in games.items()}
    placed = {key: sum(fitter.columns.find(each)[0] is not None for each in keys) for key, fitter in fitters.items()}
    best = [key for key in games if placed[key] == max(placed.values())]
    last = [key for key in played[:1] if placed[key] == len(keys)]
    if len(best) == 1:
        return games[best[0]]
    for key in [usual, *last]:
        if key in best:
            return games[key]
    raise Refusal(f"That file could be for {listed(best)}; say whose library with --system, or a fight with --into.")


def export(folder: Folder, options: Namespace) -> None:
    session = Session(folder.read(folder.find(options.fight)), folder)
    if not options.output:
        print(exporting.render(session, options.format or "md"), end="")
        return
    path = Path(options.output)
    if (kind := options.format or path.suffix[1:].lower()) not in ("md", "csv", "json"):
        raise Refusal("End the file's name with .md, .csv or .json, or give --format.")
    exporting.write(session, kind, path)
