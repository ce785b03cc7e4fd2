#pragma once

#include <TDocStd_Document.hxx>
#include <optional>

#include "io/step_module.hpp"

namespace kerf::step {

/// Fills the products of `answer` from a document in millimetres, and meshes each part once. The
/// deflection and the products are in units of `millimeters` of those.
void take_products(const TDocStd_Document& document, std::optional<double> deflection,
                   double millimeters, detail::StepAnswer& answer);

}  // namespace kerf::step
