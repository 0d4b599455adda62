"""The grammar: for each sort, a form on each line. `$sort` is an operand, and `{a;b}` is a choice."""

NUMBER = "{$int;$integer;$decimal;$double;$float}"
WHOLE = "{$int;$integer}"
EXACT = "{$int;$integer;$decimal}"
MOMENT = "{$timestamp;$instant}"
COMPARE = "{=;<>;<;<=;>;>=;IS DISTINCT FROM;IS NOT DISTINCT FROM}"
DAY_TIME = "{INTERVAL '1' DAY;INTERVAL '-36' HOUR;INTERVAL '90' MINUTE;INTERVAL '1.5' SECOND}"
YEAR_MONTH = "{INTERVAL '1' MONTH;INTERVAL '-13' MONTH;INTERVAL '4' YEAR}"
DATE_FIELD = "{YEAR;QUARTER;MONTH;WEEK;DAY;DOY;DOW;ISODOW;ISOYEAR;DECADE;CENTURY}"
REGEX = r"{'a';'[a-c]+';'(\w)(\w)';'^.';'\d+$';'(a|é)(n)?';'\s*';'(?i)A.'}"
PATH = "'{lax ;strict ;}{$;$.a;$.b;$.a.b;$.a.b[1];$[1];$.a[*].b;$.c}'"
PATTERN = "{'yyyy-MM-dd';'HH:mm:ss.SSS';'EEE d MMM yy';'h a';'yyyyMMddHHmm';'D'}"
ZONE = "{'UTC';'America/New_York';'Europe/Berlin';'GMT+05:30'}"
CHARSET = "{'UTF-8';'ISO-8859-1';'UTF-16BE';'US-ASCII';'UTF-16'}"
DECIMAL = "DECIMAL({38, 10;38, 2;30, 0})"

LITERALS = {
    "bool": "{TRUE;FALSE}",
    "small": "{0;1;2;(-1);4}",
    "int": "{0;1;(-1);10;2147483647}",
    "integer": "{3000000000;CAST(3 AS TINYINT);CAST(-2 AS BIGINT)}",
    "decimal": "{0.0;1.5;(-0.25);100.001}",
    "double": "{0e0;1.5e0;(-2e3)}",
    "text": "{'';'a';'an';'é';' ';',';'Hello'}",
    "sized": "{'a';'né ';'Hello'}",
    "date": "DATE '{2024-02-29;1969-07-20}'",
    "time": "TIME '12:00:00'",
    "timestamp": "TIMESTAMP '{2024-03-31 02:30:00;2000-02-29 23:59:59.99}'",
}

