#include "conform/answer.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cmath>
#include <stdexcept>

#include "runtime/digest.hpp"

namespace kerf::conform {
namespace {

std::uint64_t canonical_bits(double number) {
  return std::isnan(number) ? 0x7FF8000000000000 : std::bit_cast<std::uint64_t>(number);
}

// The fewest digits that tell it from every other float, or else from every other double.
std::string value_text(const Row& row, std::size_t at) {
  if (at >= row.size()) return "absent";
  std::array<char, 32> text{};
  char* const first = text.data();
  char* const last = first + text.size();
  const double number = row[at];
  const bool is_float = std::abs(number) < 1e7 && static_cast<float>(number) == number;
  return {first, is_float ? std::to_chars(first, last, static_cast<float>(number)).ptr
                          : std::to_chars(first, last, number).ptr};
}

std::string table_difference(const Table& found, const Table& wanted, const std::string& source) {
  if (found.rows.size() != wanted.rows.size()) {
    return "there are " + std::to_string(found.rows.size()) + " answers, but " + source + " has " +
           std::to_string(wanted.rows.size());
  }
  const std::size_t width = wanted.fields.size();
  for (std::size_t i = 0; i < found.rows.size(); ++i) {
    if (wanted.unclear.contains(i)) continue;
    const Row& is = found.rows[i];
    const Row& should = wanted.rows[i];
    const auto agree = [&](std::size_t at) {
      const double slack = wanted.slack.empty() ? 0 : wanted.slack[i][at];
      return canonical_bits(is[at]) == canonical_bits(should[at]) ||
             (slack > 0 && std::abs(is[at] - should[at]) <= slack);
    };
    std::size_t at = 0;
    while (at < std::min(is.size(), should.size()) && agree(at)) ++at;
    const std::size_t longer = std::max(is.size(), should.size());
    if (at == longer) continue;
    std::string text = wanted.item + ' ' + std::to_string(i);
    if (longer > width) text += ", entry " + std::to_string(at / width);
    text += ": " + wanted.fields[at % width] + " is " + value_text(is, at) + ", but ";
    return text + source + " has " + value_text(should, at);
  }
  return {};
}

}  // namespace

std::vector<Row> cut_into_lists(const std::vector<Row>& records,
                                const std::vector<std::uint64_t>& offsets) {
  if (offsets.empty() || offsets.front() != 0 || offsets.back() != records.size() ||
      !std::is_sorted(offsets.begin(), offsets.end())) {
    throw std::runtime_error("the offsets do not divide up the " + std::to_string(records.size()) +
                             " entries");
  }
  std::vector<Row> lists(offsets.size() - 1);
  for (std::size_t i = 0; i < lists.size(); ++i) {
    for (std::uint64_t k = offsets[i]; k < offsets[i + 1]; ++k) {
      lists[i].insert(lists[i].end(), records[k].begin(), records[k].end());
    }
  }
  return lists;
}

std::string first_difference(const Answer& found, const Answer& wanted, const std::string& source) {
  if (found.size() != wanted.size()) return "the tables are not those of " + source;
  for (std::size_t i = 0; i < found.size(); ++i) {
    const std::string text = table_difference(found[i], wanted[i], source);
    if (!text.empty()) return wanted[i].name + ", " + text;
  }
  return {};
}

std::uint64_t digest_of(const Answer& answer, std::uint64_t digest) {
  static_assert(std::endian::native == std::endian::little);
  std::vector<std::uint64_t> words;
  for (const Table& table : answer) {
    words.push_back(table.rows.size());
    for (const Row& row : table.rows) {
      words.push_back(row.size());
      for (const double number : row) words.push_back(canonical_bits(number));
    }
  }
  return detail::digest_bytes(
      {reinterpret_cast<const char*>(words.data()), words.size() * sizeof(words[0])}, digest);
}

}  // namespace kerf::conform
