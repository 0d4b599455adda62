#pragma once

#include <string>
#include <string_view>
#include <utility>

#include "headrace/table.h"

// Windows to group by, for Table::window: `Tumble::over(lit(10).minutes()).on(col("ts")).as("w")`.
namespace headrace::inline api {

class WindowOnTime {
 public:
  explicit WindowOnTime(Expression call) : call_(std::move(call)) {}
  GroupWindow as(std::string name, Location where = {}) const { return {call_.as(std::move(name), where)}; }

 private:
  Expression call_;
};

class WindowOfLength {
 public:
  WindowOfLength(std::string_view function, Expressions lengths)
      : function_(function), lengths_(std::move(lengths)) {}
  /// A time attribute, or in batch mode any timestamp.
  WindowOnTime on(const Expression& time, Location where = {}) const;

 private:
  std::string function_;
  Expressions lengths_;
};

struct Tumble {
  static WindowOfLength over(const Expression& size) { return {"TUMBLE", {size}}; }
};

class Slide {
 public:
  static Slide over(const Expression& size) { return Slide(size); }
  WindowOfLength every(const Expression& slide) const { return {"HOP", {slide, size_}}; }

 private:
  explicit Slide(Expression size) : size_(std::move(size)) {}

  Expression size_;
};

struct Session {
  static WindowOfLength withGap(const Expression& gap) { return {"SESSION", {gap}}; }
};

}  // namespace headrace::inline api
