"""Call Expression's methods and the functions of the DSL, and show each result."""

from decimal import Decimal

from pyflink.table import DataTypes, EnvironmentSettings, TableEnvironment
from pyflink.table import expressions as f
from pyflink.table.expression import (
    JsonExistsOnError,
    JsonQueryOnEmptyOrError,
    JsonQueryWrapper,
    JsonType,
    JsonValueOnEmptyOrError,
    TimeIntervalUnit,
    TimePointUnit,
)
from pyflink.table.expressions import col, lit

t_env = TableEnvironment.create(EnvironmentSettings.in_batch_mode())
t_env.get_config().set("parallelism.default", "1")
row = t_env.sql_query("""
    SELECT CAST(7 AS INT) AS n, CAST(2.25 AS DOUBLE) AS x, CAST(' Mill race ' AS STRING) AS s,
           CAST(NULL AS BOOLEAN) AS maybe, ARRAY[3, 1, 3] AS a, MAP['k', 1] AS m,
           CAST(ROW(5, 'five') AS ROW<id INT, word STRING>) AS r,
           TIMESTAMP '2024-02-29 06:30:15.250' AS t, '{"a": [1, 2], "b": "c"}' AS j
""")
n, x, s, maybe, a, m, r, t, j = map(col, ["n", "x", "s", "maybe", "a", "m", "r", "t", "j"])


def show(*expressions):
    result = row.select(*expressions)
    with result.execute().collect() as rows:
        for name, value in zip(result.get_resolved_schema().get_column_names(), next(rows)):
            print(name, repr(value))


show(
    *(-n, abs(-n), 1 + n, 10 - n, 2 * n, 15 / n, 15 % n, n**2, 2**n, s + "!", s + n),
    *(x.sqrt, x.sign, x.floor(), x.ceil(), x.round(places=1), x.truncate(), x.truncate(1), n.bin, n.hex),
    *(lit(8).log(2), f.log(8, 2), f.log(1), lit(1).log(), f.atan2(0, 1), f.negative(n), f.pi(), f.e()),
    *(~maybe, f.not_(maybe), maybe.is_null, maybe.is_not_null, maybe.is_true, maybe.is_not_true),
    *(maybe.is_false, maybe.is_not_false, maybe.if_null(True), True & maybe, True | maybe),
    *(
        n.between(1, 9),
        n.not_between(1, 9),
        n.in_(1, 7),
        (n > 1).then("big", "small"),
        f.coalesce(maybe, False),
    ),
)
show(
    *(s.upper_case, s.lower_case, s.init_cap, s.char_length, s.reverse, s.md5),
    *(
        s.trim(),
        s.trim_leading(),
        s.trim_trailing(),
        lit("xxax").trim("x"),
        s.ltrim(" M"),
        s.rtrim(),
        s.btrim(),
    ),
    *(s.substring(2), s.substring(begin_index=2, length=4), s.substr(7), s.left(3), s.right(3), s.repeat(2)),
    *(s.like("%race%"), s.similar(".*race.*"), s.regexp("r.c"), s.starts_with(" M"), s.ends_with("x")),
    *(lit("race").position(s), s.instr("race"), lit("l").locate(s), lit("l").locate(s, 5), s.concat("!")),
    *(s.replace("race", "pond"), s.translate("le", "LE"), s.overlay("Tail", 2), s.overlay("", 2, 5)),
    *(s.lpad(13, "*"), s.rpad(13, "*"), s.split_index(" ", 1), s.split(" "), lit("a=1,b=2").str_to_map()),
    *(s.regexp_replace("[aeiou]", "_"), s.regexp_extract("(r)(a)", 2), s.regexp_count("l"), s.to_base64),
    *(s.url_encode(), lit("http://h/p?q=1").parse_url("QUERY", "q"), s.encode("UTF-8"), lit(2).elt("a", "b")),
    *(f.concat(s, "a", "b"), f.concat_ws("-", s, "a"), lit("%d!").printf(n), s.sha2(256)),
)
show(
    *(a.at(1), a[2], a.cardinality, f.array(9).element, a.array_contains(1)),
    *(a.array_append(4), a.array_prepend(4), a.array_position(1), a.array_remove(3)),
    *(a.array_union(f.array(8)), a.array_max(), a.array_min(), a.array_except(f.array(1))),
    *(
        m.at("k"),
        m.map_keys,
        m.map_values,
        f.map_("p", 1, "q", 2),
        f.row(n, "b"),
        r.get("word"),
        r.get(0),
        r.id,
    ),
    *(t.extract(TimeIntervalUnit.DAY), t.ceil(TimeIntervalUnit.MINUTE), t - lit(2).days, t + lit(1).years),
    *(lit("2024-05-01").to_date, lit("06:00:00").to_time, f.to_date("01/05/2024", "dd/MM/yyyy")),
    f.timestamp_diff(TimePointUnit.DAY, t, f.to_timestamp("2024-03-05 12:00:00")),
    f.temporal_overlaps(t, lit(1).hours, t + lit(30).minutes, lit(1).hours),
    *(lit(3_000_000_000), lit(1, DataTypes.INT(False)), lit(Decimal("1.50")), f.null_of(DataTypes.INT())),
    *(lit(True), lit(0.5), lit("a")),
)
show(
    *(j.is_json(), j.is_json(JsonType.ARRAY), j.json_exists("$.a"), j.json_value("$.b")),
    j.json_exists("strict $.z", JsonExistsOnError.TRUE),
    j.json_value("$.a[1]", DataTypes.INT()),
    j.json_value("lax $.z", DataTypes.STRING(), JsonValueOnEmptyOrError.DEFAULT, "none"),
    j.json_query("$.a"),
    j.json_query("$.b", JsonQueryWrapper.UNCONDITIONAL_ARRAY),
    j.json_query("lax $.z", on_empty=JsonQueryOnEmptyOrError.EMPTY_OBJECT),
    *(
        f.json_string(a),
        s.json_quote(),
    ),
)
