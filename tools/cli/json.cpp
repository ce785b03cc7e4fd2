#include "json.hpp"

#include <nlohmann/json.hpp>

namespace kerf::cli {

struct Json::Value {  // NOLINT(bugprone-exception-escape): nlohmann's destructor uses a stack.
  nlohmann::ordered_json json;
};

Json::Json() : value_(std::make_shared<Value>()) {}
Json::Json(bool value) : Json() { value_->json = value; }
Json::Json(double value) : Json() { value_->json = value; }
Json::Json(std::int64_t value) : Json() { value_->json = value; }
Json::Json(const std::string& value) : Json() { value_->json = value; }

Json Json::array(const std::vector<Json>& items) {
  Json result;
  result.value_->json = nlohmann::ordered_json::array();
  for (const Json& item : items) result.value_->json.push_back(item.value_->json);
  return result;
}

Json Json::object(const std::vector<std::pair<std::string, Json>>& members) {
  Json result;
  result.value_->json = nlohmann::ordered_json::object();
  for (const auto& [key, member] : members) result.value_->json[key] = member.value_->json;
  return result;
}

std::string Json::text() const {
  return value_->json.dump(2, ' ', false, nlohmann::ordered_json::error_handler_t::replace) + '\n';
}

}  // namespace kerf::cli
