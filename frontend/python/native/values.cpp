#include "frontend/python/native/values.h"

#include <datetime.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>

#include <algorithm>
#include <charconv>
#include <chrono>
#include <cmath>
#include <span>

namespace headrace::python {
namespace {

namespace chrono = std::chrono;

constexpr int64_t kDayMillis = 86'400'000;
constexpr size_t kMostShown = 80;

// These are never released, so that they outlive every job.
struct Classes {
  nb::handle decimal = nb::object(nb::module_::import_("decimal").attr("Decimal")).release();
  nb::handle row = nb::object(nb::module_::import_("headrace.common.types").attr("Row")).release();
  // The descriptors of a Row's slots.
  nb::handle rowValues = nb::object(row.attr("_values")).release();
  nb::handle rowKind = nb::object(row.attr("_kind")).release();
  nb::handle rowNames = nb::object(row.attr("_names")).release();
};

const Classes& classes() {
  // Not a guarded static: importing can release the GIL, and another thread would then wait here with it.
  static const Classes* found = nullptr;
  if (found == nullptr) {
    PyDateTime_IMPORT;
    found = new Classes;
  }
  return *found;
}

// Converts objects to one type.
class Reader {
 public:
  Reader(const DataType& type, std::string subject)
      : type_(type), root_(type.root()), subject_(std::move(subject)) {
    for (const Field& field : type.fields()) {
      names_.push_back(field.name);
      parts_.emplace_back(field.type, root_ == TypeRoot::Row ? "field '" + field.name + "'"
                                                             : "each " + field.name + " of " + subject_);
    }
  }

  Value read(nb::handle object) const {
    using enum TypeRoot;
    PyObject* raw = object.ptr();
    if (object.is_none()) return {};
    const bool whole = PyIndex_Check(raw) && !PyBool_Check(raw);
    switch (root_) {
      case Null: break;
      case Boolean:
        if (PyBool_Check(raw)) return raw == Py_True;
        break;
      case Int:
        if (whole) return integer<int32_t>(object);
        break;
      case TinyInt:
        if (whole) return integer<int8_t>(object);
        break;
      case SmallInt:
        if (whole) return integer<int16_t>(object);
        break;
      case BigInt:
        if (whole) return integer<int64_t>(object);
        break;
      case Float:
        if (whole || PyFloat_Check(raw)) return single(object);
        break;
      case Double:
        if (whole || PyFloat_Check(raw)) return real(object);
        break;
      case Decimal:
        if (whole || nb::isinstance(object, classes().decimal)) {
          return api::Decimal::parse(nb::str(object).c_str(), caller());
        }
        break;
      case Char:
      case VarChar:
        if (PyUnicode_Check(raw)) return text(withinLength(object));
        break;
      case Binary:
      case VarBinary:
        if (PyBytes_Check(raw) || PyByteArray_Check(raw)) return bytes(nb::bytes(withinLength(object)));
        break;
      case Date:
        if (PyDate_Check(raw)) return date(raw);
        break;
      case Time:
        if (PyTime_Check(raw)) return time(raw);
        break;
      case Timestamp:
        if (PyDateTime_Check(raw)) return wallClock(object);
        break;
      case TimestampLtz:
        if (PyDateTime_Check(raw)) return instant(object);
        break;
      case IntervalMonths:
        if (whole) return Months{integer<int32_t>(object)};
        break;
      case IntervalMillis:
        if (PyDelta_Check(raw)) return millis(raw);
        break;
      case Array:
        if (PyList_Check(raw) || PyTuple_Check(raw)) return array(object);
        break;
      case Map:
      case Multiset:
        if (PyDict_Check(raw)) return map(object);
        break;
      case Row: return row(object);
    }
    refuse(PyExc_TypeError, object);
  }

 private:
  [[noreturn]] void refuse(PyObject* fault, nb::handle object) const {
    const Location where = caller();
    const std::string file(where.file);
    PyErr_Format(fault, "%s:%u: error: %s is %s, and cannot hold the %s %U", file.c_str(), where.line,
                 subject_.c_str(), type_.toString().c_str(), Py_TYPE(object.ptr())->tp_name,
                 own(PyUnicode_Substring(nb::repr(object).ptr(), 0, kMostShown)).ptr());
    throw nb::python_error();
  }

  template <class Integer>
  Integer integer(nb::handle object) const {
    int overflow = 0;
    const int64_t value = PyLong_AsLongLongAndOverflow(object.ptr(), &overflow);
    if (value == -1 && PyErr_Occurred() != nullptr) throw nb::python_error();
    if (overflow != 0 || !std::in_range<Integer>(value)) refuse(PyExc_ValueError, object);
    return static_cast<Integer>(value);
  }

  float single(nb::handle object) const {
    const double value = real(object);
    const auto narrowed = static_cast<float>(value);
    if (std::isinf(narrowed) && !std::isinf(value)) refuse(PyExc_ValueError, object);
    return narrowed;
  }

