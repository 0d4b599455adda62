from collections.abc import Sequence
from enum import IntEnum

from headrace import _native

__all__ = ["ExplainDetail"]


class ExplainDetail(IntEnum):
    """What `explain` shows. Flink's four all give the optimised IR, which has the changelog modes."""

    ESTIMATED_COST = 0
    CHANGELOG_MODE = 1
    JSON_EXECUTION_PLAN = 2
    PLAN_ADVICE = 3
    # As for `headrace explain --emit`.
    IR = 4
    OPTIMIZED = 5
    STAGES = 6
    LLVM = 7
    ASM = 8


def forms(details: Sequence[ExplainDetail]) -> list[_native.Explain]:
    ours = [detail for detail in details if detail >= ExplainDetail.IR]
    return [_native.Explain[detail.name.title()] for detail in ours or [ExplainDetail.OPTIMIZED]]
