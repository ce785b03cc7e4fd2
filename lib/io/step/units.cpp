#include "io/step/units.hpp"

#include <STEPConstruct_UnitContext.hxx>
#include <StepBasic_ConversionBasedUnitAndLengthUnit.hxx>
#include <StepBasic_MeasureWithUnit.hxx>
#include <StepBasic_ProductDefinition.hxx>
#include <StepBasic_SiUnit.hxx>
#include <StepData_StepModel.hxx>
#include <StepGeom_GeomRepContextAndGlobUnitAssCtxAndGlobUncertaintyAssCtx.hxx>
#include <StepGeom_GeometricRepresentationContextAndGlobalUnitAssignedContext.hxx>
#include <StepRepr_GlobalUnitAssignedContext.hxx>
#include <StepRepr_PropertyDefinition.hxx>
#include <StepRepr_Representation.hxx>
#include <StepShape_ShapeDefinitionRepresentation.hxx>
#include <cmath>
#include <optional>
#include <utility>

#include "io/step/refusal.hpp"

namespace kerf::step {
namespace {

/// A foot may be given in inches, and those in centimetres.
std::optional<double> millimeters_in(const Handle(StepBasic_NamedUnit) & unit, int depth = 0) {
  if (const auto metric = Handle(StepBasic_SiUnit)::DownCast(unit)) {
    if (metric->Name() != StepBasic_sunMetre) return std::nullopt;
    if (!metric->HasPrefix()) return 1000;
    return 1000 * STEPConstruct_UnitContext::ConvertSiPrefix(metric->Prefix());
  }
  const auto derived = Handle(StepBasic_ConversionBasedUnit)::DownCast(unit);
  if (derived.IsNull() || derived->ConversionFactor().IsNull() || depth > 8) return std::nullopt;
  const Handle(StepBasic_MeasureWithUnit) factor = derived->ConversionFactor();
  const auto base = millimeters_in(factor->UnitComponent().NamedUnit(), depth + 1);
  if (!base) return std::nullopt;
  return factor->ValueComponent() * *base;
}

std::optional<double> millimeters_in(const Handle(StepRepr_RepresentationContext) & context) {
  using WithTolerance = StepGeom_GeomRepContextAndGlobUnitAssCtxAndGlobUncertaintyAssCtx;
  using Without = StepGeom_GeometricRepresentationContextAndGlobalUnitAssignedContext;
  auto units = Handle(StepRepr_GlobalUnitAssignedContext)::DownCast(context);
  if (const auto with = Handle(WithTolerance)::DownCast(context)) {
    units = with->GlobalUnitAssignedContext();
  } else if (const auto without = Handle(Without)::DownCast(context)) {
    units = without->GlobalUnitAssignedContext();
  }
  if (units.IsNull() || units->Units().IsNull()) return std::nullopt;
  for (int i = 1; i <= units->NbUnits(); ++i) {
    if (const auto length = millimeters_in(units->UnitsValue(i))) return length;
  }
  return std::nullopt;
}

}  // namespace

LengthUnit unit_of_file(STEPControl_Reader& reader) {
  const Handle(StepData_StepModel) model = reader.StepModel();
  const Handle(Standard_Transient) top = reader.RootForTransfer(1);
  std::optional<double> length;
  for (int i = 1; i <= model->NbEntities(); ++i) {
    const auto shape = Handle(StepShape_ShapeDefinitionRepresentation)::DownCast(model->Value(i));
    if (shape.IsNull() || shape->UsedRepresentation().IsNull()) continue;
    const auto own = millimeters_in(shape->UsedRepresentation()->ContextOfItems());
    const Handle(StepRepr_PropertyDefinition) property = shape->Definition().PropertyDefinition();
    const bool is_top = !property.IsNull() && property->Definition().Value() == top;
    if (own && (is_top || !length)) length = own;
    if (own && is_top) break;
  }
  // Open CASCADE leaves the numbers of a file without a unit as they are.
  if (!length) return {};
  if (!(*length > 0 && std::isfinite(*length))) throw Refusal("its unit of length is not above 0");
  constexpr std::pair<double, const char*> named[] = {{0.001, "micron"},  {1, "millimeter"},
                                                      {10, "centimeter"}, {25.4, "inch"},
                                                      {304.8, "foot"},    {1000, "meter"}};
  for (const auto& [millimeters, name] : named) {
    if (std::abs(*length / millimeters - 1) < 1e-6) return {*length, name};
  }
  return {*length};
}

}  // namespace kerf::step
