#include "conform/checks.hpp"
#include "conform/ray_scenes.hpp"
#include "kerf/array.hpp"

namespace kerf::conform {
namespace {

// Two columns of all items but the last go to other columns, and all else must stay as it was.
template <class Number>
void copy_columns(Trial& trial, std::size_t count) {
  using Item = std::array<Number, 5>;
  Dice dice(count);
  std::vector<Item> source(count + 1);
  for (Item& item : source) {
    for (Number& number : item) number = static_cast<Number>(dice.below(256));
  }
  const std::vector<Item> before(source.rbegin(), source.rend());
  const auto table = [](const std::vector<Item>& items) {
    Table copied{"copy", "item", {"number"}};
    for (const Item& item : items) copied.rows.emplace_back(item.begin(), item.end());
    return Answer{copied};
  };
  for (const Memory from : {Memory::host, Memory::pinned, Memory::device}) {
    for (const Memory to : {Memory::host, Memory::pinned, Memory::device}) {
      const Array<Item> in(trial.context(), from, source);
      Array<Item> out(trial.context(), to, before);
      copy(View(in).slice(1, count).columns(1, 2), MutableView(out).slice(0, count).columns(3, 2));
      out.resize(2 * count + 2);
      out.resize(count + 1);
      trial.expect(std::to_string(count) + " items", table(out.to_vector()), [&] {
        std::vector<Item> wanted = before;
        for (std::size_t i = 0; i < count; ++i) {
          wanted[i][3] = source[i + 1][1];
          wanted[i][4] = source[i + 1][2];
        }
        return table(wanted);
      });
    }
  }
}

void array_copies(Trial& trial) {
  for (const std::size_t count : {0, 1, trial.sized(1031, 11)}) {
    copy_columns<std::uint8_t>(trial, count);
    copy_columns<float>(trial, count);
    copy_columns<double>(trial, count);
  }
}

}  // namespace

std::vector<Check> array_checks() { return {{"arrays/copies", array_copies, other_groups}}; }

}  // namespace kerf::conform
