"""What a release has stored, every later one reads."""

import json
import shutil
from pathlib import Path

import jobs
import pytest


@pytest.mark.parametrize(
    "archive", sorted(Path(__file__).parent.glob("savepoints/*.zip")), ids=lambda path: path.stem
)
@pytest.mark.parametrize("effort", ["low", "high"])
def test_a_released_savepoint_gives_the_rest_of_the_output(tmp_path, archive, effort):
    shutil.unpack_archive(archive, tmp_path)
    for folder in list(tmp_path.iterdir()):
        script, before = (folder / "job.sql").read_text(), json.loads((folder / "committed.json").read_text())
        settings = {"pipeline.max-parallelism": 2}
        restoring = {
            **settings,
            "execution.state-recovery.path": "savepoint",
            "headrace.compile.effort": effort,
        }
        assert "starts empty" not in jobs.run(folder, None, restoring).stderr
        expected = {
            sink: lines[before[sink] :] for sink, lines in jobs.undisturbed(folder, script, settings).items()
        }
        assert all(expected.values()) and jobs.committed(folder) == expected
