"""Draws expressions from the grammar."""

from __future__ import annotations

import random
import re
from collections.abc import Iterator
from dataclasses import dataclass

from random_sql.forms import FORMS, LITERALS
from random_sql.inputs import COLUMNS, Column

OPERAND = re.compile(r"\$([a-z]+)")
CHOICE = re.compile(r"\{([^{}]*)\}")
GRAMMAR = {sort: re.findall(r"\S.*", text) for sort, text in FORMS.items()}


@dataclass
class Expression:
    form: str  # with its choices made
    operands: list[Expression]
    column: Column | None = None

    def sql(self, row: int | None = None) -> str:
        """With a row, its values stand in place of the columns."""
        if self.column:
            return self.column.name if row is None else self.column.constant(row)
        operands = iter(self.operands)
        return OPERAND.sub(lambda _: next(operands).sql(row), self.form)

    def parts(self) -> Iterator[Expression]:
        yield self
        for operand in self.operands:
            yield from operand.parts()


def choose(form: str, chance: random.Random) -> str:
    while CHOICE.search(form):
        form = CHOICE.sub(lambda choice: chance.choice(choice[1].split(";")), form)
    return form


def draw(sort: str, depth: int, chance: random.Random, may_be_literal: bool = False) -> Expression:
    columns = [column for column in COLUMNS if column.sort == sort]
    if depth == 0 and may_be_literal and sort in LITERALS and chance.random() < 0.25:
        return Expression(choose(LITERALS[sort], chance), [])
    if sort in GRAMMAR and (depth > 0 or not columns):
        form = choose(chance.choice(GRAMMAR[sort]), chance)
        sorts = OPERAND.findall(form)
        deepest = chance.randrange(len(sorts))
        operands = [
            draw(
                operand,
                max(depth - 1, 0) if place == deepest else chance.randrange(depth or 1),
                chance,
                place != deepest,
            )
            for place, operand in enumerate(sorts)
        ]
        return Expression(form, operands)
    column = chance.choice(columns)
    return Expression(column.name, [], column)


def generate(seed: int, count: int) -> list[Expression]:
    """Each expression has a seed of its own, so that changing a form leaves most of them as they were."""
    sorts = [sort for sort, forms in GRAMMAR.items() for _ in forms]
    chances = (random.Random(f"{seed}/{number}") for number in range(count))
    return [draw(chance.choice(sorts), chance.choice([2, 2, 3]), chance) for chance in chances]
