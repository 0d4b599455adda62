"""SQL, C++ and Python are three ways to one plan. Also runs the example and the package's command."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from headrace.table import DataTypes, ExplainDetail
from headrace.table.expressions import col, if_then_else, lit

ROOT = Path(__file__).resolve().parents[2]
BINARIES = Path(os.environ.get("HEADRACE_BIN", ROOT / "build/bin"))
JOB = ROOT / "bench/interfaces/sensors"


def output(*command):
    return subprocess.check_output(command, text=True)


@pytest.mark.parametrize("form", ["ir", "optimized"])
def test_three_languages_print_the_same_ir(form):
    sql = output(BINARIES / "headrace", "explain", "--emit", form, JOB.with_suffix(".sql"))
    assert "aggregate" in sql
    assert output(BINARIES / "interfaces-cpp", form) == sql
    assert output(sys.executable, JOB.with_suffix(".py"), form) == sql


@pytest.mark.parametrize(
    ("sql", "build"),
    [
        (
            "SELECT * FROM t WHERE n IN (SELECT n + 1 AS m FROM t)",
            lambda t: t.where(t.n.in_(t.select((t.n + 1).alias("m")))),
        ),
        ("SELECT * FROM t ORDER BY n DESC LIMIT 3", lambda t: t.order_by(t.n.desc).fetch(3)),
        ("SELECT * FROM t EXCEPT SELECT * FROM t WHERE n > 0", lambda t: t.minus(t.where(t.n > 0))),
        ("SELECT DISTINCT s FROM t", lambda t: t.select(t.s).distinct()),
        ("SELECT * FROM t UNION ALL SELECT * FROM t", lambda t: t.union_all(t)),
        (
            "SELECT * FROM t WHERE n IN (1, 2) OR s LIKE 'a%'",
            lambda t: t.where(t.n.in_(1, 2) | t.s.like("a%")),
        ),
        (
            "SELECT IF(n > 0, UPPER(s), s || '!') AS a, CAST(-n AS STRING) AS b FROM t",
            lambda t: t.select(
                if_then_else(t.n > 0, t.s.upper_case, t.s + "!").alias("a"),
                (-t.n).cast(DataTypes.STRING()).alias("b"),
            ),
        ),
        (
            "SELECT ts + INTERVAL '5' MINUTE AS due FROM t",
            lambda t: t.select((t.ts + lit(5).minutes).alias("due")),
        ),
        (
            "SELECT s, COUNT(DISTINCT n) AS c FROM t GROUP BY s HAVING COUNT(DISTINCT n) > 1",
            lambda t: t.group_by(t.s).select(t.s, t.n.count.distinct.alias("c")).where(col("c") > 1),
        ),
    ],
)
def test_a_table_has_the_plan_of_its_sql(tables, sql, build):
    tables.execute_sql("CREATE TABLE t (n INT, s STRING, ts TIMESTAMP(3)) WITH ('connector' = 'datagen')")
    plan = tables.explain_sql(sql, ExplainDetail.OPTIMIZED)
    assert "scan" in plan
    assert build(tables.from_path("t")).explain() == plan


def test_the_list_example():
    printed = output(sys.executable, ROOT / "examples/upper_case.py")
    assert printed == "+I[AVON]\n+I[DORDOGNE]\n+I[MØRRUMSÅN]\n"


def test_the_command_of_the_package(tmp_path):
    output(sys.executable, "-m", "headrace", "compile", "-e", "SELECT 6 * 7 AS n", "-o", tmp_path / "job")
    ran = output(sys.executable, "-m", "headrace", "run", "--output", "changelog", "-e", "SELECT 6 * 7 AS n")
    assert ran == output(tmp_path / "job", "--output", "changelog") == "op\tn\n+I\t42\n"
