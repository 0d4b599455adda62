"""Count heartbeats in keyed state and report each device a minute after its first one."""

from pyflink.common import Duration, Types, WatermarkStrategy
from pyflink.common.watermark_strategy import TimestampAssigner
from pyflink.datastream import KeyedProcessFunction, StreamExecutionEnvironment
from pyflink.datastream.state import ValueStateDescriptor


class BeatTime(TimestampAssigner):
    def extract_timestamp(self, value, record_timestamp):
        return value[1]


class Report(KeyedProcessFunction):
    def open(self, runtime_context):
        self.beats = runtime_context.get_state(ValueStateDescriptor("beats", Types.INT()))

    def process_element(self, value, ctx):
        seen = self.beats.value()
        if seen is None:
            seen = 0
            ctx.timer_service().register_event_time_timer(ctx.timestamp() + 60000)
        self.beats.update(seen + 1)
        yield f"{ctx.get_current_key()} beat {seen + 1} at {ctx.timestamp()}"

    def on_timer(self, timestamp, ctx):
        yield f"{ctx.get_current_key()} had {self.beats.value()} by {timestamp}"
        self.beats.clear()


env = StreamExecutionEnvironment.get_execution_environment()
env.set_parallelism(1)

beats = env.from_collection(
    [("valve", 3000), ("fan", 1000), ("valve", 9000), ("lamp", 2000), ("valve", 20000), ("fan", 15000)],
    Types.TUPLE([Types.STRING(), Types.LONG()]),
)
watermarks = WatermarkStrategy.for_bounded_out_of_orderness(Duration.of_seconds(10)).with_timestamp_assigner(
    BeatTime()
)

beats.assign_timestamps_and_watermarks(watermarks).key_by(
    lambda beat: beat[0], key_type=Types.STRING()
).process(Report(), output_type=Types.STRING()).print()
env.execute()
