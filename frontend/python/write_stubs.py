"""Writes the stubs of the methods and functions that the package makes when it is imported."""

from __future__ import annotations

import sys
from pathlib import Path

from headrace.table._signatures import FUNCTIONS, METHODS, PROPERTIES, Signature

HEADER = """\
# Written by the build, from the engine's declarations.
from headrace.table.expression import Expression

"""


def declaration(signature: Signature, *first: str) -> str:
    count = max(signature.fewest, signature.most or 0)
    names = signature.parameters or [f"__argument{position + 1}" for position in range(count)]
    parameters = [
        f"{name}: object" + ("" if position < signature.fewest else " = ...")
        for position, name in enumerate(names)
    ]
    if signature.most is None:
        parameters.append("*more: object")
    return f"def {signature.name}({', '.join([*first, *parameters])}) -> Expression: ...\n"


def method(signature: Signature) -> str:
    if signature.name in PROPERTIES:
        return f"    @property\n    def {signature.name}(self) -> Expression: ...\n"
    return "    " + declaration(signature, "self")


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    (folder / "_methods.pyi").write_text(HEADER + "class BuiltInMethods:\n" + "".join(map(method, METHODS)))
    (folder / "_functions.pyi").write_text(HEADER + "".join(map(declaration, FUNCTIONS)))
