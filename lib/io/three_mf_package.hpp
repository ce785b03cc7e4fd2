#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>

#include "io/input_file.hpp"

struct zip;

namespace kerf::detail {

/// The zip archive of a 3MF file, whose entries are its parts.
class ThreeMfPackage {
 public:
  /// `file` outlives this object.
  explicit ThreeMfPackage(InputFile& file);
  ThreeMfPackage(const ThreeMfPackage&) = delete;
  ThreeMfPackage& operator=(const ThreeMfPackage&) = delete;

  [[nodiscard]] const InputFile& file() const { return file_; }

  /// One spelling for all the names of a part, which may differ in letter case, in %XX and in a
  /// leading slash.
  [[nodiscard]] static std::string key_of(const std::string& name);

  [[nodiscard]] bool has(const std::string& name) const { return entries_.contains(key_of(name)); }

  /// Throws if the part is absent or damaged, or takes the parts read so far beyond the limit.
  std::string unpack(const std::string& name);

 private:
  const InputFile& file_;
  std::string bytes_;
  std::unique_ptr<zip, void (*)(zip*)> archive_;
  std::map<std::string, std::uint64_t> entries_;
  std::uint64_t unpacked_ = 0;
};

}  // namespace kerf::detail
