#pragma once

#include "connectors/connector.h"

namespace headrace::connectors::kafka {

OpenedSource openConsumer(const rt::TableSpec& table, const Surroundings& around);
OpenedSink openProducer(const rt::TableSpec& table, const Surroundings& around);

}  // namespace headrace::connectors::kafka
