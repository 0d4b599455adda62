"""JSON from one Kafka topic to another, as examples/kafka.sql does it.

python examples/kafka_to_kafka.py [BROKERS]
"""

import sys

from headrace.datastream import StreamExecutionEnvironment
from headrace.table import StreamTableEnvironment
from headrace.table.expressions import col

brokers = sys.argv[1] if len(sys.argv) > 1 else "localhost:9092"

env = StreamExecutionEnvironment.get_execution_environment()
tables = StreamTableEnvironment.create(env)

tables.execute_sql(f"""
    CREATE TABLE payments (id BIGINT, customer STRING, amount DOUBLE) WITH (
      'connector' = 'kafka',
      'topic' = 'payments',
      'properties.bootstrap.servers' = '{brokers}',
      'properties.group.id' = 'large-payments',
      'scan.startup.mode' = 'latest-offset',
      'format' = 'json')""")
tables.execute_sql(f"""
    CREATE TABLE large_payments (id BIGINT, customer STRING, amount DOUBLE) WITH (
      'connector' = 'kafka',
      'topic' = 'large-payments',
      'properties.bootstrap.servers' = '{brokers}',
      'format' = 'json')""")

large = tables.from_path("payments").filter(col("amount") >= 100)
large.select(col("id"), col("customer").upper_case, col("amount")).execute_insert("large_payments").wait()
