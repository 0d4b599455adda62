-- A running count and average for each sensor. Run it from the project's folder:
--   ./dev run examples/sensors.sql

CREATE TABLE sensors (
  id STRING,
  `timestamp` BIGINT,
  temperature DOUBLE
) WITH (
  'connector' = 'filesystem',
  'path' = 'examples/sensors.csv',
  'format' = 'csv'
);

-- Each new reading retracts a sensor's old row (-U) and adds its new one (+U).
SELECT id, COUNT(*) AS readings, ROUND(AVG(temperature), 2) AS average
FROM sensors
WHERE temperature BETWEEN -50 AND 150  -- anything else is a broken sensor
GROUP BY id;
