"""Streams: the environment that holds a job's settings, and the ways into and out of tables."""

from typing import TYPE_CHECKING

from headrace import _unbuilt
from headrace.datastream.checkpoint_config import CheckpointConfig
from headrace.datastream.checkpointing_mode import CheckpointingMode
from headrace.datastream.data_stream import DataStream, DataStreamSink
from headrace.datastream.execution_mode import RuntimeExecutionMode
from headrace.datastream.externalized_checkpoint_retention import ExternalizedCheckpointRetention
from headrace.datastream.stream_execution_environment import StreamExecutionEnvironment

__all__ = [
    "CheckpointConfig",
    "CheckpointingMode",
    "DataStream",
    "DataStreamSink",
    "ExternalizedCheckpointRetention",
    "RuntimeExecutionMode",
    "StreamExecutionEnvironment",
]

_unbuilt.modules(
    __name__,
    """async_data_stream async_retry_predicates async_retry_strategies
    checkpoint_storage connectors connectors.base connectors.file_system connectors.jdbc
    connectors.kafka connectors.number_seq formats formats.avro formats.csv formats.json formats.orc
    formats.parquet functions output_tag slot_sharing_group state state_backend time_domain timerservice
    window""",
)
if not TYPE_CHECKING:
    __getattr__ = _unbuilt.names(
        __name__,
        """AggregateFunction AsyncDataStream AsyncFunction AsyncRetryPredicate AsyncRetryStrategy
        BroadcastConnectedStream BroadcastProcessFunction BroadcastStream CheckpointStorage CoFlatMapFunction
        CoMapFunction CoProcessFunction ConnectedStreams CountWindow CustomCheckpointStorage
        CustomStateBackend EmbeddedRocksDBStateBackend FileSystemCheckpointStorage FilterFunction
        FlatMapFunction GlobalWindow HashMapStateBackend JobManagerCheckpointStorage KeySelector
        KeyedBroadcastProcessFunction KeyedCoProcessFunction KeyedProcessFunction KeyedStream MapFunction
        MemorySize MergingWindowAssigner OutputTag Partitioner PredefinedOptions ProcessFunction
        ProcessWindowFunction ReduceFunction RuntimeContext SinkFunction SlotSharingGroup SourceFunction
        StateBackend TimeCharacteristic TimeDomain TimeWindow TimerService Trigger TriggerResult Window
        WindowAssigner WindowFunction WindowedStream""",
    )
