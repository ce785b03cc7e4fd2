#pragma once

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

// ASCII text, whatever the locale.
namespace kerf::detail {

inline constexpr std::string_view utf8_mark = "\xEF\xBB\xBF";

/// Control characters count, so that the end-of-file mark of DOS does too.
constexpr bool is_blank(char c) { return static_cast<unsigned char>(c) <= ' '; }
constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr char lower(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; }
constexpr bool is_letter(char c) { return lower(c) >= 'a' && lower(c) <= 'z'; }

/// Whether `word` is the lower-case `keyword` in any letter case.
constexpr bool is_keyword(std::string_view word, std::string_view keyword) {
  return word.size() == keyword.size() && std::equal(word.begin(), word.end(), keyword.begin(),
                                                     [](char a, char b) { return lower(a) == b; });
}

constexpr std::string_view trim(std::string_view text) {
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return text;
}

/// Takes the first word off `text`. It is empty if only blanks are left.
constexpr std::string_view take_word(std::string_view& text) {
  const char* first = text.data();
  const char* const end = first + text.size();
  while (first != end && is_blank(*first)) ++first;
  const char* last = first;
  while (last != end && !is_blank(*last)) ++last;
  text = {last, end};
  return {first, last};
}

/// The whole of `text` as a number with a decimal point. A leading plus, nan and inf are allowed.
/// The largest double stays itself where it was rounded up, as in 1.79769313486232e+308.
std::optional<double> parse_real(std::string_view text);

/// The same, or with a decimal comma, which exporters write when they follow the user's locale.
std::optional<double> parse_coordinate(std::string_view text);

/// The whole of `text` as a number of digits alone.
std::optional<std::uint64_t> parse_whole(std::string_view text);

/// Text for a message: without control characters, and cut off with dots after `longest` bytes.
std::string one_line(std::string_view text, std::size_t longest);

/// A short piece of a file for a message, in quotes.
std::string excerpt(std::string_view text);

/// In lower case, with its dot.
std::string extension_of(const std::filesystem::path& path);

/// The reason that errno gives for a failed call, or `otherwise`.
std::string system_reason(const char* otherwise);

}  // namespace kerf::detail
