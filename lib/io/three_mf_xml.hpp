#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <pugixml.hpp>
#include <string>
#include <string_view>

#include "io/three_mf_package.hpp"

namespace kerf::detail {

/// A part of a 3MF file, parsed. No entity is ever expanded, and depth takes no stack.
class XmlPart {
 public:
  XmlPart(ThreeMfPackage& package, const std::string& name);

  [[nodiscard]] pugi::xml_node root() const { return document_.document_element(); }

  /// Throws "FILE: PART, offset N: cause".
  [[noreturn]] void fail(std::ptrdiff_t offset, const std::string& cause) const;

 private:
  const InputFile& file_;
  std::string name_;
  std::string text_;
  pugi::xml_document document_;
};

/// An element, with the namespaces that are declared on it and above it.
class XmlElement {
 public:
  /// The outermost element of `part`, which outlives it.
  explicit XmlElement(const XmlPart& part) : XmlElement(part, part.root(), nullptr) {}

  /// Without its prefix.
  [[nodiscard]] std::string_view name() const { return name_; }

  /// The namespace of the element, or of a prefix. It is empty if none is declared.
  [[nodiscard]] std::string_view space() const { return space_of(prefix_); }
  [[nodiscard]] std::string_view space_of(std::string_view prefix) const;

  [[nodiscard]] std::string_view text() const { return node_.text().get(); }

  /// An attribute with no prefix, or else one in the namespace `space`.
  [[nodiscard]] std::optional<std::string_view> find(std::string_view name,
                                                     std::string_view space = {}) const;

  /// These throw if the attribute is absent. A coordinate may have a decimal comma.
  [[nodiscard]] std::string_view get(std::string_view name) const;
  [[nodiscard]] double coordinate(std::string_view name) const;
  [[nodiscard]] std::uint32_t whole(std::string_view name) const;

  /// Calls `visit` with each child element, or with each of that name in any namespace.
  template <class Visit>
  void for_each(const Visit& visit) const {
    for (const pugi::xml_node& child : node_.children()) {
      if (child.type() == pugi::node_element) visit(XmlElement(part_, child, this));
    }
  }
  template <class Visit>
  void for_each(std::string_view name, const Visit& visit) const {
    for_each([&](const XmlElement& child) {
      if (child.name() == name) visit(child);
    });
  }

  [[noreturn]] void fail(const std::string& cause) const {
    part_.fail(node_.offset_debug(), cause);
  }

 private:
  XmlElement(const XmlPart& part, pugi::xml_node node, const XmlElement* parent);

  const XmlPart& part_;
  pugi::xml_node node_;
  const XmlElement* parent_;
  std::string_view prefix_;
  std::string_view name_;
  std::map<std::string_view, std::string_view> spaces_;  // By prefix.
};

}  // namespace kerf::detail
