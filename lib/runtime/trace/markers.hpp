#pragma once

#include <string_view>
#include <vector>

namespace kerf::detail {

/// The calling thread's nested ranges in vendors' profilers, through NVTX and ROCTx.
class Markers {
 public:
  /// Finds the tools that the process has now.
  Markers();

  void push(std::string_view name) const {
    if (!tools_.empty()) push_to_tools(name);
  }
  void pop() const {
    for (const Tool& tool : tools_) tool.pop();
  }

 private:
  struct Tool {
    int (*push)(const char*);
    int (*pop)();
  };

  void push_to_tools(std::string_view name) const;

  std::vector<Tool> tools_;
};

/// A range that lasts as long as this object.
class Marker {
 public:
  Marker(const Markers& markers, std::string_view name) : markers_(markers) { markers.push(name); }
  Marker(const Marker&) = delete;
  Marker& operator=(const Marker&) = delete;
  ~Marker() { markers_.pop(); }

 private:
  const Markers& markers_;
};

}  // namespace kerf::detail
