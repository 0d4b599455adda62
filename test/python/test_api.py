"""The package's surface: its errors, its settings, its stubs and what it does not have yet."""

import ast
import builtins
import sys
from pathlib import Path

import pytest

import headrace.table
from headrace.common import Configuration, Types
from headrace.table import DataTypes, Expression, expressions
from headrace.table.expressions import call, col
from headrace.util.exceptions import NotSupportedYet, SqlParserException, TableException, ValidationException


@pytest.fixture
def doors(tables):
    return tables.from_elements([(1, "shed"), (2, "gate")], ["id", "door"])


@pytest.mark.parametrize(
    ("attempt", "fault", "words"),
    [
        (lambda tables, doors: tables.sql_query("SELEC 1"), SqlParserException, "SELECT"),
        (lambda tables, doors: tables.from_path("lost"), ValidationException, "lost"),
        (lambda tables, doors: doors.select(col("dor")), ValidationException, "did you mean 'door'"),
        (lambda tables, doors: doors.select(call("polish", doors.door)), ValidationException, "(?i)polish"),
        (lambda tables, doors: doors.select(doors.door.sqrt.left()), ValidationException, "(?i)left|sqrt"),
        (lambda tables, doors: doors.select("id"), TypeError, r"write col\(\)"),
        (lambda tables, doors: doors.dor, AttributeError, "id, door"),
        (lambda tables, doors: DataTypes.DECIMAL(39, 0), ValidationException, "38"),
        (lambda tables, doors: tables.to_append_stream(doors, Types.INT()), ValidationException, "Integer"),
        (lambda tables, doors: tables.create_java_function("f", "a.F"), ValidationException, "'f'.* a.F"),
        (lambda tables, doors: doors.flat_map(None), NotSupportedYet, "Table.flat_map is not supported yet"),
        (lambda tables, doors: doors.id.flatten, NotSupportedYet, "Expression.flatten is not supported yet"),
    ],
)
def test_an_error_names_the_line_of_the_call(tables, doors, attempt, fault, words):
    with pytest.raises(fault, match=words) as caught:
        attempt(tables, doors)
    assert str(caught.value).startswith(f"{__file__}:{attempt.__code__.co_firstlineno}: ")


def test_an_error_names_the_line_of_its_expression(doors):
    line, wrong = sys._getframe().f_lineno, col("colour")
    with pytest.raises(TableException, match=f"test_api.py:{line}: error"):
        doors.select(wrong)


def test_an_updating_table_is_no_append_stream(tables, doors):
    with pytest.raises(TableException, match="updates its rows"):
        tables.to_data_stream(doors.group_by(col("door")).select(col("id").sum))


@pytest.mark.parametrize(
    ("change", "key"),
    [
        (lambda env, tables: env.set_max_parallelism(10**6), "pipeline.max-parallelism"),
        (lambda env, tables: tables.get_config().set_local_timezone("Mars/Olympus"), "table.local-time-zone"),
        (lambda env, tables: env.enable_checkpointing(-5), "execution.checkpointing.interval"),
    ],
)
def test_settings_reach_the_engine(env, tables, change, key):
    with pytest.raises(ValidationException, match=f"test_api.py:{change.__code__.co_firstlineno}: .*{key}"):
        change(env, tables)
        tables.execute_sql("SELECT 1")


def test_a_copy_of_a_configuration_is_its_own():
    first = Configuration().set_boolean("on", True).set_integer("count", 3)
    second = Configuration(first).set_float("count", 4)
    assert first.to_dict() == {"on": "true", "count": "3"}
    assert (second.get_boolean("on", False), second.get_float("count", 0)) == (True, 4.0)


def test_columns_of_a_stream_by_position_or_by_name(env, tables):
    stream = env.from_collection([(1, "a")], Types.TUPLE([Types.INT(), Types.STRING()]))
    assert tables.from_data_stream(stream, col("n"), col("s")).get_schema().get_field_names() == ["n", "s"]
    chosen = tables.from_data_stream(stream, col("f1").alias("s"), col("f0"))
    assert [list(row) for row in chosen.execute().collect()] == [["a", 1]]


def test_what_is_not_built_can_be_imported_and_not_used():
    from headrace.datastream.connectors.kafka import KafkaSource
    from headrace.table.udf import udf

    from headrace.table import ScalarFunction

    with pytest.raises(NotSupportedYet, match=r"KafkaSource\.builder is not supported yet"):
        KafkaSource.builder()
    with pytest.raises(NotSupportedYet):
        udf(abs)
    with pytest.raises(NotSupportedYet):

        class Mine(ScalarFunction): ...

    with pytest.raises(ImportError):
        from headrace.table import Tabel  # noqa: F401


def test_import_star_leaves_the_names_of_python():
    names = {}
    exec("from headrace.table.expressions import *", names)
    assert {"col", "concat", "with_columns"} <= names.keys()
    assert not names.keys() & vars(builtins).keys()


def test_and_between_expressions_warns():
    with pytest.warns(UserWarning, match="always true"):
        _ = col("a") and col("b")


def test_the_stubs_name_what_exists():
    folder = Path(headrace.table.__file__).parent
    for stub, owner in (("_methods.pyi", Expression), ("_functions.pyi", expressions)):
        nodes = ast.walk(ast.parse((folder / stub).read_text()))
        names = {node.name for node in nodes if isinstance(node, ast.FunctionDef)}
        assert {"char_length", "from_unixtime", "coalesce"} <= names <= set(dir(owner))


def test_explain_as_a_statement_gives_the_plan_as_one_row(tables):
    tables.execute_sql("CREATE TABLE t (n INT) WITH ('connector' = 'datagen')")
    (row,) = tables.execute_sql("EXPLAIN SELECT n FROM t WHERE n > 1").collect()
    assert row[0] == tables.explain_sql("SELECT n FROM t WHERE n > 1")
    assert "scan @t (n) where (n > 1)" in row[0]
