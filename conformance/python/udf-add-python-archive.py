"""Ship a small model with add_python_archive and load it in a UDF's open()."""

import json
import os
import tempfile
import zipfile

from pyflink.table import DataTypes, EnvironmentSettings, TableEnvironment
from pyflink.table.udf import ScalarFunction, udf

archive = os.path.join(tempfile.mkdtemp(), "frost.zip")
with zipfile.ZipFile(archive, "w") as z:
    z.writestr("v1/weights.json", json.dumps({"bias": 1.5, "weights": [-0.5, -0.25]}))


class FrostRisk(ScalarFunction):
    def open(self, function_context):
        with open("model/v1/weights.json") as f:
            self.model = json.load(f)

    def eval(self, *features):
        return self.model["bias"] + sum(w * x for w, x in zip(self.model["weights"], features))


t_env = TableEnvironment.create(EnvironmentSettings.in_streaming_mode())
t_env.get_config().set("parallelism.default", "1")
t_env.add_python_archive(archive, "model")
t_env.create_temporary_function("frost_risk", udf(FrostRisk(), result_type=DataTypes.DOUBLE()))

nights = t_env.from_elements(
    [("orchard", -2.0, 1.0), ("ridge", 1.0, 12.0), ("hollow", 0.5, 0.0)], ["site", "celsius", "wind"]
)
t_env.create_temporary_view("nights", nights)
t_env.execute_sql("SELECT site, frost_risk(celsius, wind) AS risk FROM nights").print()
