"""Join books to loans in the four usual ways in batch mode."""

from pyflink.table import EnvironmentSettings, TableEnvironment
from pyflink.table.expressions import col

t_env = TableEnvironment.create(EnvironmentSettings.in_batch_mode())
t_env.get_config().set("parallelism.default", "1")

books = t_env.from_elements([(1, "Atlas"), (2, "Herbal"), (3, "Almanac")], ["id", "title"])
loans = t_env.from_elements([(1, 14), (1, 3), (3, 7), (9, 21)], ["book", "days"])
same_book = col("id") == col("book")


def show(label, table):
    with table.select(col("title"), col("days")).execute().collect() as rows:
        print(label, sorted((tuple(row) for row in rows), key=str))


show("inner", books.join(loans).where(books.id == loans.book))
show("left", books.left_outer_join(loans, same_book & (col("days") > 5)))
show("right", books.right_outer_join(loans, same_book))
show("full", books.full_outer_join(loans, same_book))
