"""Show which Python value each SQL type becomes in collect()."""

from pyflink.table import EnvironmentSettings, TableEnvironment

t_env = TableEnvironment.create(EnvironmentSettings.in_batch_mode())
t_env.get_config().set("parallelism.default", "1")

result = t_env.execute_sql("""
    SELECT TRUE AS flag, CAST(7 AS TINYINT) AS tiny, 42 AS whole, 9000000000 AS big,
           CAST(0.1 AS FLOAT) AS single, CAST(0.1 AS DOUBLE) AS twice,
           CAST(12.5 AS DECIMAL(8, 3)) AS price, 'weir' AS word, X'0AFF' AS octets,
           DATE '2024-02-29' AS leap_day, TIME '06:30:15' AS alarm,
           TIMESTAMP '2024-02-29 06:30:15.250' AS moment,
           ARRAY[3, 1, 2] AS numbers, MAP['a', 1.5] AS lookup,
           CAST(ROW(5, 'five') AS ROW<n INT, name STRING>) AS pair,
           ARRAY[ARRAY[1], ARRAY[2, 3]] AS nested, CAST(NULL AS STRING) AS nothing
""")
names = result.get_resolved_schema().get_column_names()
with result.collect() as rows:
    for row in rows:
        for name, value in zip(names, row):
            print(name, type(value).__name__, repr(value))
