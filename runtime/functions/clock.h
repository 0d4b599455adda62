#pragma once

#include "runtime/declare.h"
#include "runtime/functions/time_casts.h"

// Family: Dates and times
namespace headrace::rt {

/// The time at which the row is processed, also in batch mode.
HEADRACE_SCALAR(Names("CURRENT_ROW_TIMESTAMP"), Precision(3), Effects::Volatile,
                Example("CURRENT_ROW_TIMESTAMP() > TO_TIMESTAMP_LTZ(0)", "TRUE"))
inline Instant currentRowTimestamp(Context& context) { return {context.rowTime(), 0, 3}; }

/// The processing time of the row. A table usually has it as a computed column: `seen AS PROCTIME()`.
HEADRACE_SCALAR(Names("PROCTIME"), Precision(3), Effects::Volatile,
                Example("PROCTIME() = CURRENT_ROW_TIMESTAMP()", "TRUE"))
inline Instant processingTime(Context& context) { return currentRowTimestamp(context); }

/// The present. In streaming mode the clock is read once for each row, and in batch mode once for the query.
HEADRACE_SCALAR(Names("CURRENT_TIMESTAMP", "NOW"), Precision(3), Effects::Volatile,
                Example("CURRENT_TIMESTAMP = NOW()", "TRUE"))
inline Instant currentTimestamp(Context& context) {
  return {context.session.queryTime ? *context.session.queryTime : context.rowTime(), 0, 3};
}

/// CURRENT_TIMESTAMP as clocks show it in the session's time zone.
HEADRACE_SCALAR(Names("LOCALTIMESTAMP"), Precision(3), Effects::Volatile,
                Example("LOCALTIMESTAMP = CAST(NOW() AS TIMESTAMP(3))", "TRUE"))
inline Timestamp localTimestamp(Context& context) {
  return context.session.zone.toLocal(currentTimestamp(context));
}

/// The day of LOCALTIMESTAMP.
HEADRACE_SCALAR(Names("CURRENT_DATE"), Effects::Volatile,
                Example("CURRENT_DATE = CAST(NOW() AS DATE)", "TRUE"))
inline Date currentDate(Context& context) { return castToDate(localTimestamp(context)); }

/// The time of day of LOCALTIMESTAMP, in whole seconds.
HEADRACE_SCALAR(Names("CURRENT_TIME", "LOCALTIME"), Precision(0), Effects::Volatile,
                Example("CURRENT_TIME = CAST(NOW() AS TIME)", "TRUE"))
inline Time currentTime(Context& context) { return timeOfDay(localTimestamp(context).millis, 0); }

/// The seconds since 1970-01-01 UTC, read for each row.
HEADRACE_SCALAR(Names("UNIX_TIMESTAMP"), Effects::Volatile)
inline int64_t currentSeconds(Context& context) { return floorDivide(context.rowTime(), 1000); }

}  // namespace headrace::rt
