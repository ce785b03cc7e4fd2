#include "runtime/log.hpp"

#include <spdlog/logger.h>
#include <spdlog/sinks/base_sink.h>
#include <spdlog/sinks/stdout_sinks.h>

#include <mutex>
#include <utility>

namespace kerf::detail {
namespace {

spdlog::level::level_enum to_spdlog(LogLevel level) {
  switch (level) {
    case LogLevel::debug:
      return spdlog::level::debug;
    case LogLevel::info:
      return spdlog::level::info;
    case LogLevel::warning:
      return spdlog::level::warn;
    default:
      return spdlog::level::off;
  }
}

class CallbackSink final : public spdlog::sinks::base_sink<std::mutex> {
 public:
  explicit CallbackSink(decltype(ContextOptions::log) callback) : callback_(std::move(callback)) {}

 private:
  void sink_it_(const spdlog::details::log_msg& message) override {
    const LogLevel level = message.level == spdlog::level::debug  ? LogLevel::debug
                           : message.level == spdlog::level::info ? LogLevel::info
                                                                  : LogLevel::warning;
    callback_(level, {message.payload.data(), message.payload.size()});
  }
  void flush_() override {}

  decltype(ContextOptions::log) callback_;
};

}  // namespace

Log::Log(const ContextOptions& options) {
  spdlog::sink_ptr sink;
  if (options.log) {
    sink = std::make_shared<CallbackSink>(options.log);
  } else {
    sink = std::make_shared<spdlog::sinks::stderr_sink_mt>();
    sink->set_pattern("kerf: %l: %v");
  }
  logger_ = std::make_shared<spdlog::logger>("kerf", std::move(sink));
  logger_->set_level(to_spdlog(options.log_level));
}

void Log::write(LogLevel level, std::string_view message) const {
  logger_->log(to_spdlog(level), spdlog::string_view_t(message.data(), message.size()));
}

}  // namespace kerf::detail
