#include "tools/host/signals.h"

#include <unistd.h>

#include <chrono>

#include "connectors/console.h"
#include "tools/host/host.h"

namespace headrace::host {
namespace {

// timeout(1) and the like signal the process and then its group. That is one request, not two.
constexpr std::chrono::nanoseconds kEcho = std::chrono::milliseconds(50);

constinit std::atomic<StopOnSignal*> current = nullptr;

// A job cannot stop while it waits for a pipe that nobody reads.
void watchOutput(int signal) {
  connectors::abandonStuckOutput(signal);
  ::alarm(1);
}

}  // namespace

StopOnSignal::StopOnSignal(std::span<rt::JobControl> jobs) : jobs_(jobs) {
  current = this;
  for (size_t i = 0; i < std::size(kSignals); ++i) {
    struct sigaction action{};
    const int signal = kSignals[i];
    ::sigaction(signal, nullptr, &before_[i]);
    const bool ignored = signal == SIGPIPE || signal == SIGXFSZ ||
                         (signal == SIGHUP && before_[i].sa_handler == SIG_IGN);  // as under nohup
    action.sa_handler = ignored ? SIG_IGN : signal == SIGALRM ? watchOutput : handle;
    action.sa_flags = signal == SIGALRM ? 0 : SA_RESTART;
    ::sigaction(signal, &action, nullptr);
  }
}

StopOnSignal::~StopOnSignal() {
  // After a signal the process is on its way out, and that signal's echo must not change its status.
  if (firstSignalAt_ == 0) {
    for (size_t i = 0; i < std::size(kSignals); ++i) ::sigaction(kSignals[i], &before_[i], nullptr);
  }
  current = nullptr;
}

void StopOnSignal::stopAll() const {
  for (rt::JobControl& job : jobs_) job.stop = true;
}

void StopOnSignal::handle(int /*signal*/) {
  StopOnSignal* self = current;
  if (self == nullptr) return;
  const int64_t now = std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
  int64_t first = 0;
  if (self->firstSignalAt_.compare_exchange_strong(first, now)) {
    self->stopAll();
    watchOutput(SIGALRM);
  } else if (now - first > kEcho.count()) {
    ::_exit(kExitInterrupted);
  }
}

}  // namespace headrace::host
