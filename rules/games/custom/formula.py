"""Formulas in a rules file: exact arithmetic, checked when loaded and run by simpleeval."""

import ast
import math
import operator
import re
from collections.abc import Callable, Collection
from fractions import Fraction
from typing import Any

from simpleeval import SimpleEval

from rules.errors import Refusal, listed, quoted
from rules.numbers import LARGEST, Number, simplest

LONGEST = 400
_MOST_NODES = 200
_LARGEST_DENOMINATOR = 10**12
Lookup = Callable[[str], Any]

_FUNCTIONS: dict[str, Callable[..., Number]] = {
    "min": min,
    "max": max,
    "abs": abs,
    "floor": math.floor,
    "ceil": math.ceil,
    "round": lambda number: math.floor(number + Fraction(1, 2)),
}
_OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: Fraction,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
    ast.Not: operator.not_,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}
_SYNTAX_HINTS = (
    (r"\b[0-9]+d[0-9]", "dice belong in a roll key"),
    (r"\bif\b(?!.*\belse\b)", "an if needs an else, such as else 0"),
    (r"(?<![=!<>])=(?!=)", "compare with =="),
    (r"[×–—−÷“”‘’]| x ", "use the plain signs * - / and '"),
)
_STRUCTURE = (ast.BinOp, ast.UnaryOp, ast.BoolOp, ast.And, ast.Or, ast.IfExp, *_OPERATORS)


class Vocabulary:
    """The names that a formula may use. Those in `words` stand for one of some words, the rest for numbers."""

    def __init__(self, numbers: Collection[str], words: dict[str, tuple[str, ...]], open_ended: tuple[str, ...] = ()):
        self.numbers, self.words, self.open_ended = numbers, words, open_ended


class Formula:
    def __init__(self, key: str, text: str, vocabulary: Vocabulary) -> None:
        self.key, self.text = key, " ".join(text.lower().split())
        self.names: set[str] = set()
        self._vocabulary = vocabulary
        if len(self.text) > LONGEST:
            raise self._fault(f"the formula is too large; keep it to {LONGEST} characters, or split it up in [values]")
        try:
            tree = ast.parse(self.text, mode="eval").body
        except (SyntaxError, ValueError, MemoryError, RecursionError):
            cause = next(
                (hint for sign, hint in _SYNTAX_HINTS if re.search(sign, self.text)), "see its signs and brackets"
            )
            raise self._fault(f"{quoted(self.text)} is not a formula; {cause}") from None
        if sum(isinstance(node, ast.expr) for node in ast.walk(tree)) > _MOST_NODES:
            raise self._fault("the formula is too large; split it up in [values]")
        self._tree = _Prepare(self).visit(tree)
        self._evaluators: list[SimpleEval] = []

    def _fault(self, cause: str) -> Refusal:
        return Refusal(f"{self.key}: {cause}.")

    def __call__(self, lookup: Lookup) -> Number:
        # Odds are worked out on a second thread, so an evaluator is borrowed, never shared.
        try:
            evaluator = self._evaluators.pop()
        except IndexError:
            evaluator = SimpleEval(operators=_OPERATORS, functions=_FUNCTIONS)
        evaluator.names = lambda node: lookup(node.id)
        try:
            number: Number = evaluator.eval(self.text, previously_parsed=self._tree) + 0
        except ZeroDivisionError:
            raise self._fault("the formula divides by zero with these stats; change them, or the rules") from None
        finally:
            self._evaluators.append(evaluator)
        if not -LARGEST <= number <= LARGEST or number.denominator > _LARGEST_DENOMINATOR:
            raise self._fault(f"the formula's result is too large with these stats; keep it within ±{LARGEST:,}")
        return simplest(number)

    def terms(self) -> list[tuple[int, "Formula"]]:
        """What is added and taken away at the top level, so that a sheet can show how the figure adds up."""
        found: list[tuple[int, ast.expr]] = []
        node = ast.parse(self.text, mode="eval").body
        while isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add | ast.Sub):
            found.append((1 if isinstance(node.op, ast.Add) else -1, node.right))
            node = node.left
        pieces = [(sign, str(ast.get_source_segment(self.text, each))) for sign, each in [(1, node), *found[::-1]]]
        return [(sign, Formula(self.key, text, self._vocabulary)) for sign, text in pieces]


class _Prepare(ast.NodeTransformer):
    """Refuses all but arithmetic, makes decimals exact, and turns `target.armor` into one name."""

    def __init__(self, formula: Formula) -> None:
        self._formula = formula
        self._vocabulary = formula._vocabulary

    def generic_visit(self, node: ast.AST) -> ast.AST:
        if not isinstance(node, _STRUCTURE):
            raise self._formula._fault("a formula holds only numbers, names, + - * / // %, comparisons, and if/else")
        return super().generic_visit(node)

    def visit_Constant(self, node: ast.Constant) -> ast.AST:
        if not isinstance(node.value, int | float):
            raise self._formula._fault("a quoted word can only be compared to a name that stands for a word")
        if not abs(node.value) <= LARGEST:
            raise self._formula._fault(f"a number is too large; keep it within ±{LARGEST:,}")
        node.value = simplest(Fraction(str(node.value + 0)))  # type: ignore[assignment]
        return node

    def visit_Name(self, node: ast.Name | ast.Attribute) -> ast.AST:
        name = ast.unparse(node)
        if name in ("true", "false"):
            return ast.Constant(int(name == "true"))
        if name in self._vocabulary.words:
            example = f'{name} == "{self._vocabulary.words[name][0]}"'
            raise self._formula._fault(f"{name} stands for a word; compare it, as in {example}")
        if name not in self._vocabulary.numbers and not name.startswith(self._vocabulary.open_ended):
            known = [each for each in self._vocabulary.numbers if not each.startswith(("attacker.", "target."))]
            advice = f"use {listed(known, 'or', 20)}"
            if name.startswith(("attacker.", "target.", "has.")) and not self._vocabulary.open_ended:
                advice = "only attack.bonus, attack.against and reactions can look at the other side or at conditions"
            raise self._formula._fault(f"{quoted(name)} is an unknown name here; {advice}")
        self._formula.names.add(name)
        return ast.Name(name, ast.Load())

    visit_Attribute = visit_Name

    def visit_Call(self, node: ast.Call) -> ast.AST:
        name = ast.unparse(node.func)
        if name not in _FUNCTIONS:
            raise self._formula._fault(f"{quoted(name)} is an unknown function; use {listed(_FUNCTIONS)}")
        several = name in ("min", "max")
        if node.keywords or not (len(node.args) >= 2 if several else len(node.args) == 1):
            raise self._formula._fault(f"{name} takes {'two or more numbers' if several else 'one number'}")
        node.args = [self.visit(each) for each in node.args]
        return node

    def visit_Compare(self, node: ast.Compare) -> ast.AST:
        name, other = ast.unparse(node.left), node.comparators[0]
        if name not in self._vocabulary.words:
            return super().generic_visit(node)
        words = self._vocabulary.words[name]
        is_word = isinstance(other, ast.Constant) and other.value in words
        if len(node.ops) > 1 or not isinstance(node.ops[0], ast.Eq | ast.NotEq) or not is_word:
            raise self._formula._fault(f"compare {name} with == or != to {listed(map(quoted, words))}")
        self._formula.names.add(name)
        node.left = ast.Name(name, ast.Load())
        return node
