"""Keep a running word count with flat_map, map, key_by and reduce."""

from pyflink.common import Types
from pyflink.datastream import StreamExecutionEnvironment

env = StreamExecutionEnvironment.get_execution_environment()
env.set_parallelism(1)


def split(line):
    yield from line.lower().split()


env.from_collection(["Rain fills the pond", "The pond feeds the race", ""], Types.STRING()).flat_map(
    split, output_type=Types.STRING()
).filter(lambda word: word != "fills").map(
    lambda word: (word, 1), output_type=Types.TUPLE([Types.STRING(), Types.INT()])
).key_by(lambda pair: pair[0]).reduce(lambda a, b: (a[0], a[1] + b[1])).print()
env.execute("word count")
