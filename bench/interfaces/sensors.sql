-- sensors.cpp and sensors.py are the same job. Each reads sensor.csv in the current folder.
CREATE TABLE sensor (id STRING, ts BIGINT, reading DOUBLE)
WITH ('connector' = 'filesystem', 'path' = 'sensor.csv', 'format' = 'csv');

CREATE TABLE averages (id STRING, readings BIGINT, average DOUBLE) WITH ('connector' = 'blackhole');

INSERT INTO averages
SELECT id, COUNT(ts) AS readings, ROUND(AVG(reading * 9 / 5 + 32), 2) AS average
FROM sensor
WHERE reading BETWEEN 0 AND 150 AND id <> 'broken'
GROUP BY id;
