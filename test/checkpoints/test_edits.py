"""A job is stopped, edited, and resumed."""

import json
import re

import jobs
import pytest
from operators import QUERIES, grouped, ranked, window

TOTALS = (
    "SELECT k, COUNT(*) AS n, SUM(v) AS s, COUNT(v) AS c, MAX(note) AS m, COUNT(DISTINCT v) AS d"
    " FROM events GROUP BY k"
)
PAIRS = "SELECT e.id, e.k, e.note, o.v, o.note AS other FROM events e JOIN others o ON e.id = o.id * 3"
CHANGES = "(SELECT MOD(id, 500) AS g, SUM(v) AS s, MAX(note) AS m FROM events GROUP BY MOD(id, 500))"
MANY = "MAX(note) AS m, SUM(v) AS s, COUNT(*) AS n"
KEPT = {
    "a column": (
        TOTALS,
        TOTALS.replace("SELECT k,", "SELECT UPPER(k) AS u, SUM(v) / COUNT(v) AS a, k AS renamed,"),
    ),
    "fewer accumulators": (TOTALS, "SELECT COUNT(DISTINCT v) AS d, k, SUM(v) AS s FROM events GROUP BY k"),
    "a filter of results": (TOTALS, f"{TOTALS} HAVING COUNT(*) > 100"),
    "a filter of keys": (TOTALS, f"SELECT k, n, s, c, m, d FROM ({TOTALS}) WHERE k < 'key 5'"),
    "a filter of a join": (PAIRS, f"{PAIRS} WHERE o.v > 50 AND e.k <> 'key 1'"),
    "fewer columns of a join": (
        PAIRS,
        "SELECT e.note, o.note AS other FROM events e JOIN others o ON e.id = o.id * 3",
    ),
    "fewer columns of changes": (
        f"SELECT c.g, c.s, c.m, o.note FROM {CHANGES} c JOIN others o ON c.g = o.id",
        f"SELECT c.g, c.m, o.note FROM {CHANGES} c JOIN others o ON c.g = o.id",
    ),
    "fewer columns of a top": (
        ranked("k, id, note, n", "events", "PARTITION BY k", "v DESC, id", 30),
        ranked("id, k", "events", "PARTITION BY k", "v DESC, id", 30) + " AND k <> 'key 3'",
    ),
    "fewer columns of the latest": (QUERIES["latest"], QUERIES["latest"].replace("k, id, note", "id, k")),
    **{
        f"{name} windows": (
            grouped(MANY, windows),
            grouped("COUNT(*) AS n, 2 * SUM(v) AS s", windows) + " HAVING k > 'key 2'",
        )
        for name, windows in {
            "tumbling": window("TUMBLE", 200),
            "hopping": window("HOP", 10, 300),
            "session": window("SESSION", 40),
        }.items()
    },
}
LOST = {
    "an accumulator": (
        TOTALS,
        TOTALS.replace("MAX(note)", "MIN(note)"),
        "does not hold `min(events.note): STRING",
    ),
    "a filter of the input": (
        TOTALS,
        TOTALS.replace("GROUP BY", "WHERE v > 5 GROUP BY"),
        "nothing in the job computes",
    ),
    "other keys": (TOTALS, TOTALS + ", v", "nothing in the job computes"),
    "no filter of keys": (
        f"{TOTALS} HAVING k < 'key 5'",
        TOTALS,
        "only the rows that passed `(events.k < 'key 5'",
    ),
    "a column of a join": (
        PAIRS,
        PAIRS.replace("o.v,", "o.k AS o,"),
        "does not hold `right.others.k: STRING",
    ),
    "a longer top": (
        QUERIES["top_n"],
        QUERIES["top_n"].replace("<= 3", "<= 4"),
        "was kept as `top changes 3 by",
    ),
}


def edit(folder, before, after, settings=(), status=0):
    """Gives the report, and how many lines there had been."""
    jobs.write_input(folder)
    jobs.stop_midway(folder, jobs.script_for({"rows_out": before}), step=130)
    earlier = len(jobs.committed(folder)["rows_out"])
    return jobs.run(folder, jobs.script_for({"rows_out": after}), settings, status=status).stderr, earlier


