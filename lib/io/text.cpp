#include "io/text.hpp"

#include <cerrno>
#include <charconv>
#include <cmath>
#include <limits>
#include <system_error>

#include "io/real_number.hpp"
#include "runtime/path_text.hpp"

namespace kerf::detail {
namespace {

std::optional<double> parse_all(std::string_view text) {
  const std::optional<double> number = take_real(text);
  return text.empty() ? number : std::nullopt;
}

}  // namespace

std::optional<double> parse_real(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  if (const auto number = parse_all(text)) return number;
  if (!text.ends_with("308")) return std::nullopt;
  const auto tenth = parse_all(std::string(text.substr(0, text.size() - 1)) + '7');
  if (!tenth || std::abs(*tenth) < 1.79e307 || std::abs(*tenth) > 1.8e307) return std::nullopt;
  return std::copysign(std::numeric_limits<double>::max(), *tenth);
}

std::optional<double> parse_coordinate(std::string_view text) {
  if (const auto number = parse_real(text)) return number;
  std::string with_point(text);
  std::replace(with_point.begin(), with_point.end(), ',', '.');
  return parse_real(with_point);
}

std::optional<std::uint64_t> parse_whole(std::string_view text) {
  std::uint64_t number = 0;
  const char* const end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, number);
  if (error != std::errc() || stop != end) return std::nullopt;
  return number;
}

std::string one_line(std::string_view text, std::size_t longest) {
  std::string shown(text.substr(0, longest));
  for (char& c : shown) {
    if (is_blank(c) || c == '\x7F') c = ' ';
  }
  return text.size() > longest ? shown + "..." : shown;
}

std::string excerpt(std::string_view text) { return "'" + one_line(text, 60) + "'"; }

std::string extension_of(const std::filesystem::path& path) {
  std::string extension = path_text(path.extension());
  std::transform(extension.begin(), extension.end(), extension.begin(), lower);
  return extension;
}

std::string system_reason(const char* otherwise) {
  return errno != 0 ? std::generic_category().message(errno) : otherwise;
}

}  // namespace kerf::detail
