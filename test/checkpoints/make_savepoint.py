"""Makes savepoints/version-N.zip for a new version of the format: python3 make_savepoint.py N"""

import json
import shutil
import sys
import tempfile
from pathlib import Path

import jobs
import operators

MERGING = ("aggregate", "top_n", "latest", "normalized", "materialized")
SCRIPTS = {
    "plain": jobs.script_for(operators.QUERIES),
    "mini-batch": "SET 'table.exec.mini-batch.enabled' = 'true';\n"
    + jobs.script_for({name: operators.QUERIES[name] for name in MERGING}),
}

if __name__ == "__main__":
    archive = Path(__file__).parent / f"savepoints/version-{sys.argv[1]}"
    assert not archive.with_suffix(".zip").exists(), "a released savepoint is never made again"
    with tempfile.TemporaryDirectory() as scratch:
        for name, script in SCRIPTS.items():
            folder = Path(scratch, name)
            folder.mkdir()
            jobs.write_input(folder, count=600)
            settings = {"pipeline.max-parallelism": 2, "execution.checkpointing.interval": "1 h"}
            jobs.stop_midway(folder, script, settings, step=90 if name == "plain" else 60)
            (folder / "checkpoints").rename(folder / "savepoint")
            lines = {sink: len(rows) for sink, rows in jobs.committed(folder).items()}
            (folder / "committed.json").write_text(json.dumps(lines))
            shutil.rmtree(folder / "out")
        shutil.make_archive(str(archive), "zip", scratch)
