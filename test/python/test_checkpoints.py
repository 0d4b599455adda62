import time

import pytest

from headrace.common import Configuration
from headrace.datastream import CheckpointingMode, StreamExecutionEnvironment
from headrace.table import StreamTableEnvironment

ROWS = 3000


def environment(folder):
    settings = Configuration().set_string("execution.checkpointing.dir", str(folder / "checkpoints"))
    env = StreamExecutionEnvironment.get_execution_environment(settings)
    env.enable_checkpointing(5, CheckpointingMode.EXACTLY_ONCE)
    env.set_default_savepoint_directory(str(folder / "savepoints"))
    tables = StreamTableEnvironment.create(env)
    tables.execute_sql(
        "CREATE TABLE numbers (n INT) WITH ('connector' = 'datagen', 'rows-per-second' = '5000',"
        f" 'fields.n.kind' = 'sequence', 'fields.n.start' = '1', 'fields.n.end' = '{ROWS}')"
    )
    for name in ("first", "second"):
        tables.execute_sql(
            f"CREATE TABLE `{name}` (n BIGINT) WITH ('connector' = 'filesystem',"
            f" 'path' = '{folder}/{name}', 'format' = 'csv')"
        )
    return tables


def written(folder):
    return [int(line) for part in sorted(folder.glob("part-*")) for line in part.read_text().split()]


def test_a_program_skips_its_finished_jobs_and_resumes_the_cancelled_one(tmp_path):
    for cancels in (True, False):
        tables = environment(tmp_path)
        for _ in range(2):
            tables.from_elements([(7,)], ["n"]).execute_insert("first").wait()
        result = tables.from_path("numbers").execute_insert("second")
        if cancels:
            while not written(tmp_path / "second"):
                time.sleep(0.005)
            result.get_job_client().cancel().result()
            with pytest.raises(Exception, match="cancelled"):
                result.wait()
        else:
            result.wait()
        assert len(list(tables.from_elements([(7,)], ["n"]).execute().collect())) == 1
    assert written(tmp_path / "first") == [7, 7]
    assert written(tmp_path / "second") == list(range(1, ROWS + 1))
    assert len(list(tmp_path.glob("savepoints/savepoint-*/job-*"))) == 3


def test_another_program_is_refused(tmp_path):
    environment(tmp_path).execute_sql("INSERT INTO `first` VALUES (1)").wait()
    with pytest.raises(Exception, match="belongs to another job"):
        environment(tmp_path).execute_sql("INSERT INTO `second` VALUES (1)")


def test_a_job_waits_for_the_one_that_is_stopping(tmp_path):
    tables, insert = environment(tmp_path), "INSERT INTO `second` SELECT n FROM numbers"
    client = tables.execute_sql(insert).get_job_client()
    while not written(tmp_path / "second"):
        time.sleep(0.005)
    client.cancel()
    tables.execute_sql(insert).wait()
    assert written(tmp_path / "second") == list(range(1, ROWS + 1))
