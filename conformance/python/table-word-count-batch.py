"""Count words in batch mode and print the most frequent ones."""

from pyflink.table import EnvironmentSettings, TableEnvironment
from pyflink.table.expressions import col, lit

t_env = TableEnvironment.create(EnvironmentSettings.in_batch_mode())
t_env.get_config().set("parallelism.default", "1")

text = "the water turns the wheel and the wheel turns the stone and the stone grinds"
words = t_env.from_elements([(w,) for w in text.split()], ["word"])

counts = (
    words.group_by(col("word"))
    .select(col("word"), lit(1).count.alias("times"))
    .order_by(col("times").desc, col("word").asc)
)

counts.fetch(3).execute().print()
counts.offset(3).fetch(2).execute().print()
words.where(col("word") == "sail").execute().print()
