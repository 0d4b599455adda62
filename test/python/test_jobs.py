"""Jobs beside Python: the GIL, Ctrl-C, the order of output and the program's end."""

import signal
import threading
import time

import pytest

from headrace.common import JobStatus, Types
from headrace.table import DataTypes, TableDescriptor
from headrace.table.expressions import col
from headrace.util.exceptions import JobCancellationException, JobExecutionException


def numbers(rows, per_second):
    """`rows` None never ends."""
    end = f", 'number-of-rows' = '{rows}'" if rows else ""
    options = f"'connector' = 'datagen', 'rows-per-second' = '{per_second}'{end}"
    return f"CREATE TABLE numbers (n INT) WITH ({options})"


FILES = "CREATE TABLE files (n INT) WITH ('connector' = 'filesystem', 'path' = 'out', 'format' = 'csv')"
BIN = "CREATE TABLE bin (n INT) WITH ('connector' = 'blackhole')"


def files_in(folder):
    return [file for file in folder.rglob("*") if file.is_file()]


def wait_for(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


@pytest.mark.parametrize(
    "ending",
    [
        "tables.execute_sql(INSERT).wait()",
        "tables.execute_sql(INSERT).print()",
        "list(tables.execute_sql(INSERT).collect())",
        "tables.execute_sql(INSERT); env.execute()",
        "tables.execute_sql(INSERT); time.sleep(60)",
        "tables.execute_sql(INSERT)",
        "tables.get_config().set('table.dml-sync', 'true'); tables.execute_sql(INSERT)",
    ],
)
def test_ctrl_c_leaves_no_files(start, tmp_path, ending):
    process = start(f"""
        import time
        INSERT = "INSERT INTO files SELECT n FROM numbers"
        tables.execute_sql({numbers(10**9, 200_000)!r})
        tables.execute_sql({FILES!r})
        {ending}
    """)
    wait_for(lambda: files_in(tmp_path / "out"))
    time.sleep(0.1)
    process.send_signal(signal.SIGINT)
    assert process.wait(30) in (-signal.SIGINT, 130)
    assert files_in(tmp_path / "out") == []


@pytest.mark.parametrize(
    "query",
    [
        "table.execute().print()",
        "[print(row, flush=True) for row in table.execute().collect()]",
        "tables.to_data_stream(table).print(); env.execute()",
    ],
)
def test_a_program_goes_on_after_ctrl_c(start, query):
    process = start(f"""
        tables.execute_sql({numbers(None, 20)!r})
        table = tables.from_path("numbers")
        try:
            {query}
        except KeyboardInterrupt:
            print("then", next(tables.execute_sql("SELECT 6 * 7").collect())[0])
    """)
    process.stdout.readline()
    process.send_signal(signal.SIGINT)
    assert process.stdout.read().endswith("then 42\n")
    assert process.wait(30) == 0


def test_the_end_of_a_program_waits_for_inserts_and_not_for_queries(start, tmp_path):
    process = start(f"""
        tables.execute_sql({numbers(30, 100)!r})
        tables.execute_sql({FILES!r})
        tables.execute_sql("INSERT INTO files SELECT n FROM numbers")
        tables.execute_sql("CREATE TABLE endless (n INT) WITH ('connector' = 'datagen')")
        unread = tables.execute_sql("SELECT n FROM endless")
        stream = tables.to_data_stream(tables.from_path("endless"))
        stream.print()
        half_read = stream.execute_and_collect()
        next(half_read)
    """)
    assert process.communicate(timeout=30)[1] == ""
    assert process.returncode == 0
    assert sum(len(file.read_text().splitlines()) for file in files_in(tmp_path / "out")) == 30


def test_a_failure_that_nobody_waited_for_is_reported_at_the_end(start):
    process = start(f"""
        tables.execute_sql({BIN!r})
        words = tables.from_elements([("a dozen",)], ["word"])
        tables.execute_sql(f"INSERT INTO bin SELECT CAST(word AS INT) FROM {{words}}")
        print("done")
    """)
    printed, errors = process.communicate(timeout=30)
    assert (process.returncode, printed) == (1, "done\n")
    assert errors.count("a dozen") == 1


def test_a_daemon_thread_may_still_be_waiting_at_the_end(start):
    process = start(f"""
        import threading, time
        tables.execute_sql({numbers(None, 1)!r})
        result = tables.execute_sql("SELECT n FROM numbers WHERE n IS NULL")
        threading.Thread(target=result.print, daemon=True).start()
        tables.execute_sql("CREATE TABLE endless (n INT) WITH ('connector' = 'datagen')")
        rows = tables.execute_sql("SELECT n FROM endless").collect()
        threading.Thread(target=list, args=[rows], daemon=True).start()
        class Slow:
            def __del__(self, sleep=time.sleep):
                sleep(0.2)
        slow = Slow()
    """)
    assert process.communicate(timeout=30) == ("", "")
    assert process.returncode == 0


def test_output_keeps_its_order_through_a_pipe(start):
    process = start("""
        tables.execute_sql("CREATE TABLE console (n INT) WITH ('connector' = 'print')")
        print("before")
        tables.execute_sql("INSERT INTO console VALUES (1)").wait()
        print("between")
        tables.to_data_stream(tables.sql_query("SELECT 2")).print()
        env.execute()
        print("after")
        tables.execute_sql("INSERT INTO console VALUES (3)")
    """)
    assert process.communicate(timeout=30)[0].split() == [
        "before",
        "+I[1]",
        "between",
        "+I[2]",
        "after",
        "+I[3]",
    ]


def test_a_closed_pipe_ends_the_job(start):
    process = start(f"""
        tables.execute_sql({numbers(None, 1000)!r})
        tables.to_data_stream(tables.from_path("numbers")).print()
        env.execute()
    """)
    process.stdout.readline()
    process.stdout.close()
    assert process.wait(30) != 0
    assert "BrokenPipeError" in process.stderr.read()


def test_another_thread_runs_while_one_waits(tables):
    tables.execute_sql(numbers(10**9, 100))
    tables.execute_sql(BIN)
    result = tables.execute_sql("INSERT INTO bin SELECT n FROM numbers")
    client = result.get_job_client()
    with pytest.raises(TimeoutError):
        result.wait(10)
    assert client.get_job_status().result() is JobStatus.RUNNING

    threading.Timer(0.05, client.cancel).start()
    with pytest.raises(JobCancellationException):
        result.wait()
    assert client.get_job_status().result() is JobStatus.CANCELED


def test_a_failed_job_raises_after_its_last_good_row(tables):
    words = tables.from_elements([("12",), ("a dozen",)], ["word"])
    result = words.select(col("word").cast(DataTypes.INT())).execute()
    with pytest.raises(JobExecutionException, match="a dozen"):
        list(result.collect())
    assert result.get_job_client().get_job_status().result() is JobStatus.FAILED


def test_several_prints_are_one_job(env, tables, capsys):
    tables.execute_sql(numbers(3, 1000))
    table = tables.from_path("numbers")
    tables.to_data_stream(table).print("one")
    tables.to_data_stream(table).print("two")
    env.execute()
    lines = capsys.readouterr().out.splitlines()
    one, two = ([line[5:] for line in lines if line.startswith(label)] for label in ("one> ", "two> "))
    assert len(one) == 3
    assert one == two  # random numbers, so they were read once


def test_streams_print_as_in_pyflink(env, tables, capsys):
    def printed(stream):
        stream.print()
        env.execute()
        return capsys.readouterr().out.splitlines()

    pair = [Types.BOOLEAN(), Types.DOUBLE()]
    assert printed(env.from_collection([True, None], Types.BOOLEAN())) == ["true", "null"]
    assert printed(env.from_collection([(True, 1e10)], Types.TUPLE(pair))) == ["(true,1.0E10)"]
    assert printed(env.from_collection([(True, None)], Types.ROW(pair))) == ["+I[True,None]"]
    assert printed(env.from_collection([(True, "a", [1])])) == ["(True, 'a', [1])"]
    counts = tables.sql_query("SELECT k, COUNT(*) FROM (VALUES 'a', 'a') AS t (k) GROUP BY k")
    retractions = tables.to_retract_stream(counts, Types.ROW([Types.STRING(), Types.LONG()]))
    assert printed(retractions) == ["(true,+I[a, 1])", "(false,-U[a, 1])", "(true,+U[a, 2])"]
    assert [(adds, row.f1) for adds, row in retractions.execute_and_collect(limit=2)] == [
        (True, 1),
        (False, 1),
    ]


def test_the_older_api_runs_inserts_at_execute(tables, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    tables.execute_sql(FILES)
    tables.sql_query("SELECT 5").insert_into("files")
    tables.execute("older")
    assert [file.read_text() for file in files_in(tmp_path / "out")] == ["5\n"]


def test_jars_get_one_note(start):
    process = start("""
        env.add_jars("file:///a.jar")
        env.add_classpaths("file:///b.jar")
        env.add_default_kryo_serializer("A", "B")
        tables.get_config().set("pipeline.jars", "file:///c.jar")
        for _ in range(2):
            list(tables.execute_sql("SELECT 1").collect())
    """)
    [note] = process.communicate(timeout=30)[1].splitlines()
    assert "built in" in note


def test_a_descriptor_partitions_its_files(tables, tmp_path):
    sink = TableDescriptor.for_connector("filesystem").option("path", str(tmp_path)).format("csv")
    sink = sink.partitioned_by("farm").build()
    assert sink.get_partition_keys() == ["farm"]
    tables.from_elements([(1, "east"), (2, "up/down")], ["kilos", "farm"]).execute_insert(sink).wait()
    assert sorted(folder.name for folder in tmp_path.iterdir()) == ["farm=east", "farm=up%2Fdown"]
