"""Runs the RUN: lines of the .ir, .sql and .test files under test/.

By hand: lit.py -sv -Dbuild=build -Dllvm_tools=/usr/lib/llvm-19/bin test/ir
"""

import os
from pathlib import Path

import lit.formats

# lit defines these two before it runs the file.
config, lit_config = globals()["config"], globals()["lit_config"]

build = Path(lit_config.params["build"]).resolve()

config.name = "headrace"
config.test_format = lit.formats.ShTest(execute_external=True)
config.suffixes = [".ir", ".sql", ".test"]
config.excludes = ["unit", "Inputs"]
if lit_config.params.get("sanitize"):
    config.available_features.add("sanitizers")
config.test_source_root = str(Path(__file__).parent)
config.test_exec_root = str(build / "test" / "lit")
config.environment["PATH"] = os.pathsep.join(
    [str(build / "bin"), lit_config.params["llvm_tools"], config.environment["PATH"]]
)
config.environment["XDG_CACHE_HOME"] = str(build / "test" / "cache")
config.environment.update({name: value for name, value in os.environ.items() if name.endswith("SAN_OPTIONS")})
config.substitutions.append(("%{build}", str(build)))
config.substitutions.append(("%{examples}", str(Path(__file__).parent.parent / "examples")))
config.substitutions.append(("%{conformance}", str(Path(__file__).parent.parent / "conformance")))
