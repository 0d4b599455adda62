"""Give a stream job a package folder and an archive, and use both in a map function."""

import tempfile
import zipfile
from pathlib import Path

from pyflink.common.typeinfo import Types
from pyflink.datastream import MapFunction, StreamExecutionEnvironment

folder = Path(tempfile.mkdtemp())
package = folder / "libs" / "textkit"
package.mkdir(parents=True)
(package / "__init__.py").write_text("")
(package / "clean.py").write_text("def words(s):\n    return s.lower().replace('!', '').split()\n")
with zipfile.ZipFile(folder / "lexicon.zip", "w") as z:
    z.writestr("scores.txt", "crisp 2\nwarm 1\nstale -3\n")


class Score(MapFunction):
    def open(self, runtime_context):
        # With no target folder, an archive is unpacked under its own file name.
        with open("lexicon.zip/scores.txt") as f:
            self.scores = {word: int(n) for word, n in map(str.split, f)}

    def map(self, review):
        from textkit.clean import words

        return review, sum(self.scores.get(w, 0) for w in words(review))


env = StreamExecutionEnvironment.get_execution_environment()
env.set_parallelism(1)
env.add_python_file(str(folder / "libs"))
env.add_python_archive(str(folder / "lexicon.zip"))

reviews = env.from_collection(["Warm and crisp!", "A bit stale", "Fine"], Types.STRING())
reviews.map(Score(), output_type=Types.TUPLE([Types.STRING(), Types.INT()])).print()
env.execute()