@pytest.mark.parametrize("name", KEPT)
def test_state_that_covers_the_new_plan_is_kept(tmp_path, name):
    report, earlier = edit(tmp_path, *KEPT[name])
    assert "starts empty" not in report
    later = jobs.committed(tmp_path)["rows_out"][earlier:]
    expected = jobs.undisturbed(tmp_path, jobs.script_for({"rows_out": KEPT[name][1]}))["rows_out"]
    assert later and later == expected[-len(later) :]


@pytest.mark.parametrize("name", LOST)
def test_state_that_does_not_is_named_and_dropped_only_when_asked(tmp_path, name):
    before, after, reason = LOST[name]
    report, _ = edit(tmp_path, before, after, status=1)
    assert " at job.sql:" in report and reason in report, report
    setting = "execution.state-recovery.ignore-unclaimed-state"
    assert setting in report
    assert "dropping the state of the" in jobs.run(tmp_path, None, {setting: "true"}).stderr


def test_another_insert_leaves_the_others_as_they_were(tmp_path):
    jobs.write_input(tmp_path)
    first = {"totals": TOTALS, "pairs": PAIRS}
    jobs.stop_midway(tmp_path, jobs.script_for(first), step=130)
    more = {"again": TOTALS + " HAVING k = 'key 1'", "counted": "SELECT COUNT(*) AS n FROM events", **first}
    separate = jobs.file_table("ids", "id INT", "out/ids", "csv") + "INSERT INTO ids SELECT id FROM others"
    assert jobs.run(tmp_path, jobs.script_for(more) + separate).stderr.count("starts empty") == 1
    found, expected = jobs.committed(tmp_path), jobs.undisturbed(tmp_path, jobs.script_for(more) + separate)
    assert all(sorted(found[name]) == sorted(expected[name]) for name in (*first, "ids"))
    assert found["again"][-1] == expected["again"][-1]
    assert int(json.loads(found["counted"][-1])["after"]["c0"]) < 1500


def test_a_table_with_a_hint_is_another_table(tmp_path):
    jobs.write_input(tmp_path)
    jobs.stop_midway(tmp_path, jobs.script_for({"totals": TOTALS}), step=130)
    hinted = TOTALS.replace("FROM events", "FROM events /*+ OPTIONS('path' = 'others') */")
    script = jobs.script_for({"hinted": hinted, "totals": TOTALS})
    assert "table 'hinted' gets only the changes from here on" in jobs.run(tmp_path, script).stderr
    assert jobs.committed(tmp_path) == jobs.undisturbed(tmp_path, script)


IDS = jobs.SOURCES + "".join(jobs.file_table(name, "id INT", f"out/{name}", "csv") for name in "ab")
A, B = (f"INSERT INTO {name} SELECT id FROM events;" for name in "ab")


@pytest.mark.parametrize(
    ("before", "after", "report"),
    [
        (A, A.replace("id", "-id") + A.replace(";", " WHERE id > 0;"), "2 statements could now be that job"),
        (f"EXECUTE STATEMENT SET BEGIN {A}{B} END", A + B, "2 statements could now be that job"),
        (
            f"EXECUTE STATEMENT SET BEGIN {A}{B} END",
            A,
            "the INSERT into table 'b': this statement no longer has it",
        ),
    ],
    ids=["same sink", "split set", "smaller set"],
)
def test_edits_that_could_repeat_rows_are_refused(tmp_path, before, after, report):
    jobs.write_input(tmp_path)
    jobs.stop_midway(tmp_path, IDS + before)
    assert report in jobs.run(tmp_path, IDS + after, status=1).stderr


def test_local_windows_keep_their_zone(tmp_path):
    jobs.write_input(tmp_path)
    script = jobs.script_for({"tumble": QUERIES["tumble"]}).replace("TIMESTAMP(3)", "TIMESTAMP_LTZ(3)")
    for path in tmp_path.glob("events/*"):
        path.write_text(re.sub(r"(:\d\d\.\d+)\n", r"\1Z\n", path.read_text()))
    jobs.stop_midway(tmp_path, script)
    report = jobs.run(tmp_path, None, {"table.local-time-zone": "Asia/Tokyo"}, status=1).stderr
    assert "its windows are in another 'table.local-time-zone'" in report
