#pragma once

#include <cxxabi.h>
#include <nanobind/nanobind.h>
#include <unistd.h>

namespace headrace::python {

namespace nb = nanobind;

/// Once it is shutting down, Python ends a daemon thread that asks for the GIL with pthread_exit. Unwinding
/// our frames from there would abort the process, so the thread sleeps instead, as it does from Python 3.14.
auto sleepingAtShutdown(auto enterPython) {
  try {
    return enterPython();
  } catch (abi::__forced_unwind&) {
    while (true) ::pause();
  }
}

inline nb::object own(PyObject* made) {
  if (made == nullptr) throw nb::python_error();
  return nb::steal(made);
}

/// For a function written in Python, which may give up the GIL at any line.
inline nb::object callPython(nb::handle function, const nb::tuple& arguments) {
  return own(sleepingAtShutdown([&] { return PyObject_CallObject(function.ptr(), arguments.ptr()); }));
}

class Unlocked {
 public:
  Unlocked() = default;
  Unlocked(const Unlocked&) = delete;
  Unlocked& operator=(const Unlocked&) = delete;
  ~Unlocked() {
    sleepingAtShutdown([&] { PyEval_RestoreThread(thread_); });
  }

 private:
  PyThreadState* thread_ = PyEval_SaveThread();
};

class Locked {
 public:
  Locked() = default;
  Locked(const Locked&) = delete;
  Locked& operator=(const Locked&) = delete;
  ~Locked() { PyGILState_Release(before_); }

 private:
  PyGILState_STATE before_ = sleepingAtShutdown(PyGILState_Ensure);
};

}  // namespace headrace::python
