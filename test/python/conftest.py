import os
import subprocess
import sys
import textwrap

import pytest

from headrace.datastream import StreamExecutionEnvironment
from headrace.table import StreamTableEnvironment

PRELUDE = """\
from headrace.datastream import StreamExecutionEnvironment
from headrace.table import StreamTableEnvironment
env = StreamExecutionEnvironment.get_execution_environment()
tables = StreamTableEnvironment.create(env)
"""


@pytest.fixture
def env():
    return StreamExecutionEnvironment.get_execution_environment()


@pytest.fixture
def tables(env):
    return StreamTableEnvironment.create(env)


@pytest.fixture
def start(tmp_path):
    """Starts a program that has `env` and `tables`, in the test's own folder, with its output buffered."""
    started = []

    def launch(code):
        (tmp_path / "program.py").write_text(PRELUDE + textwrap.dedent(code))
        process = subprocess.Popen(
            [sys.executable, "program.py"],
            cwd=tmp_path,
            env={**os.environ, "PYTHONUNBUFFERED": ""},
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )
        started.append(process)
        return process

    yield launch
    for process in started:
        process.kill()
        process.wait()
