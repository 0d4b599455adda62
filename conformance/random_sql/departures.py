"""The kinds of difference from Flink that we mean. docs/compatibility.md lists them for users."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass

from conformance import changes
from random_sql.engines import Answer
from random_sql.generator import Expression

NULL = "\\N"
INTEGERS = {"TINYINT": (3, 0), "SMALLINT": (5, 0), "INT": (10, 0), "BIGINT": (19, 0)}


@dataclass
class Difference:
    """A form that has two answers for the same operands."""

    expression: Expression
    row: int | None  # None where the types differ or one side fails
    operands: list[Answer]
    flink: Answer
    headrace: Answer

    def shown(self, answer: Answer) -> str:
        if answer.error:
            return f"error: {answer.error}"
        return answer.type if self.row is None else answer.values[self.row]

    @property
    def theirs(self) -> str:
        return self.shown(self.flink)

    @property
    def ours(self) -> str:
        return self.shown(self.headrace)

    @property
    def values(self) -> list[str]:
        return [self.shown(operand) for operand in self.operands]

    @property
    def types(self) -> list[str]:
        return [operand.type for operand in self.operands]

    def __str__(self) -> str:
        return (
            f"{self.expression.form} of {self.values}: Flink gives {self.theirs!r}, headrace {self.ours!r}\n"
            f"  in row {self.row} of {self.expression.sql()}, over {self.types}"
        )


Test = Callable[[Difference], object]
KINDS: dict[str, Test] = {}


def kind(form: str) -> Callable[[Test], Test]:
    """Names a kind after the function. It covers only forms that start with a match of the pattern."""

    def register(test: Test) -> Test:
        KINDS[test.__name__.replace("_", "-")] = lambda d: re.match(form, d.expression.form) and test(d)
        return test

    return register


def explain(difference: Difference) -> str | None:
    return next((name for name, fits in KINDS.items() if fits(difference)), None)


@kind("")
def last_digits(d: Difference) -> object:
    return changes([d.theirs], [d.flink.type]) == changes([d.ours], [d.flink.type])


@kind("POSITION|COALESCE|SIGN|TRUNCATE|ROUND")
def flink_cannot_plan_it(d: Difference) -> object:
    return re.match("error: (ParseException|AssertionError|CompileException)", d.theirs) and d.headrace.values


@kind("")
def decimal_overflow(d: Difference) -> object:
    return "does not fit in DECIMAL" in d.ours and NULL in d.flink.values


@kind(r"NULLIF|.* (=|<>|DISTINCT FROM) ")
def decimal_equality_rounds(d: Difference) -> object:
    exact = [INTEGERS.get(name) or tuple(map(int, re.findall(r"\d+", name))) for name in d.types]
    shapes = [shape for shape in exact if len(shape) == 2]
    return shapes and max(p - s for p, s in shapes) + max(s for _, s in shapes) > 38


@kind(r"MOD\(\$wide")
def decimal_remainder_wraps(d: Difference) -> object:
    return d.row is not None and abs(float(d.values[0])) >= 2**63


@kind(r"TRY_CAST\(\$text AS DECIMAL")
def malformed_decimal(d: Difference) -> object:
    return d.ours == NULL and not re.fullmatch(r" *[-+]?[\d.]+([eE][-+]?\d+)? *", d.values[0])


@kind(r"\(\$\w+ (NOT )?IN \(.*2\.5")
def in_list_cuts_fractions(d: Difference) -> object:
    return d.types[0] in INTEGERS and d.values == ["2"]


@kind(r".* ([-+]|IN) ")
def minus_zero(d: Difference) -> object:
    return d.values == ["-0.0"] if " IN " in d.expression.form else {d.theirs, d.ours} == {"0.0", "-0.0"}


@kind("NULLIF")
def nan_equals_itself(d: Difference) -> object:
    return d.values == ["NaN", "NaN"] and d.expression.operands[0] == d.expression.operands[1]


@kind("")
def float_narrows_a_double(d: Difference) -> object:
    return (d.theirs, d.ours) == ("FLOAT", "DOUBLE") and "FLOAT" in d.types


@kind(r"LPAD|RPAD|OVERLAY|SPLIT\(|REGEXP_|REPLACE")
def utf16_units(d: Difference) -> object:
    return any(ord(character) > 0xFFFF for character in "".join(d.values))


@kind("ASCII")
def ascii_of_a_byte(d: Difference) -> object:
    return not d.values[0][:1].isascii()


@kind(r"[LRB]TRIM\(\$text, ")
def trim_of_a_set_that_starts_with_a_space(d: Difference) -> object:
    return d.values[1].startswith(" ") and d.values[1].strip()


@kind("JSON_QUOTE")
def json_quote_of_a_control(d: Difference) -> object:
    return min(d.values[0], default=" ") < " "


@kind(r"EXTRACT|FLOOR|CEIL|CAST|YEAR|QUARTER|MONTH|WEEK|DAYOF")
def before_1970(d: Difference) -> object:
    if d.types == ["TIME(0)"]:  # cast from such a timestamp, it is a negative count
        return d.theirs.startswith("-")
    epoch = "1970-01-01 01" if "LTZ" in d.types[0] else "1970"
    return d.types[0].startswith(("DATE", "TIMESTAMP")) and d.values[0] < epoch


@kind(r"TO_DATE.*yyyy")
def julian_calendar(d: Difference) -> object:
    return d.ours < "1582-10-15"


@kind(r"TO_DATE.*yyyy")
def date_that_does_not_match(d: Difference) -> object:
    return (d.theirs, d.ours) == ("5471-09-27", NULL)


@kind(r"TO_TIMESTAMP\(\$text\)|TRY_CAST\(\$text AS TIME\)")
def malformed_time(d: Difference) -> object:
    return d.ours == NULL and not re.fullmatch(r"(\d+-\d+-\d+)? ?(\d+:\d+:\d+(\.\d{1,9})?)?", d.values[0])


@kind(r"FLOOR\(\$instant TO DAY")
def floor_on_a_daylight_saving_day(d: Difference) -> object:
    return " 00:00" in d.ours and " 00:00" not in d.theirs


@kind(r"\(\$\w+ (=|<|>|IS)")
def timestamp_beside_an_instant_as_clocks_change(d: Difference) -> object:
    mixed = {name.partition("(")[0] for name in d.types} == {"TIMESTAMP", "TIMESTAMP_LTZ"}
    return mixed and any(value.startswith(("2024-03-31 02", "2024-10-27 02")) for value in d.values)


@kind(r"CEIL\(\$timestamp")
def ceil_goes_down(d: Difference) -> object:
    return d.theirs < d.values[0] < d.ours


@kind("CEIL.*QUARTER")
def ceil_skips_a_quarter(d: Difference) -> object:
    return d.ours == d.values[0]


@kind(r"TIMESTAMPDIFF\((MONTH|QUARTER|YEAR)")
def months_counted_backwards(d: Difference) -> object:
    return d.theirs.startswith("-") and d.ours != NULL and int(d.theirs) == int(d.ours) - 1


@kind(r"TIMESTAMPDIFF\(WEEK")
def weeks_wrap(d: Difference) -> object:
    return re.fullmatch(r"-?\d+", d.ours) and abs(int(d.ours)) >= 2**31 // (7 * 86400)


@kind(r"IF\(\$bool, \$(timestamp|instant)")
def if_takes_the_first_precision(d: Difference) -> object:
    return [d.theirs, d.ours] == d.types[1:]


@kind(r"\(\$(ints|texts|map) (=|<>)")
def equal_collections_differ(d: Difference) -> object:
    return d.row is not None and d.values[0] == d.values[1]


@kind(r"(IF\(|CASE WHEN )\$bool")
def null_comparison_of_arrays_holds(d: Difference) -> object:
    return d.values[0] == NULL and "$texts <> $texts" in d.expression.operands[0].form
