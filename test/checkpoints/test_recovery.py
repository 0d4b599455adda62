"""Which checkpoint a job starts from, and when it refuses to."""

import fcntl
import os
import shutil

import jobs
import operators
import pytest

SCRIPT = jobs.script_for({"aggregate": operators.QUERIES["aggregate"]})
SAVEPOINTS = {"execution.checkpointing.savepoint-dir": "savepoints"}


@pytest.fixture
def stopped(tmp_path):
    jobs.write_input(tmp_path)
    jobs.stop_midway(tmp_path, SCRIPT, {"execution.checkpointing.num-retained": 2}, step=50)
    return tmp_path


def assert_finishes(folder, settings=()):
    errors = jobs.run(folder, SCRIPT, settings).stderr
    assert jobs.committed(folder) == jobs.undisturbed(folder, SCRIPT)
    return errors


def test_the_same_command_resumes_and_then_has_finished(stopped):
    assert len(list(stopped.glob("checkpoints/job-1/checkpoint-*"))) == 2
    assert "resuming from checkpoints/job-1/checkpoint-" in assert_finishes(stopped)
    shutil.move(stopped / "out", stopped / "taken")
    assert "the job that writes 'aggregate' has finished" in jobs.run(stopped).stderr
    assert not (stopped / "out").exists()
    assert len(list(stopped.glob("checkpoints/job-1/*"))) == 1
    other = SCRIPT.replace("SUM(v)", "SUM(v + 1)")
    assert (
        "has finished writing table 'aggregate' with another query"
        in jobs.run(stopped, other, status=1).stderr
    )


@pytest.mark.parametrize(
    ("script", "report"),
    [
        (
            jobs.script_for({"plain": operators.QUERIES["plain"]}),
            "another job, which writes table 'aggregate'",
        ),
        (
            SCRIPT.replace("out/aggregate", "elsewhere"),
            "another job, which writes table 'aggregate' at path /",
        ),
        (
            SCRIPT.replace("'path' = 'events'", "'path' = 'others'"),
            "another job, which reads table 'events' at",
        ),
        ("SET 'pipeline.max-parallelism' = '8';" + SCRIPT, "has 4 key groups"),
    ],
    ids=["query", "sink", "source", "groups"],
)
def test_another_job_is_refused(stopped, script, report):
    assert report in jobs.run(stopped, script, status=1).stderr
    assert_finishes(stopped, {"pipeline.max-parallelism": None})


def test_a_job_that_has_read_nothing_can_be_mended_freely(tmp_path):
    jobs.write_input(tmp_path)
    jobs.run(tmp_path, SCRIPT.replace("SUM(v)", "SUM(v / (id - id))").replace("out/", "wrong/"), status=1)
    assert_finishes(tmp_path)


def test_one_process_at_a_time(stopped):
    with (stopped / "checkpoints/lock").open() as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        assert "another process is using this checkpoint folder" in jobs.run(stopped, status=1).stderr


@pytest.mark.parametrize(
    ("change", "report"),
    [
        (lambda path: os.truncate(path, 2000), "has been cut short"),
        (lambda path: path.write_bytes(path.read_bytes().replace(b"key", b"KEY")), "has been replaced"),
        (lambda path: path.write_bytes(path.read_bytes()[:-3] + b"99\n"), "has been changed or replaced"),
        (lambda path: path.unlink(), "is gone or empty"),
    ],
    ids=["short", "replaced", "changed", "gone"],
)
def test_changed_input_is_noticed(tmp_path, change, report):
    jobs.write_input(tmp_path, count=30_000)
    jobs.stop_midway(tmp_path, SCRIPT)
    change(tmp_path / "events/0.csv")
    assert f"events/0.csv: error: the job cannot go on from its checkpoint: this file {report}" in (
        jobs.run(tmp_path, status=1).stderr
    )


def test_new_files_are_left_out_with_a_word(stopped):
    expected = jobs.undisturbed(stopped, SCRIPT)
    shutil.copy(stopped / "events/0.csv", stopped / "events/-new.csv")
    assert "the files that it began with" in jobs.run(stopped).stderr
    assert jobs.committed(stopped) == expected


