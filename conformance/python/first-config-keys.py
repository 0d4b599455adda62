"""Set configuration keys in each of the usual ways, read them back and see one take effect."""

from pyflink.common import Configuration
from pyflink.table import EnvironmentSettings, TableEnvironment

base = Configuration()
base.set_string("pipeline.name", "tide-report")
base.set_integer("parallelism.default", 1)
settings = EnvironmentSettings.new_instance().in_streaming_mode().with_configuration(base).build()
t_env = TableEnvironment.create(settings)

config = t_env.get_config()
config.get_configuration().set_string("table.local-time-zone", "Asia/Shanghai")
config.get_configuration().set_boolean("table.exec.mini-batch.enabled", False)
config.set("table.exec.state.ttl", "1 h").set("harbour.name", "north quay")

print("streaming:", settings.is_streaming_mode())
for key in [
    "pipeline.name",
    "parallelism.default",
    "table.exec.state.ttl",
    "table.exec.mini-batch.enabled",
    "harbour.name",
    "harbour.depth",
]:
    print(key, "=", config.get(key, "(unset)"))
print(config.get_configuration().get_string("table.local-time-zone", "(unset)"))
print(config.get_configuration().contains_key("harbour.depth"))
print(config.get_local_timezone(), config.get_idle_state_retention())

with t_env.execute_sql("SELECT FROM_UNIXTIME(86400) AS high_tide").collect() as rows:
    for row in rows:
        print(row[0])
