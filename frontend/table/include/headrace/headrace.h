#pragma once

// The whole C++ Table API. docs/cpp-api.md is its guide.
#include "headrace/environment.h"
#include "headrace/functions.h"
#include "headrace/windows.h"
