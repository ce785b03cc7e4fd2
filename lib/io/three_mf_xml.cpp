#include "io/three_mf_xml.hpp"

#include <limits>
#include <tuple>
#include <utility>

#include "io/text.hpp"

namespace kerf::detail {
namespace {

/// The prefix, which may be empty, and the rest.
std::pair<std::string_view, std::string_view> split_xml_name(std::string_view name) {
  const std::size_t colon = name.find(':');
  if (colon == std::string_view::npos) return {{}, name};
  return {name.substr(0, colon), name.substr(colon + 1)};
}

}  // namespace

XmlPart::XmlPart(ThreeMfPackage& package, const std::string& name)
    : file_(package.file()), name_(one_line(name, 100)), text_(package.unpack(name)) {
  const pugi::xml_parse_result result = document_.load_buffer_inplace(
      text_.data(), text_.size(), pugi::parse_default | pugi::parse_doctype);
  if (result.status == pugi::status_out_of_memory) fail(result.offset, "memory ran out");
  if (!result) {
    fail(result.offset, std::string("the XML is cut short or damaged: ") + result.description());
  }
  for (const pugi::xml_node& node : document_.children()) {
    // What a document type declares in brackets could change the meaning of any attribute.
    if (node.type() == pugi::node_doctype &&
        std::string_view(node.value()).find('[') != std::string_view::npos) {
      fail(node.offset_debug(), "it has a DOCTYPE that may declare entities, which 3MF forbids");
    }
    if (node.type() == pugi::node_element && node != root()) {
      fail(node.offset_debug(), "the XML goes on after its outermost element");
    }
  }
}

void XmlPart::fail(std::ptrdiff_t offset, const std::string& cause) const {
  file_.fail(name_ + ", offset " + std::to_string(offset) + ": " + cause);
}

XmlElement::XmlElement(const XmlPart& part, pugi::xml_node node, const XmlElement* parent)
    : part_(part), node_(node), parent_(parent) {
  std::tie(prefix_, name_) = split_xml_name(node.name());
  for (auto next = node.first_attribute(); next; next = next.next_attribute()) {
    const std::string_view name = next.name();
    if (name == "xmlns") spaces_[""] = next.value();
    if (name.starts_with("xmlns:")) spaces_[name.substr(6)] = next.value();
  }
}

std::string_view XmlElement::space_of(std::string_view prefix) const {
  for (const XmlElement* scope = this; scope != nullptr; scope = scope->parent_) {
    if (const auto found = scope->spaces_.find(prefix); found != scope->spaces_.end()) {
      return found->second;
    }
  }
  return {};
}

std::optional<std::string_view> XmlElement::find(std::string_view name,
                                                 std::string_view space) const {
  std::optional<std::string_view> value;
  for (auto next = node_.first_attribute(); next; next = next.next_attribute()) {
    if (space.empty()) {
      if (next.name() != name) continue;
    } else {
      const auto [prefix, rest] = split_xml_name(next.name());
      if (rest != name || prefix.empty()) continue;
      if (space_of(prefix).empty()) fail("the prefix " + excerpt(prefix) + " is not declared");
      if (space_of(prefix) != space) continue;
    }
    if (value) fail("the attribute " + std::string(name) + " is given twice");
    value = next.value();
  }
  return value;
}

std::string_view XmlElement::get(std::string_view name) const {
  const auto value = find(name);
  if (!value) fail("<" + std::string(name_) + "> lacks the attribute " + std::string(name));
  return *value;
}

double XmlElement::coordinate(std::string_view name) const {
  const auto value = parse_coordinate(trim(get(name)));
  if (!value) fail(std::string(name) + " must be a number, but is " + excerpt(get(name)));
  return *value;
}

std::uint32_t XmlElement::whole(std::string_view name) const {
  std::string_view digits = trim(get(name));
  if (digits.starts_with('+')) digits.remove_prefix(1);
  const auto value = parse_whole(digits);
  if (!value || *value > std::numeric_limits<std::uint32_t>::max()) {
    fail(std::string(name) + " must be a whole number below 2^32, but is " + excerpt(get(name)));
  }
  return static_cast<std::uint32_t>(*value);
}

}  // namespace kerf::detail
