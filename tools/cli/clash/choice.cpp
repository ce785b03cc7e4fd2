#include "clash/choice.hpp"

#include <algorithm>
#include <charconv>
#include <numeric>
#include <string_view>

#include "model/box_tree.hpp"
#include "output.hpp"

namespace kerf::cli {
namespace {

/// Finds the instances of items. It gives none for an item that names nothing.
class InstanceFinder {
 public:
  InstanceFinder(const Model& model, const std::vector<std::string>& paths)
      : data_(model.data()), paths_(paths) {}

  /// Each value is an item, or else items that are separated by commas.
  [[nodiscard]] std::optional<Members> list(const char* option,
                                            const std::vector<std::string>& values) const {
    if (values.empty()) return {};
    Members all;
    for (const std::string_view value : values) {
      const bool whole = !item(value).empty();
      for (std::size_t start = 0; start <= value.size();) {
        const std::size_t end =
            std::min(whole ? value.size() : value.find(',', start), value.size());
        const Members found = required(option, value.substr(start, end - start));
        all.insert(all.end(), found.begin(), found.end());
        start = end + 1;
      }
    }
    std::sort(all.begin(), all.end());
    return all;
  }

  /// Two items with a comma between them. Names may hold commas too.
  [[nodiscard]] std::array<Members, 2> pair(std::string_view value) const {
    const std::size_t first = value.find(',');
    if (first == value.npos) {
      throw UsageError("--exclude: expected two numbers or names and a comma, but got '" +
                       std::string(value) + "'");
    }
    for (std::size_t comma = first; comma != value.npos; comma = value.find(',', comma + 1)) {
      std::array both = {item(value.substr(0, comma)), item(value.substr(comma + 1))};
      if (!both[0].empty() && !both[1].empty()) return both;
    }
    return {required("--exclude", value.substr(0, first)),
            required("--exclude", value.substr(first + 1))};
  }

 private:
  [[nodiscard]] Members required(const char* option, std::string_view text) const {
    Members found = item(text);
    if (!found.empty()) return found;
    throw UsageError(std::string(option) + ": '" + std::string(text) +
                     "' is neither a name nor a number among the " +
                     counted(data_.instances.size(), "instance"));
  }

  [[nodiscard]] Members item(std::string_view text) const {
    Members found = by_number(text);
    return found.empty() && !text.empty() ? by_name(text) : found;
  }

  [[nodiscard]] Members by_number(std::string_view text) const {
    const auto number = [](std::string_view digits) {
      std::uint32_t value = miss;
      const char* const end = digits.data() + digits.size();
      return std::from_chars(digits.data(), end, value).ptr == end ? value : miss;
    };
    const std::size_t dash = text.find('-');
    const std::uint32_t first = number(text.substr(0, dash));
    const std::uint32_t last = dash == text.npos ? first : number(text.substr(dash + 1));
    if (first > last || last >= data_.instances.size()) return {};
    Members range(last - first + 1);
    std::iota(range.begin(), range.end(), first);
    return range;
  }

  [[nodiscard]] Members by_name(std::string_view name) const {
    std::vector<bool> within;
    for (const io::GroupData& group : data_.groups) {
      within.push_back(group.name == name || (group.parent != miss && within[group.parent]));
    }
    Members found;
    for (std::uint32_t i = 0; i < data_.instances.size(); ++i) {
      const io::InstanceData& instance = data_.instances[i];
      if (instance.name == name || data_.parts[instance.part].name == name ||
          (instance.group != miss && within[instance.group]) ||
          (paths_.size() > 1 && paths_[i] == name)) {
        found.push_back(i);
      }
    }
    return found;
  }

  const io::AssemblyData& data_;
  const std::vector<std::string>& paths_;
};

}  // namespace

void add_choice_options(Command& command, ChoiceFlags& flags) {
  const auto add = [&command](const char* name, const char* value, const char* help,
                              std::vector<std::string>& values) {
    const auto set = [&values](const std::string& text) { set_text(values.emplace_back())(text); };
    command.options.push_back({.names = name,
                               .value = value,
                               .help = help,
                               .set = set,
                               .repeated = true,
                               .one_each_time = true});
  };
  add("--first", "LIST", "Check only pairs with one of these instances", flags.first);
  add("--second", "LIST", "Check only pairs whose other instance is one of these", flags.second);
  add("--exclude", "A,B", "Do not check A against B; may be repeated", flags.excluded);
}

Choice::Choice(const Model& model, const std::vector<std::string>& paths,
               const ChoiceFlags& flags) {
  const InstanceFinder finder(model, paths);
  first_ = finder.list("--first", flags.first);
  second_ = finder.list("--second", flags.second);
  for (const std::string& value : flags.excluded) excluded_.push_back(finder.pair(value));
}

void Choice::apply(const Solids& solids, ClashOptions& options) const {
  if (first_) options.first = solids.holding(*first_);
  if (second_) options.second = solids.holding(*second_);

  // All bolts and all nuts would make too many pairs, so only those that could clash are listed.
  const auto widened = [&solids](std::uint32_t solid) {
    const Box& box = solids.boxes()[solid];
    return box.grown(0x1p-18 * std::max(length(box.low), length(box.high)));
  };
  const double reach = std::max(options.clearance, options.tolerance.value_or(0));
  for (const auto& [some, others] : excluded_) {
    const std::vector<std::uint32_t> partners = solids.holding(others);
    std::vector<Box> boxes(partners.size());
    std::transform(partners.begin(), partners.end(), boxes.begin(), widened);
    const BoxTree tree(boxes);
    for (const std::uint32_t solid : solids.holding(some)) {
      tree.visit_near(widened(solid), reach, [&](std::uint32_t i) {
        if (partners[i] != solid) options.excluded.push_back({solid, partners[i]});
      });
    }
  }
}

void Choice::drop_excluded(const Solids& solids, std::vector<Clash>& clashes) const {
  for (const auto& pair : excluded_) {
    const std::array sides = {solids.holding(pair[0]), solids.holding(pair[1])};
    const auto across = [&](std::uint32_t a, std::uint32_t b) {
      return std::ranges::binary_search(sides[0], a) && std::ranges::binary_search(sides[1], b);
    };
    std::erase_if(clashes, [&](const Clash& c) { return across(c.a, c.b) || across(c.b, c.a); });
  }
}

}  // namespace kerf::cli
