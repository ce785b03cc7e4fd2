#include "io/step/checks.hpp"

#include <Interface_Check.hxx>
#include <Interface_EntityIterator.hxx>
#include <Interface_Graph.hxx>
#include <StepBasic_ProductDefinition.hxx>
#include <StepData_StepModel.hxx>
#include <StepRepr_NextAssemblyUsageOccurrence.hxx>
#include <StepRepr_ProductDefinitionShape.hxx>
#include <StepRepr_RepresentationRelationshipWithTransformation.hxx>
#include <StepShape_ConnectedFaceSet.hxx>
#include <StepShape_Face.hxx>
#include <StepShape_ManifoldSolidBrep.hxx>
#include <StepShape_ShellBasedSurfaceModel.hxx>
#include <TColStd_IndexedMapOfTransient.hxx>
#include <TransferBRep.hxx>
#include <Transfer_TransientProcess.hxx>
#include <XSControl_TransferReader.hxx>
#include <algorithm>
#include <cstring>
#include <map>
#include <set>
#include <string_view>

#include "io/step/refusal.hpp"

namespace kerf::step {
namespace {

Handle(StepData_StepModel) model_of(const Handle(XSControl_WorkSession) & session) {
  return Handle(StepData_StepModel)::DownCast(session->Model());
}

bool is_any_of(const Standard_Transient& record, std::initializer_list<const char*> kinds) {
  return std::any_of(kinds.begin(), kinds.end(),
                     [&record](const char* kind) { return record.IsKind(kind); });
}

/// What is wrong with a record, or null. Exporters leave out names and hints that no shape needs.
const char* fault_in(const Interface_Check& check) {
  for (int i = 1; i <= check.NbFails(); ++i) {
    const std::string_view fault = check.CFail(i);
    const auto has = [fault](const char* word) { return fault.find(word) != std::string::npos; };
    if (!has("String") && !has("numeration") && !has("Logical")) return check.CFail(i);
  }
  return nullptr;
}

/// The bodies and their placings, with all the records that those rest on.
TColStd_IndexedMapOfTransient records_of_bodies(const Interface_Graph& graph) {
  TColStd_IndexedMapOfTransient records;
  for (int i = 1; i <= graph.Size(); ++i) {
    if (is_any_of(*graph.Entity(i),
                  {"StepShape_ManifoldSolidBrep", "StepShape_ShellBasedSurfaceModel",
                   "StepShape_ConnectedFaceSet", "StepRepr_ItemDefinedTransformation"})) {
      records.Add(graph.Entity(i));
    }
  }
  for (int i = 1; i <= records.Extent(); ++i) {
    for (Interface_EntityIterator used = graph.Shareds(records(i)); used.More(); used.Next()) {
      records.Add(used.Value());
    }
  }
  return records;
}

/// A sound file may have kinds of records that Open CASCADE does not know, such as annotations, and
/// it then finds fault with those that list them. So such lists count only in a damaged file.
void check_syntax(const StepData_StepModel& model, const Interface_Graph& graph,
                  std::vector<std::string>& remarks) {
  const Interface_Check& whole = *model.GlobalCheck();
  const std::string damage = whole.HasFailed() ? plain_cause(whole.CFail(1)) : "";

  const TColStd_IndexedMapOfTransient of_bodies = records_of_bodies(graph);
  for (int i = 1; i <= model.NbEntities(); ++i) {
    const Handle(Standard_Transient)& record = model.Value(i);
    const char* fault = fault_in(*model.Check(i, true));
    using Placing = StepRepr_RepresentationRelationshipWithTransformation;
    const auto placing = Handle(Placing)::DownCast(record);
    if (fault == nullptr && !placing.IsNull() && placing->TransformationOperator().IsNull()) {
      fault = "its transformation is not an Entity";
    }
    if (fault == nullptr) continue;
    const bool links = is_any_of(
        *record, {"StepShape_ShapeDefinitionRepresentation", "StepRepr_NextAssemblyUsageOccurrence",
                  "StepRepr_RepresentationRelationship", "StepRepr_MappedItem",
                  "StepRepr_RepresentationMap", "StepShape_ContextDependentShapeRepresentation"});
    const bool shapes = is_any_of(
        *record, {"StepGeom_GeometricRepresentationItem", "StepRepr_RepresentationContext",
                  "StepShape_ShapeRepresentation", "StepRepr_ProductDefinitionShape",
                  "StepBasic_ConversionBasedUnit", "StepBasic_MeasureWithUnit"});
    const bool links_nothing = links && std::strstr(fault, "not an Entity") != nullptr;
    if (!of_bodies.Contains(record) && !links_nothing &&
        !(whole.HasFailed() && (links || shapes))) {
      continue;
    }
    throw Refusal("the record #" + std::to_string(model.IdentLabel(record)) + " is broken (" +
                  fault + ")" + (damage.empty() ? "" : "; " + damage));
  }
  if (whole.HasFailed()) remarks.push_back("it is damaged, and may not be whole: " + damage);
}

/// Counts the instances without placing them.
class UsageTree {
 public:
  UsageTree(const StepData_StepModel& model, const detail::StepRequest& request)
      : request_(request) {
    for (int i = 1; i <= model.NbEntities(); ++i) {
      const auto use = Handle(StepRepr_NextAssemblyUsageOccurrence)::DownCast(model.Value(i));
      if (use.IsNull()) continue;
      products_[use->RelatingProductDefinition().get()].uses.push_back(
          &products_[use->RelatedProductDefinition().get()]);
    }
  }

