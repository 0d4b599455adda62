"""How PyFlink spells the engine's built-in functions, where their declarations cannot say."""

from __future__ import annotations

from typing import NamedTuple

from headrace import _native

# These are read without parentheses: `col("a").upper_case`.
PROPERTIES = frozenset(
    """abs acos array_agg ascii asin atan avg bin cardinality char_length chr collect cos cosh cot count
    day days degrees element end exp first_value flatten from_base64 hex hour hours init_cap is_false
    is_not_false is_not_null is_not_true is_null is_true last_value ln log10 log2 lower_case map_entries
    map_keys map_values max md5 milli millis min minute minutes month months proctime quarter quarters
    radians reverse rowtime second seconds sha1 sha224 sha256 sha384 sha512 sign sin sinh sqrt start
    stddev_pop stddev_samp sum sum0 tan tanh to_base64 to_date to_time to_timestamp unhex upper_case var_pop
    var_samp week weeks year years""".split()  # noqa: SIM905
)

# The names by which a method's arguments may be passed.
METHOD_PARAMETERS = {
    "array_append": "addition",
    "array_contains": "needle",
    "array_except": "array",
    "array_intersect": "array",
    "array_join": "delimiter null_replacement",
    "array_position": "needle",
    "array_prepend": "addition",
    "array_remove": "needle",
    "array_slice": "start_offset end_offset",
    "array_sort": "ascending_order null_first",
    "array_union": "array",
    "at": "index",
    "between": "lower_bound upper_bound",
    "btrim": "trim_str",
    "ceil": "time_interval_unit",
    "decode": "charset",
    "encode": "charset",
    "ends_with": "end_expr",
    "extract": "time_interval_unit",
    "floor": "time_interval_unit",
    "if_null": "null_replacement",
    "instr": "s",
    "is_json": "json_type",
    "json_exists": "path on_error",
    "left": "length",
    "like": "pattern escape",
    "list_agg": "separator",
    "locate": "s pos",
    "log": "base",
    "lpad": "length pad",
    "ltrim": "trim_str",
    "not_between": "lower_bound upper_bound",
    "overlay": "new_string starting length",
    "parse_url": "part_to_extract key",
    "percentile": "percentage frequency",
    "position": "haystack",
    "regexp": "regex",
    "regexp_count": "regex",
    "regexp_extract": "regex extract_index",
    "regexp_extract_all": "regex extract_index",
    "regexp_instr": "regex",
    "regexp_replace": "regex replacement",
    "regexp_substr": "regex",
    "repeat": "n",
    "replace": "search replacement",
    "right": "length",
    "round": "places",
    "rpad": "length pad",
    "rtrim": "trim_str",
    "sha2": "hash_length",
    "similar": "pattern",
    "split": "delimiter",
    "split_index": "separator index",
    "starts_with": "start_expr",
    "str_to_map": "list_delimiter key_value_delimiter",
    "substr": "begin_index length",
    "substring": "begin_index length",
    "then": "if_true if_false",
    "translate": "from_str to_str",
    "trim": "character",
    "trim_leading": "character",
    "trim_trailing": "character",
    "truncate": "n",
}

FUNCTION_PARAMETERS = {
    "atan2": "y x",
    "convert_tz": "date_str tz_from tz_to",
    "date_format": "timestamp format",
    "from_unixtime": "unixtime format",
    "if_then_else": "condition if_true if_false",
    "json_array_agg": "on_null item_expr",
    "json_object_agg": "on_null key_expr value_expr",
    "map_from_arrays": "key value",
    "rand": "seed",
    "temporal_overlaps": "left_time_point left_temporal right_time_point right_temporal",
    "timestamp_diff": "time_point_unit time_point1 time_point2",
    "to_date": "date_str format",
    "to_timestamp": "timestamp_str format",
    "unix_timestamp": "date_str format",
}

_RESERVED = {"and", "if", "in", "map", "not", "or", "range"}
_SNAKE_CASE = {capital: "_" + chr(capital).lower() for capital in range(ord("A"), ord("Z") + 1)}


class Signature(NamedTuple):
    name: str
    engine_name: str
    # These three leave out a method's own expression. `most` is None for any number.
    fewest: int
    most: int | None
    parameters: list[str]


def _signature(engine_name: str, fewest: int, most: int | None, parameters: dict[str, str]) -> Signature:
    name = engine_name + "_" if engine_name in _RESERVED else engine_name.translate(_SNAKE_CASE)
    return Signature(name, engine_name, fewest, most, parameters.get(name, "").split())


_BUILT_IN = _native.builtin_functions()
METHODS = [
    _signature(name, max(fewest - 1, 0), most and most - 1, METHOD_PARAMETERS)
    for name, fewest, most, _ in _BUILT_IN
    if most != 0
]
FUNCTIONS = [
    _signature(name, fewest, most, FUNCTION_PARAMETERS)
    for name, fewest, most, method_only in _BUILT_IN
    if not method_only
]


def arguments(signature: Signature, given: tuple[object, ...], named: dict[str, object]) -> list[object]:
    """In order. None is NULL, but for an optional argument at the end, which it leaves out."""
    result = list(given)
    for parameter in signature.parameters[len(given) :]:
        if parameter not in named and len(result) < signature.fewest:
            break
        result.append(named.pop(parameter, None))
    if named:
        raise TypeError(f"{signature.name}() does not take '{next(iter(named))}' with these arguments")
    while signature.parameters and len(result) > signature.fewest and result[-1] is None:
        result.pop()
    return result
