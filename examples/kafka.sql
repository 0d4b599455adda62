-- JSON from one Kafka topic to another. From the project's folder, each in a terminal of its own:
--   ./dev kafka payments
--   ./dev run -D brokers=localhost:9092 examples/kafka.sql
--   kcat -b localhost:9092 -C -t large-payments
--   echo '{"id": 1, "customer": "ada", "amount": 250.5}' | kcat -b localhost:9092 -P -t payments
-- As an executable that needs nothing else:
--   build/bin/headrace compile examples/kafka.sql -o large-payments
--   ./large-payments -D brokers=localhost:9092

CREATE TABLE payments (
  id BIGINT,
  customer STRING,
  amount DOUBLE
) WITH (
  'connector' = 'kafka',
  'topic' = 'payments',
  'properties.bootstrap.servers' = '${brokers}',
  'properties.group.id' = 'large-payments',
  'scan.startup.mode' = 'latest-offset',
  'format' = 'json'
);

CREATE TABLE large_payments (
  id BIGINT,
  customer STRING,
  amount DOUBLE
) WITH (
  'connector' = 'kafka',
  'topic' = 'large-payments',
  'properties.bootstrap.servers' = '${brokers}',
  'format' = 'json'
);

INSERT INTO large_payments
SELECT id, UPPER(customer), amount FROM payments WHERE amount >= 100;
