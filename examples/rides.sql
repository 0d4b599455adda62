-- The distance ridden from each dock in every ten minutes. One ride is reported too late to count.
CREATE TABLE rides (dock STRING, km INT, ts TIMESTAMP(3), WATERMARK FOR ts AS ts - INTERVAL '2' MINUTE)
WITH ('connector' = 'filesystem', 'path' = 'examples/rides.csv', 'format' = 'csv');

SELECT dock, window_start, SUM(km) AS km
FROM TUMBLE(TABLE rides, DESCRIPTOR(ts), INTERVAL '10' MINUTE)
GROUP BY dock, window_start, window_end;
