#include "io/step/products.hpp"

#include <TDF_LabelIndexedMap.hxx>
#include <TDF_LabelSequence.hxx>
#include <TDataStd_Name.hxx>
#include <XCAFDoc_DocumentTool.hxx>
#include <XCAFDoc_ShapeTool.hxx>
#include <string_view>
#include <utility>

#include "io/step/tessellation.hpp"
#include "io/text.hpp"

namespace kerf::step {
namespace {

std::string name_of(const TDF_Label& label) {
  Handle(TDataStd_Name) name;
  if (!label.FindAttribute(TDataStd_Name::GetID(), name)) return "";
  return std::string(detail::trim(TCollection_AsciiString(name->Get()).ToCString()));
}

/// Where the user named no use, exporters write a number such as "NAUO12" or "12", and Open CASCADE
/// a place in its document such as "=>[0:1:1:2]".
std::string name_of_use(const TDF_Label& label) {
  std::string name = name_of(label);
  const std::size_t digits = name.starts_with("NAUO") ? 4 : 0;
  if (name.starts_with("=>[") ||
      name.find_first_not_of("0123456789", digits) == std::string::npos) {
    name.clear();
  }
  return name;
}

Pose pose_of(const gp_Trsf& transform, double millimeters) {
  Pose pose{};
  for (int row = 0; row < 3; ++row) {
    for (int column = 0; column < 4; ++column) {
      pose[row][column] = transform.Value(row + 1, column + 1) / (column == 3 ? millimeters : 1);
    }
  }
  return pose;
}

}  // namespace

void take_products(const TDocStd_Document& document, std::optional<double> deflection,
                   double millimeters, detail::StepAnswer& answer) {
  // It numbers from 1, and so as the products after the first.
  TDF_LabelIndexedMap reached;
  const auto add_uses = [&](const TDF_LabelSequence& labels, detail::StepProduct& product) {
    for (const TDF_Label& label : labels) {
      detail::StepProduct::Use& use = product.uses.emplace_back();
      TDF_Label used = label;
      if (XCAFDoc_ShapeTool::GetReferredShape(label, used)) {
        use.pose = pose_of(XCAFDoc_ShapeTool::GetLocation(label).Transformation(), millimeters);
        use.name = name_of_use(label);
      }
      use.product = reached.Add(used);
    }
  };

  TDF_LabelSequence tops;
  XCAFDoc_DocumentTool::ShapeTool(document.Main())->GetFreeShapes(tops);
  add_uses(tops, answer.products.emplace_back());
  for (int i = 1; i <= reached.Extent(); ++i) {
    const TDF_Label label = reached(i);
    detail::StepProduct& product = answer.products.emplace_back();
    product.name = name_of(label);
    if (TDF_LabelSequence components; XCAFDoc_ShapeTool::GetComponents(label, components)) {
      add_uses(components, product);
    } else if (TopoDS_Shape shape; XCAFDoc_ShapeTool::GetShape(label, shape)) {
      tessellate(shape, deflection, millimeters, product, answer.remarks);
    }
  }
}

}  // namespace kerf::step
