#include "query.hpp"

#include "profile_table.hpp"

namespace kerf::cli {

void add_query_options(Command& command, QueryFlags& flags) {
  ContextOptions& context = flags.context;
  const std::vector<Option> options = {
      {"--device", "TEXT|INDEX", "gpu, cpu, or an index or part of a name from 'kerf devices'",
       set_text(context.device)},
      {"--chunk", "N", "Items in one launch, in place of kerf's choice",
       set_count(context.chunk, 1)},
      {"--group-size", "N", "Work-items in a group, in place of kerf's choice",
       [&context](const std::string& text) { context.group_size = parse_count(text, 1); }},
      {"--memory-limit", "SIZE", "The most device memory to use, such as 512M or 2G",
       [&context](const std::string& text) { context.memory_limit = parse_size(text); }},
      {"--trace", "FILE", "Write every launch and copy as a Chrome trace",
       [&flags](const std::string& text) {
         if (text == "-") throw UsageError("a trace cannot go to standard output");
         set_text(flags.trace)(text);
         flags.context.trace = true;
       }},
      {"--profile", "", "Print the device's time by kernel to standard error",
       [&flags](const std::string&) { flags.profile = flags.context.trace = true; }},
      {"-v,--verbose", "", "Log what kerf does to standard error",
       [&context](const std::string&) { context.log_level = LogLevel::debug; }},
  };
  command.options.insert(command.options.end(), options.begin(), options.end());
}

Option local_origin_option(std::optional<Double3>& origin) {
  return {"--local-origin", "X,Y,Z",
          "The point near which floats are finest (default: near most of the data)",
          [&origin](const std::string& text) { parse_numbers(text, origin.emplace()); }};
}

const char* kind_name(DeviceKind kind) {
  if (kind == DeviceKind::gpu) return "GPU";
  return kind == DeviceKind::cpu ? "CPU" : "other";
}

Query::Query(const QueryFlags& flags)
    : context_(bar_.attach(flags.context)), profile_(flags.profile) {
  if (!flags.trace.empty()) trace_.emplace(flags.trace);
}

void Query::finish(const std::string& summary) {
  if (trace_) {
    trace_->file().write(context_.trace());
    trace_->file().commit();
  }
  if (profile_) report_profile(context_, "profile");
  const DeviceInfo& device = context_.device();
  report(summary + " on " + device.name + " (" + kind_name(device.kind) + ")");
}

}  // namespace kerf::cli