def test_a_damaged_checkpoint_offers_the_older_one(stopped):
    older, newest = sorted(
        stopped.glob("checkpoints/job-1/checkpoint-*"), key=lambda path: int(path.name[11:])
    )
    os.truncate(newest, 100)
    chosen = older.relative_to(stopped)
    assert f"-D execution.state-recovery.path={chosen}" in jobs.run(stopped, status=1).stderr
    settings = {"execution.state-recovery.path": chosen}
    assert f"resuming from {chosen}" in jobs.stop_midway(stopped, None, settings).stderr
    assert f"resuming from {chosen}\n" not in jobs.run(stopped, None, settings).stderr
    expected = jobs.undisturbed(stopped, SCRIPT)["aggregate"]
    assert list(dict.fromkeys(jobs.committed(stopped)["aggregate"])) == expected


@pytest.mark.parametrize("first", [{}, {"execution.checkpointing.dir": None}])
@pytest.mark.parametrize("second", ["later", None])
def test_a_savepoint_moves_and_changes_parallelism_and_host(tmp_path, first, second):
    here, there = tmp_path / "here", tmp_path / "there"
    here.mkdir()
    jobs.write_input(here)
    jobs.stop_midway(here, SCRIPT, {**SAVEPOINTS, **first, "parallelism.default": 3})
    jobs.run(here, command=[jobs.HEADRACE, "compile", "job.sql", "-o", "job"])
    shutil.copytree(here, there, copy_function=shutil.copy, ignore=shutil.ignore_patterns("checkpoints"))
    (savepoint,) = there.glob("savepoints/savepoint-*")
    settings = {"execution.state-recovery.path": savepoint, "execution.checkpointing.dir": second}
    if second:
        jobs.stop_midway(there, None, settings, command=["./job"])
        shutil.rmtree(savepoint)
    jobs.run(there, None, {**settings, "parallelism.default": 2}, command=["./job"])
    assert jobs.committed(there) == jobs.undisturbed(there, SCRIPT)


def test_what_had_finished_in_a_savepoint_stays_finished_and_it_is_used_once(tmp_path):
    jobs.write_input(tmp_path)
    script = jobs.file_table("one", "id INT", "out/one", "csv") + "INSERT INTO one VALUES (1);" + SCRIPT
    jobs.stop_midway(tmp_path, script, {"execution.checkpointing.dir": "first"})
    for start in ("first", "checkpoints", "first"):
        jobs.stop_midway(tmp_path, None, {"execution.state-recovery.path": start})
    jobs.run(tmp_path)
    assert jobs.committed(tmp_path) == jobs.undisturbed(tmp_path, script)


def test_a_missing_savepoint_is_no_fresh_start(tmp_path):
    jobs.write_input(tmp_path)
    report = jobs.run(tmp_path, SCRIPT, {"execution.state-recovery.path": "nowhere"}, status=1).stderr
    assert "nowhere: error: there is no savepoint or checkpoint here" in report


def test_the_memory_budget_names_what_grew_and_loses_nothing(tmp_path):
    script = (
        "CREATE TABLE t (id INT) WITH ('connector' = 'datagen', 'rows-per-second' = '1000000000',"
        " 'fields.id.kind' = 'sequence', 'fields.id.start' = '1', 'fields.id.end' = '200000');\n"
        + jobs.file_table("last_one", "n BIGINT", "out/last_one", "debezium-json")
        + "INSERT INTO last_one SELECT n FROM (SELECT COUNT(*) AS n FROM\n"
        "(SELECT DISTINCT RPAD(CAST(id AS STRING), 1000, '.') FROM t)) WHERE n = 200000"
    )
    settings = {"execution.checkpointing.interval": "1 h"}
    report = jobs.run(tmp_path, script, {**settings, "headrace.memory.budget": "100 mb"}, status=1).stderr
    assert "reached its memory budget of 100 MiB: the GROUP BY at job.sql:4:" in report
    assert "resuming" in jobs.run(tmp_path, None, settings).stderr
    assert jobs.folded(jobs.committed(tmp_path)["last_one"]) == {'{"n": 200000}': 1}