  void check() {
    for (auto& [definition, product] : products_) count(product, 0);
  }

 private:
  struct Product {
    std::vector<Product*> uses;
    std::uint64_t instances = 0;  // Zero until it is counted.
    std::size_t levels = 0;
  };

  void count(Product& product, std::size_t depth) {
    if (depth + product.levels > request_.deepest_nesting) {
      throw Refusal("a part contains itself, or parts are nested more than " +
                    std::to_string(request_.deepest_nesting) + " deep");
    }
    if (product.instances != 0) return;
    std::uint64_t instances = product.uses.empty() ? 1 : 0;
    for (Product* const used : product.uses) {
      count(*used, depth + 1);
      instances += used->instances;
      product.levels = std::max(product.levels, used->levels + 1);
    }
    if (instances > request_.most_instances) {
      throw Refusal("the assembly has more instances than the limit of " +
                    std::to_string(request_.most_instances));
    }
    product.instances = instances;
  }

  const detail::StepRequest& request_;
  std::map<const StepBasic_ProductDefinition*, Product> products_;
};

/// Whether some record says where the instance is, or its product has no shape to place.
bool is_placed(XSControl_WorkSession& session,
               const Handle(StepRepr_NextAssemblyUsageOccurrence) & use) {
  const Interface_Graph& graph = session.Graph();
  const auto is_described = [&graph](const Handle(Standard_Transient) & record) {
    for (auto shapes = graph.TypedSharings(record, STANDARD_TYPE(StepRepr_ProductDefinitionShape));
         shapes.More(); shapes.Next()) {
      if (graph.Sharings(shapes.Value()).NbEntities() != 0) return true;
    }
    return false;
  };
  return is_described(use) || !is_described(use->RelatedProductDefinition());
}

}  // namespace

std::string plain_cause(std::string message) {
  // As in "**** ERR StepFile : Undefined Parsing: Line 7: Incorrect syntax ****", where the number
  // may be one too high, and in "Unresolved Reference, Ent.Id.#-3 Param.n0 2 (Id.#211)".
  const std::size_t line = message.find("Line ");
  if (line != std::string::npos) message.replace(0, line + 1, "near l");
  message.erase(message.find_last_not_of("* \n") + 1);
  if (!message.starts_with("Unresolved Reference") || !message.ends_with(')')) return message;
  message.pop_back();
  return "there is no record " + message.substr(message.rfind('.') + 1);
}

void check_records(const Handle(XSControl_WorkSession) & session,
                   const detail::StepRequest& request, std::vector<std::string>& remarks) {
  const Handle(StepData_StepModel) model = model_of(session);
  check_syntax(*model, session->Graph(), remarks);
  UsageTree(*model, request).check();
}

void note_lost_shapes(const Handle(XSControl_WorkSession) & session,
                      std::vector<std::string>& remarks) {
  const Handle(StepData_StepModel) model = model_of(session);
  const Handle(Transfer_TransientProcess) process = session->TransferReader()->TransientProcess();
  const auto has_shape = [&process](const Handle(Standard_Transient) & record) {
    return !TransferBRep::ShapeResult(process, record).IsNull();
  };
  std::set<int> lost;
  for (int i = 1; i <= model->NbEntities(); ++i) {
    const Handle(Standard_Transient)& record = model->Value(i);
    if (const auto use = Handle(StepRepr_NextAssemblyUsageOccurrence)::DownCast(record)) {
      if (!has_shape(use) && !is_placed(*session, use)) lost.insert(model->IdentLabel(use));
    }
    // A record that no product uses was never tried.
    if (!process->IsBound(record)) continue;
    if (record->IsKind(STANDARD_TYPE(StepShape_ManifoldSolidBrep)) ||
        record->IsKind(STANDARD_TYPE(StepShape_ShellBasedSurfaceModel)) ||
        record->IsKind(STANDARD_TYPE(StepShape_Face))) {
      if (!has_shape(record)) lost.insert(model->IdentLabel(record));
    } else if (const auto shell = Handle(StepShape_ConnectedFaceSet)::DownCast(record)) {
      for (int k = 1; k <= shell->NbCfsFaces(); ++k) {
        const Handle(StepShape_Face) face = shell->CfsFacesValue(k);
        if (!face.IsNull() && !has_shape(face)) lost.insert(model->IdentLabel(face));
      }
    }
  }
  if (lost.empty()) return;
  remarks.push_back("Open CASCADE could not build the face, body or instance #" +
                    std::to_string(*lost.begin()) +
                    (lost.size() > 1 ? " and " + std::to_string(lost.size() - 1) + " more" : ""));
}

}  // namespace kerf::step