FORMS = {
    "bool": f"""
        ($bool {{AND;OR}} $bool)
        (NOT $bool)
        ($bool IS {{;NOT }}{{TRUE;FALSE;UNKNOWN}})
        ({NUMBER} {COMPARE} {NUMBER})
        ($wide {COMPARE} {{$wide;$decimal;$integer}})
        ($text {COMPARE} $text)
        ({{$date {COMPARE} $date;$time {COMPARE} $time;$bool {COMPARE} $bool;$bytes {COMPARE} $bytes}})
        ({MOMENT} {COMPARE} {MOMENT})
        ({{$ints;$texts;$map;$text;$double;$decimal;$date;$bytes}} IS {{;NOT }}NULL)
        ({{$ints = $ints;$texts <> $texts;$map = $map}})
        ({EXACT} {{;NOT }}BETWEEN {{;SYMMETRIC }}{EXACT} AND {EXACT})
        ($int {{;NOT }}IN ({{1, 2, 7;0, $int;-1, NULL}}))
        ($text {{;NOT }}IN ({{'a', 'abc', '';'né', $text}}))
        ($text {{;NOT }}LIKE {{'a%';'%a';'%n_';'_';'%a%b%';'%';'!%%' ESCAPE '!'}})
        ($text {{;NOT }}SIMILAR TO {{'[a-c]+';'%(a|é)';'_b%'}})
        REGEXP($text, {REGEX})
        {{STARTSWITH;ENDSWITH}}({{$text, $text;$bytes, $bytes}})
        {{IS_ALPHA;IS_DECIMAL;IS_DIGIT}}($text)
        {{CAST({WHOLE};TRY_CAST($text}} AS BOOLEAN)
        ARRAY_CONTAINS({{$ints, $int;$texts, $text}})
        ($json IS {{;NOT }}JSON{{; VALUE; OBJECT; ARRAY; SCALAR}})
        JSON_EXISTS($json, {PATH}{{; TRUE ON ERROR; FALSE ON ERROR}})
        (($date, $date) OVERLAPS ($date, $date))
        (ROW($int, $text) {{=;<>}} ROW($int, $text))
        ({NUMBER} {{;NOT }}IN (0, 1, 2.5, -1))
        ($date {{<;>=;=}} '2024-02-29')
        ($timestamp {{;NOT }}BETWEEN $timestamp AND $timestamp)
        ($text LIKE {{'%' || ;}}REGEXP_REPLACE($text, '\\\\', '') || '%')
        ($sized {COMPARE} {{$sized;$text}})
    """,
    "small": """
        MOD($int, {3;7})
        SIGN($int)
        CARDINALITY({$ints;$texts;$map})
    """,
    "int": f"""
        ($int {{+;-;*}} {{$int;$small}})
        ($int {{/;%}} NULLIF($int, 0))
        {{-;ABS;SIGN;FLOOR;CEIL}}($int)
        {{ROUND;TRUNCATE}}($int, {{0;-1;-2;1}})
        CAST({{{NUMBER};$bool;$wide}} AS INT)
        TRY_CAST($text AS INT)
        {{CHAR_LENGTH;ASCII}}($text)
        POSITION($text IN $text)
        LOCATE($text, $text{{;, $small}})
        INSTR($text, $text)
        {{REGEXP_COUNT;REGEXP_INSTR}}($text, {REGEX})
        TIMESTAMPDIFF({{YEAR;MONTH;DAY;HOUR;MINUTE}}, {{$timestamp, $timestamp;$date, $date}})
        ARRAY_POSITION({{$ints, $int;$texts, $text}})
        {{ARRAY_MIN;ARRAY_MAX}}($ints)
        $ints[{{1;2;4}}]
        $map[$text]
        HASH_CODE({{$text;$int}})
        INSTR($text, $text, {{1;2;-1}}, {{1;2}})
        CHAR_LENGTH($sized)
        CASE $small WHEN 0 THEN $int WHEN 1, 2 THEN $small END
        TIMESTAMPDIFF({{DAY;HOUR;QUARTER;WEEK}}, {{$date, $timestamp;$timestamp, $date}})
        (JSON_VALUE('[1, 2]', 'lax $[1]' RETURNING INTEGER) * $small)
    """,
    "integer": f"""
        ($integer {{+;-;*}} {WHOLE})
        ($integer {{/;%}} NULLIF($integer, 0))
        MOD({WHOLE}, NULLIF($integer, 0))
        {{-;ABS;FLOOR;CEIL}}($integer)
        ROUND($integer, {{0;-1;-2}})
        CAST({NUMBER} AS {{TINYINT;SMALLINT;BIGINT}})
        TRY_CAST($text AS {{TINYINT;SMALLINT;BIGINT}})
        EXTRACT({DATE_FIELD} FROM {{$date;$timestamp}})
        EXTRACT({{HOUR;MINUTE;SECOND;MILLISECOND}} FROM {{$time;$timestamp}})
        EXTRACT({{YEAR;MONTH;DAY;HOUR;MINUTE}} FROM $instant)
        {{YEAR;QUARTER;MONTH;WEEK;DAYOFYEAR;DAYOFMONTH;DAYOFWEEK}}({{$date;$timestamp}})
        UNIX_TIMESTAMP(CAST($timestamp AS STRING))
        EXTRACT({{EPOCH;MICROSECOND;NANOSECOND;MILLENNIUM}} FROM $timestamp)
        UNIX_TIMESTAMP(DATE_FORMAT($timestamp, 'dd/MM/yyyy HH'), 'dd/MM/yyyy HH')
        {{SIGN(CAST($integer AS BIGINT));TRUNCATE(CAST($integer AS BIGINT), -1)}}
        {{COALESCE;GREATEST;NULLIF}}({WHOLE}, {WHOLE})
    """,
    "decimal": f"""
        ($decimal {{+;-;*}} {EXACT})
        ({WHOLE} {{+;-;*}} $decimal)
        ({EXACT} / NULLIF($decimal, 0))
        ($decimal / NULLIF({WHOLE}, 0))
        MOD($decimal, NULLIF({{$decimal;$int}}, 0))
        {{-;ABS;SIGN;FLOOR;CEIL;ROUND}}($decimal)
        {{ROUND;TRUNCATE}}($decimal, {{0;1;3;-1;12}})
        CAST({{{EXACT};$bool}} AS {DECIMAL})
        TRY_CAST({{$text;$decimal;$wide;$int}} AS DECIMAL({{5, 2;18, 0;20, 9}}))
        CAST(CAST($decimal AS {{DOUBLE;FLOAT}}) AS DECIMAL(38, {{0;4;12}}))
        {{COALESCE(;IFNULL(;IF($bool, }}{EXACT}, $decimal)
    """,
    "wide": """
        {-;ABS;SIGN}($wide)
        ($wide / {7000001;(-1234567.5);3000000000})
        MOD($wide, {7;97})
        TRUNCATE($wide, {0;5;-3})
    """,
    "float": f"""
        ($float {{+;-;*}} {{$float;$int;$integer}})
        {{-;ABS;FLOOR;CEIL;SIGN}}($float)
        CAST({NUMBER} AS FLOAT)
        TRY_CAST($text AS FLOAT)
    """,
    "double": f"""
        ($double {{+;-;*;/}} {NUMBER})
        ({EXACT} {{+;-;*;/}} $double)
        {{-;ABS;SIGN;FLOOR;CEIL}}($double)
        {{SQRT;EXP;LN;LOG10;LOG2;DEGREES;RADIANS}}({NUMBER})
        {{SIN;COS;TAN;COT;ASIN;ACOS;ATAN;SINH;COSH;TANH}}({NUMBER})
        {{POWER;ATAN2;LOG}}({{$double, $double;$int, $small;$decimal, $decimal}})
        ROUND(CAST($decimal AS DOUBLE), {{0;1;2;-1}})
        CAST({{{NUMBER};$wide}} AS DOUBLE)
        TRY_CAST($text AS DOUBLE)
        {{COALESCE(;IF($bool, ;GREATEST(}}$double, {{$float;$int;$integer}})
        CASE WHEN $bool THEN {NUMBER} ELSE $double END
        TRUNCATE(CAST($decimal AS DOUBLE), {{0;1;2;-1}})
        ($float / $float + 0e0)
    """,
    "text": f"""
        ($text || $text)
        CONCAT($text, $text{{;, $text}})
        CONCAT_WS($text, $text, $text)
        {{UPPER;LOWER;INITCAP;REVERSE;TRIM;LTRIM;RTRIM;BTRIM}}($text)
        {{LTRIM;RTRIM;BTRIM}}($text, $text)
        TRIM({{BOTH;LEADING;TRAILING}} {{'a';' ';'é'}} FROM $text)
        SUBSTRING($text FROM $small{{; FOR $small}})
        SUBSTR($text, $small{{;, $small}})
        {{LEFT;RIGHT}}($text, $small)
        REPEAT($text, {{0;1;3}})
        {{LPAD;RPAD}}($text, $small, $text)
        OVERLAY($text PLACING $text FROM $small{{; FOR $small}})
        {{REPLACE;TRANSLATE}}($text, $text, $text)
        SPLIT_INDEX($text, {{',';'a';$text}}, $small)
        REGEXP_REPLACE($text, {REGEX}, {{'';'-';$text}})
        REGEXP_EXTRACT($text, {REGEX}{{;, 0;, 1}})
        REGEXP_SUBSTR($text, {REGEX})
        {{CHR;HEX;BIN}}({WHOLE})
        {{HEX;TO_BASE64;MD5;SHA1;SHA224;SHA256;SHA384;SHA512;URL_ENCODE;JSON_QUOTE}}($text)
        FROM_BASE64(TO_BASE64($text))
        URL_DECODE({{$url;$text}})
        PARSE_URL($url, {{'HOST';'PATH';'QUERY';'REF';'PROTOCOL';'FILE';'AUTHORITY';'USERINFO';'QUERY', 'k'}})
        DECODE($bytes, {CHARSET})
        ELT({{1;2}}, $text, $text)
        PRINTF({{'%5d|%s', $int, $text;'%.2f', $double;'%x', $integer;'%e', $double;'%-6s|', $bool}})
        CAST({{{NUMBER};$wide;$bool}} AS STRING)
        CAST({{$date;$time;$timestamp;$instant;$ints;$texts;$map}} AS STRING)
        CAST({{$text;$int;$date}} AS {{VARCHAR(3);CHAR(5);VARCHAR(20)}})
        DATE_FORMAT({MOMENT}, {PATTERN})
        FROM_UNIXTIME($int{{;, {PATTERN}}})
        CONVERT_TZ(CAST($timestamp AS STRING), {ZONE}, {ZONE})
        ARRAY_JOIN($texts, $text{{;, $text}})
        {{ARRAY_MIN;ARRAY_MAX}}($texts)
        $texts[{{1;2}}]
        JSON_VALUE($json, {PATH}{{; DEFAULT 'none' ON EMPTY; DEFAULT 'bad' ON ERROR}})
        JSON_UNQUOTE({{$json;$text}})
        ($sized || {{$sized;$text}})
        {{UPPER;INITCAP;REVERSE;TRIM;LTRIM;BTRIM;MD5;TO_BASE64;HEX}}($sized)
        {{CONCAT;COALESCE;IFNULL;NULLIF;GREATEST;RTRIM}}($sized, $sized)
        {{SUBSTRING;LEFT;RIGHT}}($sized, $small)
        {{REPLACE($sized, $sized, $sized);LPAD($sized, 4, $sized);OVERLAY($sized PLACING $sized FROM 2)}}
        {{CASE WHEN $bool THEN $sized ELSE $sized END;IF($bool, $sized, $sized)}}
        CAST({{ROW($int, $text, $date);ARRAY[$decimal, $int];MAP_ENTRIES($map);$bytes}} AS STRING)
        DATE_FORMAT(CAST($timestamp AS STRING), {PATTERN})
        STR_TO_MAP($text)[{{'k';'a';''}}]
        SHA2($text, {{224;256;512}})
    """,
    "sized": "CAST($text AS {CHAR(1);CHAR(4);VARCHAR(2);VARCHAR(30)})",
    "json": f"""
        JSON_QUERY($json, {PATH}{{; WITH CONDITIONAL ARRAY WRAPPER; WITH UNCONDITIONAL ARRAY WRAPPER}})
        JSON_QUERY($json, {PATH} EMPTY {{ARRAY ON EMPTY;OBJECT ON ERROR}})
        JSON_STRING({{$text;$int;$decimal;$double;$bool;$ints;$texts;$map;$timestamp}})
        JSON_OBJECT('b' VALUE {{$text;$decimal}}, 'a' VALUE {{$ints;$bool;$integer}}{{; ABSENT ON NULL}})
        JSON_ARRAY({{$text;$int}}, {{$double;$map;$bytes}}{{; NULL ON NULL}})
    """,
    "bytes": f"""
        ENCODE($text, {CHARSET})
        UNHEX({{$text;HEX($text)}})
        CAST({{$text;$bytes}} AS {{BYTES;VARBINARY(2);BINARY(4)}})
    """,
    "date": f"""
        CAST({MOMENT} AS DATE)
        TRY_CAST($text AS DATE)
        ($date {{+;-}} {{{YEAR_MONTH};INTERVAL '30' DAY}})
        {{FLOOR;CEIL}}($date TO {{YEAR;QUARTER;MONTH;WEEK}})
        TO_DATE(CAST($date AS STRING){{;, 'yyyy-MM-dd'}})
        TIMESTAMPADD({{DAY;MONTH;YEAR}}, $small, $date)
        TO_DATE({{$text;$text, 'yyyy-MM-dd'}})
    """,
    "time": f"""
        CAST({MOMENT} AS TIME)
        TRY_CAST($text AS TIME)
        ($time {{+;-}} INTERVAL {{'90' MINUTE;'13' HOUR}})
        FLOOR($time TO {{HOUR;MINUTE}})
    """,
    "timestamp": f"""
        CAST({{{MOMENT};$date}} AS TIMESTAMP({{0;3;6}}))
        TRY_CAST($text AS TIMESTAMP(3))
        ($timestamp {{+;-}} {{{DAY_TIME};{YEAR_MONTH}}})
        TIMESTAMPADD({{SECOND;MINUTE;HOUR;DAY;MONTH;YEAR}}, $small, $timestamp)
        {{FLOOR;CEIL}}($timestamp TO {{YEAR;MONTH;DAY;HOUR;MINUTE;SECOND}})
        TO_TIMESTAMP({{$text;CAST($timestamp AS STRING);$text, 'yyyy-MM-dd'}})
        ($timestamp + $small * INTERVAL '1' {{DAY;HOUR;MONTH}})
        TIMESTAMPADD(HOUR, $small, $date)
        {{FLOOR;CEIL}}($timestamp TO {{QUARTER;WEEK;MILLISECOND}})
    """,
    "instant": f"""
        CAST({{{MOMENT};$date}} AS TIMESTAMP_LTZ({{0;3;6}}))
        TRY_CAST($text AS TIMESTAMP_LTZ(3))
        TO_TIMESTAMP_LTZ({WHOLE}, {{0;3}})
        ($instant {{+;-}} {DAY_TIME})
        FLOOR($instant TO {{DAY;HOUR;MINUTE}})
        TO_TIMESTAMP_LTZ(DATE_FORMAT($timestamp, 'yyyy-MM-dd HH:mm:ss'), 'yyyy-MM-dd HH:mm:ss', {ZONE})
        ($instant {{+;-}} {YEAR_MONTH})
    """,
    "ints": """
        ARRAY[$int, $small{;, $int}]
        {ARRAY_DISTINCT;ARRAY_REVERSE;ARRAY_SORT}($ints)
        ARRAY_SORT($ints, {TRUE;FALSE}, {TRUE;FALSE})
        {ARRAY_APPEND;ARRAY_PREPEND;ARRAY_REMOVE}($ints, $int)
        {ARRAY_CONCAT;ARRAY_UNION;ARRAY_EXCEPT;ARRAY_INTERSECT}($ints, $ints)
        ARRAY_SLICE($ints, $small{;, $small})
        MAP_VALUES($map)
    """,
    "texts": f"""
        ARRAY[$text, $text]
        {{ARRAY_DISTINCT;ARRAY_REVERSE;ARRAY_SORT}}($texts)
        {{ARRAY_CONCAT;ARRAY_UNION;ARRAY_EXCEPT;ARRAY_INTERSECT}}($texts, $texts)
        SPLIT($text, $text)
        REGEXP_EXTRACT_ALL($text, {REGEX}, {{0;1}})
        MAP_KEYS($map)
        CAST($ints AS ARRAY<STRING>)
    """,
    "map": """
        MAP[CAST({'a';'né'} AS STRING), $int]
    """,
    # Never an operand: Flink fails to look up a key in it.
    "union": "MAP_UNION($map, $map)",
}

# Forms that every ordered sort has; `$same` is that sort.
CHOICES = """
    CASE WHEN $bool THEN $same{; ELSE $same; WHEN $bool THEN $same ELSE $same} END
    {COALESCE($same, $same);IFNULL($same, $same);IF($bool, $same, $same)}
    {NULLIF;GREATEST;LEAST}($same, $same)
"""
# Flink's GREATEST fails on a NULL DECIMAL, and would take the other rows with it.
DECIMAL_CHOICES = CHOICES.replace("LEAST}($same, $same)", "LEAST}(IFNULL($same, 0), IFNULL($same, 1.5))")
FORMS["time"] += CHOICES.replace("IFNULL($same, $same);", "").replace("$same", "$time")  # no IFNULL in Flink
FORMS["decimal"] += DECIMAL_CHOICES.replace("$same", "$decimal")
for sort in ("int", "integer", "double", "text", "date", "timestamp", "instant"):
    FORMS[sort] += CHOICES.replace("$same", f"${sort}")
