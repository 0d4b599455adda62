"""Committed output is an undisturbed run's, however often and wherever the job is ended.

KILLS and SEED in the environment make the run longer, or another.
"""

import os
import random
from collections import Counter

import jobs
import operators
import pytest

KILLS = int(os.environ.get("KILLS", "40"))
SEED = int(os.environ.get("SEED", "1"))


def assert_is_start_of(folder, expected):
    for name, lines in jobs.committed(folder).items():
        assert lines == expected[name][: len(lines)], name


def assert_is_all_of(folder, expected):
    assert jobs.committed(folder) == expected
    assert not list(folder.glob("out/**/.*"))


def test_every_operator_survives_random_faults(tmp_path):
    chance, ends = random.Random(SEED), Counter()
    jobs.write_input(tmp_path, SEED, 4000)
    names = list(operators.QUERIES)
    while ends["kills"] < KILLS:
        chance.shuffle(names)
        for group in (names[::3], names[1::3], names[2::3]):
            merges = chance.random() < 0.3
            script = "SET 'table.exec.mini-batch.enabled' = 'true';\n" * merges
            script += jobs.script_for({name: operators.QUERIES[name] for name in group})
            expected = jobs.undisturbed(tmp_path, script)
            assert merges or all(expected.values())
            jobs.restart(tmp_path)
            (tmp_path / "job.sql").write_text(script)
            jobs.run(tmp_path, command=[jobs.HEADRACE, "compile", "job.sql", "-o", "job"])

            def next_fault():
                kind = chance.choice(["kill", "kill", "timer", "timer", "tear", "full", "sync", "term"])
                return f"{kind} {chance.randint(1, {'timer': 50_000, 'sync': 80}.get(kind, 200))}"

            ends += jobs.until_finished(
                tmp_path,
                [["./job"], ["./job"], [jobs.HEADRACE, "run", "job.sql"]],
                next_fault,
                chance,
                after_each=lambda expected=expected: assert_is_start_of(tmp_path, expected),
            )
            assert_is_all_of(tmp_path, expected)
    print(dict(ends))


@pytest.mark.parametrize("kind", ["tear", "full", "sync"])
def test_a_fault_at_each_step_of_the_commits(tmp_path, kind):
    jobs.write_input(tmp_path, count=600)
    script = jobs.script_for({name: operators.QUERIES[name] for name in ("plain", "tumble")})
    expected = jobs.undisturbed(tmp_path, script)
    for step in range(1, 30 if kind == "sync" else 50):
        jobs.restart(tmp_path)
        if jobs.run(tmp_path, script, fault=f"{kind} {step}", status=None).returncode == 0:
            break
        assert_is_start_of(tmp_path, expected)
        jobs.run(tmp_path)
        assert_is_all_of(tmp_path, expected)
    assert step > 15


@pytest.mark.parametrize(
    "sink",
    [
        "PARTITIONED BY (k) WITH ('connector' = 'filesystem', 'path' = 'out', 'format' = 'csv',"
        " 'sink.partition-commit.policy.kind' = 'success-file', 'sink.partition-commit.delay' = '1 h')",
        "WITH ('connector.type' = 'filesystem', 'connector.path' = 'out/one', 'format.type' = 'csv')",
    ],
)
@pytest.mark.parametrize("mode", ["streaming", "batch"])
def test_other_file_sinks_and_several_statements(tmp_path, sink, mode):
    jobs.write_input(tmp_path)
    (tmp_path / "job.sql").write_text(
        jobs.SOURCES
        + f"CREATE TABLE a (id INT, k STRING) {sink};"
        + jobs.file_table("b", "id INT", "out/b", "csv")
        + "INSERT INTO b SELECT id FROM others; INSERT INTO a SELECT id, k FROM events;"
        + "INSERT INTO b VALUES (1500), (1501)"
    )
    chance = random.Random(SEED)
    faults = (f"kill {chance.randint(1, most)}" for most in range(20, 10_000, 15))
    command = [jobs.HEADRACE, "run", "job.sql", f"-Dexecution.runtime-mode={mode}"]
    assert jobs.until_finished(tmp_path, [command], lambda: next(faults), chance)["kills"] > 2
    files = [path for path in tmp_path.glob("out/**/*") if path.is_file()]
    ids = Counter(int(line.split(",")[0]) for path in files for line in path.read_text().splitlines())
    assert ids == Counter([*range(500), *range(1502)])
    assert len(list(tmp_path.glob("out/*/_SUCCESS"))) == (12 if "PARTITIONED" in sink else 0)


def test_processing_time_windows_and_made_up_rows(tmp_path):
    (tmp_path / "job.sql").write_text(
        "CREATE TABLE t (id INT, at_time AS PROCTIME()) WITH ('connector' = 'datagen',"
        " 'rows-per-second' = '20000',"
        " 'fields.id.kind' = 'sequence', 'fields.id.start' = '1', 'fields.id.end' = '4000');"
        + jobs.file_table("sums", "total INT", "out/sums", "csv")
        + "INSERT INTO sums SELECT SUM(id) FROM t GROUP BY MOD(id, 5),"
        " TUMBLE(at_time, INTERVAL '0.03' SECOND)"
    )
    chance = random.Random(SEED)
    faults = (f"timer {chance.randint(1, most)}" for most in range(60_000, 10**8, 2_000))
    command = [jobs.HEADRACE, "run", "job.sql"]
    assert jobs.until_finished(tmp_path, [command], lambda: next(faults), chance)["kills"] > 2
    assert sum(map(int, jobs.committed(tmp_path)["sums"])) == sum(range(4001))


def test_a_flipped_bit_is_always_refused(tmp_path):
    jobs.write_input(tmp_path)
    jobs.stop_midway(tmp_path, jobs.script_for({"aggregate": operators.QUERIES["aggregate"]}))
    before, chance = jobs.committed(tmp_path), random.Random(SEED)
    files = [*tmp_path.glob("checkpoints/job-1/checkpoint-*"), *tmp_path.glob("checkpoints/job-1/state-*")]
    assert len(files) == 2
    for path in files * (KILLS // 2):
        sound = path.read_bytes()
        damaged = bytearray(sound)
        damaged[chance.randrange(len(sound))] ^= 1 << chance.randrange(8)
        path.write_bytes(damaged)
        report = jobs.run(tmp_path, status=1).stderr
        assert (
            f"{path.name}: error: checkpoint" in report and "is damaged" in report and "start over" in report
        )
        path.write_bytes(sound)
    assert jobs.committed(tmp_path) == before
