#pragma once

#include "runtime/declare.h"

// Family: Dates and times
namespace headrace::rt {

class StrictPattern;
class LenientPattern;
class NamedZone;

/// The timestamp as a pattern of Java's DateTimeFormatter spells it, with English names.
HEADRACE_SCALAR(Names("DATE_FORMAT"),
                Example("DATE_FORMAT(TIMESTAMP '2024-02-29 13:05:09', 'EEE d MMM yyyy, h:mm a')",
                        "Thu 29 Feb 2024, 1:05 PM"))
Fallible<String> formatDate(Context& context, Timestamp value, Prepared<StrictPattern> pattern);

/// The same, in the session's time zone.
HEADRACE_SCALAR(Names("DATE_FORMAT"), Effects::Stable)
Fallible<String> formatDate(Context& context, Instant value, Prepared<StrictPattern> pattern);

/// Reads a text as 'yyyy-MM-dd HH:mm:ss' and spells it by a pattern of Java's SimpleDateFormat. NULL if it is
/// not a time.
HEADRACE_SCALAR(Names("DATE_FORMAT"), Example("DATE_FORMAT('2024-02-29 13:05:09', 'yyyyMMdd')", "20240229"))
Fallible<std::optional<String>> formatDate(Context& context, String text, Prepared<LenientPattern> pattern);

/// Reads a date as CAST does, but gives NULL if it is not one.
HEADRACE_SCALAR(Names("TO_DATE"), Example("TO_DATE('2024-2-9')", "2024-02-09"))
std::optional<Date> toDate(String text);

/// Reads a date by a pattern of Java's SimpleDateFormat, or gives NULL. February 30 carries over into March.
HEADRACE_SCALAR(Names("TO_DATE"), Effects::Stable,
                Example("TO_DATE('31/01/2024', 'dd/MM/yyyy')", "2024-01-31"))
Fallible<std::optional<Date>> toDate(Context& context, String text, Prepared<LenientPattern> pattern);

/// Reads a timestamp as CAST does, but gives NULL if it is not one.
HEADRACE_SCALAR(Names("TO_TIMESTAMP"), Precision(3),
                Example("TO_TIMESTAMP('2024-02-29 13:05:09')", "2024-02-29 13:05:09.000"))
std::optional<Timestamp> toTimestamp(String text);

/// Reads a timestamp by a pattern of Java's DateTimeFormatter, or else as 'yyyy-MM-dd HH:mm:ss', or gives
/// NULL.
HEADRACE_SCALAR(Names("TO_TIMESTAMP"), Precision(3),
                Example("TO_TIMESTAMP('29.02.2024 13:05', 'dd.MM.yyyy HH:mm')", "2024-02-29 13:05:00.000"))
Fallible<std::optional<Timestamp>> toTimestamp(Context& context, String text,
                                               Prepared<StrictPattern> pattern);

/// Reads a time in UTC, whatever the session's zone is. A text that is not a timestamp is an error.
HEADRACE_SCALAR(Names("TO_TIMESTAMP_LTZ"), Precision(3))
Fallible<Instant> readInstant(Context& context, String text);

/// Reads a time as TO_TIMESTAMP does. It is in UTC unless the text has an offset or a zone.
HEADRACE_SCALAR(Names("TO_TIMESTAMP_LTZ"), Precision(3))
Fallible<std::optional<Instant>> readInstant(Context& context, String text, Prepared<StrictPattern> pattern);

/// The same, with a zone in place of UTC. NULL if there is no such zone.
HEADRACE_SCALAR(Names("TO_TIMESTAMP_LTZ"), Precision(3),
                Example("TO_TIMESTAMP_LTZ('2024-01-01 09:00', 'yyyy-MM-dd HH:mm', 'Asia/Tokyo')",
                        "2024-01-01 00:00:00.000"))
Fallible<std::optional<Instant>> readInstant(Context& context, String text, Prepared<StrictPattern> pattern,
                                             Prepared<NamedZone> zone);

/// The seconds since 1970-01-01 UTC of a text in the form 'yyyy-MM-dd HH:mm:ss' and the session's time zone.
/// A text that is not a time gives -9223372036854775808.
HEADRACE_SCALAR(Names("UNIX_TIMESTAMP"), Effects::Stable,
                Example("UNIX_TIMESTAMP('2001-09-09 01:46:40')", "1000000000"))
int64_t unixTimestamp(Context& context, String text);

/// The same, by a pattern of Java's SimpleDateFormat. An offset or a zone in the text wins over the
/// session's.
HEADRACE_SCALAR(Names("UNIX_TIMESTAMP"), Effects::Stable)
Fallible<int64_t> unixTimestamp(Context& context, String text, Prepared<LenientPattern> pattern);

/// The time that is so many seconds after 1970-01-01 UTC, as 'yyyy-MM-dd HH:mm:ss' in the session's time
/// zone.
HEADRACE_SCALAR(Names("FROM_UNIXTIME"), Effects::Stable,
                Example("FROM_UNIXTIME(1000000000)", "2001-09-09 01:46:40"))
String fromUnixTime(Context& context, int64_t seconds);

/// The same, by a pattern of Java's SimpleDateFormat.
HEADRACE_SCALAR(Names("FROM_UNIXTIME"), Effects::Stable)
Fallible<String> fromUnixTime(Context& context, int64_t seconds, Prepared<LenientPattern> pattern);

/// What clocks in `to` show when those in `from` show the text, both as 'yyyy-MM-dd HH:mm:ss'. NULL if the
/// text is not a time; an unknown zone is an error.
HEADRACE_SCALAR(Names("CONVERT_TZ"),
                Example("CONVERT_TZ('2024-07-15 01:00:00', 'Europe/Berlin', 'GMT-07:00')",
                        "2024-07-14 16:00:00"))
Fallible<std::optional<String>> convertZone(Context& context, String text, Prepared<NamedZone> from,
                                            Prepared<NamedZone> to);

}  // namespace headrace::rt
