#include "io/gltf_json.hpp"

#include <cmath>
#include <nlohmann/json.hpp>
#include <utility>

#include "io/scene.hpp"
#include "io/text.hpp"

namespace kerf::detail {
namespace {

/// Takes the parser's events into a tree of limited depth. The library's own way to watch the
/// depth, a callback, takes quadratic time in an array of objects.
class ShallowJsonBuilder final : public nlohmann::json::json_sax_t {
 public:
  ShallowJsonBuilder(nlohmann::json& whole, const InputFile& file) : next_(&whole), file_(file) {}

  bool null() override { return add(nullptr); }
  bool boolean(bool value) override { return add(value); }
  bool number_integer(number_integer_t value) override { return add(value); }
  bool number_unsigned(number_unsigned_t value) override { return add(value); }
  bool number_float(number_float_t value, const string_t& /*text*/) override { return add(value); }
  bool string(string_t& value) override { return add(std::move(value)); }
  bool binary(binary_t& value) override { return add(std::move(value)); }
  bool start_object(std::size_t /*size*/) override { return open(nlohmann::json::object()); }
  bool start_array(std::size_t /*size*/) override { return open(nlohmann::json::array()); }
  bool end_object() override { return close(); }
  bool end_array() override { return close(); }

  bool key(string_t& name) override {
    next_ = &(*open_.back())[name];
    return true;
  }

  bool parse_error(std::size_t /*offset*/, const std::string& /*token*/,
                   const nlohmann::json::exception& error) override {
    std::string_view cause = error.what();
    take_word(cause);  // The library's code for the error.
    file_.fail("cannot read it as glTF: " + one_line(trim(cause), 200));
  }

 private:
  bool add(nlohmann::json value) {
    if (!open_.empty() && open_.back()->is_array()) next_ = &open_.back()->emplace_back();
    *next_ = std::move(value);
    return true;
  }

  bool open(nlohmann::json empty) {
    if (open_.size() == deepest_nesting) {
      file_.fail("its JSON is nested deeper than the limit of " + std::to_string(deepest_nesting));
    }
    add(std::move(empty));
    open_.push_back(next_);
    return true;
  }

  bool close() {
    open_.pop_back();
    return true;
  }

  std::vector<nlohmann::json*> open_;
  nlohmann::json* next_;
  const InputFile& file_;
};

}  // namespace

std::shared_ptr<const nlohmann::json> parse_gltf_json(std::string_view text,
                                                      const InputFile& file) {
  auto whole = std::make_shared<nlohmann::json>();
  ShallowJsonBuilder builder(*whole, file);
  nlohmann::json::sax_parse(text.data(), text.data() + text.size(), &builder);
  return whole;
}

GltfValue::GltfValue(const nlohmann::json* value, const InputFile& file, std::string place)
    : value_(value == nullptr || value->empty() ? nullptr : value),
      file_(&file),
      place_(std::move(place)) {}

void GltfValue::fail(const std::string& cause) const {
  file_->fail((place_.empty() ? "its JSON" : place_) + ' ' + cause);
}

void GltfValue::fail_to_be(const char* wanted) const {
  if (!*this) fail("is missing");
  const std::string found = value_->is_structured() ? std::string("an ") + value_->type_name()
                                                    : one_line(value_->dump(-1, ' ', true), 60);
  fail(std::string("must be ") + wanted + ", but is " + found);
}

GltfValue GltfValue::operator[](const std::string& key) const {
  const nlohmann::json* member = nullptr;
  if (*this) {
    if (!value_->is_object()) fail_to_be("an object");
    if (const auto found = value_->find(key); found != value_->end()) member = &*found;
  }
  return {member, *file_, place_.empty() ? key : place_ + '.' + key};
}

bool GltfValue::has(const std::string& key) const { return *this && value_->contains(key); }

std::string GltfValue::first_key() const {
  if (!*this || !value_->is_object()) fail_to_be("an object");
  return value_->begin().key();
}

std::size_t GltfValue::size() const {
  if (*this && !value_->is_array()) fail_to_be("an array");
  return *this ? value_->size() : 0;
}

GltfValue GltfValue::at(std::size_t index) const {
  return {index < size() ? &(*value_)[index] : nullptr, *file_,
          place_ + '[' + std::to_string(index) + ']'};
}

std::uint64_t GltfValue::whole() const {
  const double number = *this && value_->is_number() ? value_->get<double>() : -1;
  if (number < 0 || number > 0x1p53 || number != std::floor(number)) {
    fail_to_be("a whole number from 0 to 2^53");
  }
  return static_cast<std::uint64_t>(number);
}

std::optional<std::uint64_t> GltfValue::reference() const {
  if (!*this || (value_->is_number() && value_->get<double>() == -1)) return std::nullopt;
  return whole();
}

bool GltfValue::flag() const {
  if (*this && !value_->is_boolean()) fail_to_be("true or false");
  return *this && value_->get<bool>();
}

std::vector<double> GltfValue::numbers() const {
  std::vector<double> all(size());
  for (std::size_t i = 0; i < all.size(); ++i) {
    if (!(*value_)[i].is_number()) at(i).fail_to_be("a number");
    all[i] = (*value_)[i].get<double>();
  }
  return all;
}

const std::string& GltfValue::text() const {
  if (!*this || !value_->is_string()) fail_to_be("a string");
  return value_->get_ref<const std::string&>();
}

std::string GltfValue::label() const {
  if (*this && value_->is_number()) return value_->dump();
  return *this && value_->is_string() ? text() : "";
}

}  // namespace kerf::detail
