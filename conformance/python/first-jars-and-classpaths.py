"""Name jar files through config keys and through the stream environment, then run a job."""

import tempfile
import zipfile
from pathlib import Path

from pyflink.common.typeinfo import Types
from pyflink.datastream import StreamExecutionEnvironment
from pyflink.table import StreamTableEnvironment

folder = Path(tempfile.mkdtemp())


def empty_jar(name):
    with zipfile.ZipFile(folder / name, "w") as jar:
        jar.writestr("META-INF/MANIFEST.MF", "Manifest-Version: 1.0\n")
    return (folder / name).as_uri()


env = StreamExecutionEnvironment.get_execution_environment()
env.set_parallelism(1)
env.add_jars(empty_jar("source.jar"), empty_jar("sink.jar"))
env.add_classpaths(empty_jar("shared.jar"))

t_env = StreamTableEnvironment.create(env)
configuration = t_env.get_config().get_configuration()
configuration.set_string("pipeline.jars", empty_jar("connector.jar") + ";" + empty_jar("format.jar"))
configuration.set_string("pipeline.classpaths", empty_jar("functions.jar"))

t_env.create_temporary_view("depths", env.from_collection([4, 11, 7, 19], Types.INT()))
deep = t_env.sql_query("SELECT f0 AS metres, f0 * 100 AS centimetres FROM depths WHERE f0 > 5")
t_env.to_data_stream(deep).print()
env.execute("depths")
