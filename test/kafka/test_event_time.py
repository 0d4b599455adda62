from cluster import eventually

COLUMNS = "s INT, ts AS TO_TIMESTAMP_LTZ(s, 0), WATERMARK FOR ts AS ts"
LIVE = {"format": "csv", "scan.bounded.mode": None}
COUNTS = """
    SELECT MINUTE(window_start), COUNT(*) FROM TUMBLE(TABLE t, DESCRIPTOR(ts), INTERVAL '1' MINUTE)
    GROUP BY window_start, window_end"""


def at(partition, *seconds):
    return [{"value": str(second), "partition": partition} for second in seconds]


def uneven_topic(kafka):
    """Two partitions are ten minutes on, one is still in the first minute, and one is empty."""
    ahead = range(0, 630, 30)
    return kafka.topic(*at(0, *ahead), *at(1, *ahead), *at(2, 5, 10), partitions=4)


def test_a_job_says_which_partitions_it_waits_for(kafka):
    topic = uneven_topic(kafka)
    with kafka.running(kafka.table("t", COLUMNS, topic, LIVE) + COUNTS) as job:
        note = eventually(job.errors.read_text)
        assert f"topic '{topic}', partition 2, which is 9 min 50 s behind" in note
        assert f"topic '{topic}', partition 3, which has had no row" in note
        assert job.rows() == []

        kafka.send(topic, *at(2, 50, 70, 130), *at(3, 20, 200))
        eventually(lambda: len(job.rows()) == 2)
        assert job.stop() == 0
        assert job.rows() == [["0", "8"], ["1", "5"]]
        assert "late" not in job.errors.read_text()


def test_idle_partitions_are_left_out(kafka):
    script = "SET 'table.exec.source.idle-timeout' = '1 s';" + kafka.table(
        "t", COLUMNS, uneven_topic(kafka), LIVE
    )
    with kafka.running(script + COUNTS) as job:
        eventually(lambda: len(job.rows()) == 10)
        assert job.stop() == 0
        assert job.rows() == [[str(minute), "6" if minute == 0 else "4"] for minute in range(10)]


def test_bounded_partitions_close_every_window(kafka):
    rows = kafka.rows(kafka.table("t", COLUMNS, uneven_topic(kafka), {"format": "csv"}) + COUNTS)
    assert [count for _, count in rows] == ["6", *["4"] * 9, "2"]