  nb::handle withinLength(nb::handle object) const {
    if (std::cmp_greater(nb::len(object), type_.precision())) refuse(PyExc_ValueError, object);
    return object;
  }

  static double real(nb::handle object) { return static_cast<double>(nb::float_(object)); }
  static Bytes bytes(const nb::bytes& object) { return {{object.c_str(), object.size()}}; }

  static std::string text(nb::handle object) {
    Py_ssize_t size = 0;
    const char* data = PyUnicode_AsUTF8AndSize(object.ptr(), &size);
    if (data == nullptr) throw nb::python_error();
    return {data, static_cast<size_t>(size)};
  }

  static Date date(PyObject* day) {
    return Date::of(PyDateTime_GET_YEAR(day), PyDateTime_GET_MONTH(day), PyDateTime_GET_DAY(day));
  }

  static Time time(PyObject* time) {
    return Time::of(PyDateTime_TIME_GET_HOUR(time), PyDateTime_TIME_GET_MINUTE(time),
                    PyDateTime_TIME_GET_SECOND(time), PyDateTime_TIME_GET_MICROSECOND(time) / 1000);
  }

  static Timestamp fields(PyObject* moment) {
    const int micros = PyDateTime_DATE_GET_MICROSECOND(moment);
    const Time time = Time::of(PyDateTime_DATE_GET_HOUR(moment), PyDateTime_DATE_GET_MINUTE(moment),
                               PyDateTime_DATE_GET_SECOND(moment), micros / 1000);
    return {Timestamp::of(date(moment), time).millis, micros % 1000 * 1000};
  }

  // As in PyFlink, a datetime with no zone is in the process's own.
  static Timestamp wallClock(nb::handle moment) {
    const bool naive = PyDateTime_DATE_GET_TZINFO(moment.ptr()) == Py_None;
    return fields(naive ? moment.ptr() : moment.attr("astimezone")().ptr());
  }

  static Instant instant(nb::handle moment) {
    const Timestamp utc = fields(moment.attr("astimezone")(nb::handle(PyDateTime_TimeZone_UTC)).ptr());
    return {utc.millis, utc.nanos};
  }

  static Millis millis(PyObject* span) {
    return {PyDateTime_DELTA_GET_DAYS(span) * kDayMillis +
            PyDateTime_DELTA_GET_SECONDS(span) * int64_t{1000} +
            PyDateTime_DELTA_GET_MICROSECONDS(span) / 1000};
  }

  Array array(nb::handle elements) const {
    Array result;
    for (nb::handle element : elements) result.push_back(parts_[0].read(element));
    return result;
  }

  Map map(nb::handle entries) const {
    Map result;
    for (auto [key, value] : nb::borrow<nb::dict>(entries)) {
      result.keys.push_back(parts_[0].read(key));
      result.values.push_back(root_ == TypeRoot::Map ? parts_[1].read(value)
                                                     : Value(integer<int32_t>(value)));
    }
    return result;
  }

  Row row(nb::handle object) const {
    Row result;
    nb::object values = nb::borrow(object);
    if (PyDict_Check(object.ptr())) {
      nb::list named;
      for (const std::string& name : names_) named.append(object.attr("get")(name));
      values = named;
    } else if (!PyTuple_Check(object.ptr()) && !PyList_Check(object.ptr())) {
      if (!nb::isinstance(object, classes().row)) refuse(PyExc_TypeError, object);
      nb::list names;
      for (const std::string& name : names_) names.append(name);
      values = object.attr("_in_order_of")(names);
      result.kind = static_cast<RowKind>(nb::cast<uint8_t>(object.attr("_kind")));
    }
    if (nb::len(values) != parts_.size()) refuse(PyExc_ValueError, object);
    result.values.reserve(parts_.size());
    for (size_t i = 0; i < parts_.size(); ++i) result.values.push_back(parts_[i].read(nb::object(values[i])));
    return result;
  }

  DataType type_;
  TypeRoot root_;
  std::string subject_;
  std::vector<std::string> names_;
  std::vector<Reader> parts_;
};

nb::object write(const Value& value);

struct Writer {
  nb::object operator()(std::monostate /*null*/) const { return nb::none(); }
  nb::object operator()(bool value) const { return nb::bool_(value); }
  nb::object operator()(std::signed_integral auto value) const { return nb::int_(int64_t{value}); }
  nb::object operator()(double value) const { return nb::float_(value); }

  // The double with the same shortest digits, so that 0.1 stays 0.1.
  nb::object operator()(float value) const {
    char digits[32];
    double widened = 0;
    std::from_chars(digits, std::to_chars(digits, std::end(digits), value, std::chars_format::scientific).ptr,
                    widened);
    return nb::float_(widened);
  }

