"""Summarise door counts in five-second tumbling event-time windows."""

from pyflink.common import Time, Types, WatermarkStrategy
from pyflink.common.watermark_strategy import TimestampAssigner
from pyflink.datastream import ProcessWindowFunction, StreamExecutionEnvironment
from pyflink.datastream.window import TumblingEventTimeWindows


class EntryTime(TimestampAssigner):
    def extract_timestamp(self, value, record_timestamp):
        return value[1]


class Summary(ProcessWindowFunction):
    def process(self, key, context, elements):
        people = [e[2] for e in elements]
        yield key, context.window().start, context.window().end, len(people), sum(people)


env = StreamExecutionEnvironment.get_execution_environment()
env.set_parallelism(1)

entries = env.from_collection(
    [("front", 100, 2), ("side", 1200, 1), ("front", 4999, 3), ("front", 5000, 4), ("side", 16000, 6)],
    Types.TUPLE([Types.STRING(), Types.LONG(), Types.INT()]),
)

summaries = (
    entries.assign_timestamps_and_watermarks(
        WatermarkStrategy.for_monotonous_timestamps().with_timestamp_assigner(EntryTime())
    )
    .key_by(lambda e: e[0], key_type=Types.STRING())
    .window(TumblingEventTimeWindows.of(Time.seconds(5)))
    .process(Summary(), Types.TUPLE([Types.STRING(), Types.LONG(), Types.LONG(), Types.INT(), Types.INT()]))
)

with summaries.execute_and_collect() as results:
    for summary in sorted(results):
        print(summary)