  nb::object operator()(const Decimal& value) const { return classes().decimal(value.toString()); }
  nb::object operator()(const std::string& text) const { return toPython(text); }
  nb::object operator()(const Bytes& bytes) const {
    return nb::bytearray(bytes.data.data(), bytes.data.size());
  }

  nb::object operator()(Date date) const { return (*this)(Timestamp::of(date, {})).attr("date")(); }
  nb::object operator()(Time time) const { return (*this)(Timestamp::of({}, time)).attr("time")(); }

  nb::object operator()(Timestamp moment) const {
    const nb::object epoch = own(PyDateTime_FromDateAndTime(1970, 1, 1, 0, 0, 0, 0));
    return epoch + span(moment.millis, moment.nanos);
  }

  nb::object operator()(Instant moment) const {
    const auto second = chrono::floor<chrono::seconds>(chrono::milliseconds(moment.millis)).count();
    const nb::object whole = own(PyDateTime_FromTimestamp(nb::make_tuple(second).ptr()));
    // Unlike a sum, `replace` remembers which of two equal wall-clock times this is.
    const int64_t micros = (moment.millis - second * 1000) * 1000 + moment.nanos / 1000;
    return whole.attr("replace")(nb::arg("microsecond") = micros);
  }

  nb::object operator()(Months months) const { return nb::int_(months.count); }
  nb::object operator()(Millis millis) const { return span(millis.count, 0); }

  nb::object operator()(const Array& elements) const {
    nb::object list = own(PyList_New(std::ssize(elements)));
    for (Py_ssize_t index = 0; const Value& element : elements)
      PyList_SET_ITEM(list.ptr(), index++, write(element).release().ptr());
    return list;
  }

  nb::object operator()(const Map& entries) const {
    nb::dict dict;
    for (size_t i = 0; i < entries.keys.size(); ++i)
      dict[hashable(write(entries.keys[i]))] = write(entries.values[i]);
    return dict;
  }

  nb::object operator()(const Row& row) const {
    const nb::object values = (*this)(row.values);
    nb::object made = own(PyType_GenericAlloc(reinterpret_cast<PyTypeObject*>(classes().row.ptr()), 0));
    const auto set = [&](nb::handle slot, nb::handle value) {
      if (Py_TYPE(slot.ptr())->tp_descr_set(slot.ptr(), made.ptr(), value.ptr()) != 0)
        throw nb::python_error();
    };
    set(classes().rowValues, values);
    set(classes().rowKind, nb::int_(static_cast<int>(row.kind)));
    set(classes().rowNames, nb::none());
    // As Python does for a tuple of scalars. Its collector would otherwise take most of the time to keep
    // rows.
    if (std::ranges::none_of(std::span(PySequence_Fast_ITEMS(values.ptr()), row.values.size()),
                             PyObject_IS_GC)) {
      PyObject_GC_UnTrack(values.ptr());
      PyObject_GC_UnTrack(made.ptr());
    }
    return made;
  }

 private:
  static nb::object span(int64_t millis, int32_t nanos) {
    const auto days = static_cast<int>(std::clamp<int64_t>(millis / kDayMillis, INT32_MIN, INT32_MAX));
    const auto rest = static_cast<int>(millis % kDayMillis);
    return own(PyDelta_FromDSU(days, rest / 1000, rest % 1000 * 1000 + nanos / 1000));
  }

  static nb::object hashable(const nb::object& key) {
    if (PyByteArray_Check(key.ptr())) return nb::bytes(key);
    return PyList_Check(key.ptr()) ? nb::tuple(key) : key;
  }
};

nb::object write(const Value& value) { return std::visit(Writer(), value.variant); }

}  // namespace

Location caller() {
  // Every frame is kept alive by the one that it called.
  for (PyFrameObject* frame = PyEval_GetFrame(); frame != nullptr;) {
    const nb::object globals = nb::steal(PyFrame_GetGlobals(frame));
    std::string_view module;
    nb::try_cast(globals.attr("get")("__name__"), module);
    const nb::handle self(reinterpret_cast<PyObject*>(frame));
    if (!module.starts_with("headrace.")) {
      std::string_view file = "<unknown>";
      nb::try_cast(self.attr("f_code").attr("co_filename"), file);
      return {file, static_cast<uint32_t>(PyFrame_GetLineNumber(frame))};
    }
    frame = PyFrame_GetBack(frame);
    Py_XDECREF(frame);
  }
  return {"", 0};
}

std::vector<Value> fromPython(nb::handle objects, const DataType& type) {
  classes();
  const Reader reader(type, "the value");
  std::vector<Value> values;
  values.reserve(nb::len_hint(objects));
  for (nb::handle object : objects) values.push_back(reader.read(object));
  return values;
}

nb::object toPython(std::string_view text) {
  return own(PyUnicode_DecodeUTF8(text.data(), std::ssize(text), "replace"));
}

nb::object toPython(const Row& row) {
  classes();
  return Writer()(row);
}

}  // namespace headrace::python
