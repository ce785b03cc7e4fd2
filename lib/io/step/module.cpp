#include <Message.hxx>
#include <Message_Messenger.hxx>
#include <Message_Printer.hxx>
#include <STEPCAFControl_ExternFile.hxx>
#include <STEPCAFControl_Reader.hxx>
#include <Standard_Failure.hxx>
#include <XCAFDoc_DocumentTool.hxx>
#include <algorithm>
#include <fstream>
#include <mutex>

#include "io/step/checks.hpp"
#include "io/step/products.hpp"
#include "io/step/refusal.hpp"
#include "io/step/units.hpp"
#include "io/text.hpp"
#include "kerf/io/export.hpp"
#include "runtime/path_text.hpp"

namespace kerf::step {
namespace {

/// While one exists, Open CASCADE's messages come here, in place of standard output.
class CaughtMessages {
 public:
  CaughtMessages() : hosts_(Message::DefaultMessenger()->Printers()) {
    Message::DefaultMessenger()->ChangePrinters().Clear();
    Message::DefaultMessenger()->AddPrinter(new Printer(first_failure_));
  }
  CaughtMessages(const CaughtMessages&) = delete;
  CaughtMessages& operator=(const CaughtMessages&) = delete;
  ~CaughtMessages() { Message::DefaultMessenger()->ChangePrinters() = hosts_; }

  [[nodiscard]] const std::string& first_failure() const { return first_failure_; }

 private:
  class Printer : public Message_Printer {
   public:
    explicit Printer(std::string& first_failure) : first_failure_(first_failure) {}

   private:
    void send(const TCollection_AsciiString& text, Message_Gravity gravity) const override {
      if (gravity == Message_Fail && first_failure_.empty()) first_failure_ = text.ToCString();
    }

    std::string& first_failure_;
  };

  Message_SequenceOfPrinters hosts_;
  std::string first_failure_;
};

void read_file(const detail::StepRequest& request, detail::StepAnswer& answer) {
  const CaughtMessages messages;
  STEPCAFControl_Reader reader;
  reader.SetColorMode(false);
  reader.SetLayerMode(false);
  reader.SetPropsMode(false);
  reader.SetSHUOMode(false);
  reader.SetGDTMode(false);
  reader.SetMatMode(false);
  reader.SetViewMode(false);
  // Its parser takes no byte-order mark. The name tells it where to look for the files of parts.
  std::ifstream text(request.path, std::ios::binary);
  std::string start(detail::utf8_mark.size(), '\0');
  text.read(start.data(), static_cast<std::streamsize>(start.size()));
  if (start != detail::utf8_mark) text.seekg(0);
  const std::string name = detail::path_text(request.path);
  if (reader.ChangeReader().ReadStream(name.c_str(), text) != IFSelect_RetDone) {
    throw Refusal("cannot read it as STEP: " + plain_cause(messages.first_failure()));
  }
  check_records(reader.Reader().WS(), request, answer.remarks);
  if (reader.NbRootsForTransfer() == 0) throw Refusal("it holds no product with a shape");
  const LengthUnit unit = unit_of_file(reader.ChangeReader());
  answer.unit = unit.name;

  // Open CASCADE's tolerances are made for millimetres.
  Handle(TDocStd_Document) document = new TDocStd_Document("BinXCAF");
  XCAFDoc_DocumentTool::Set(document->Main());
  XCAFDoc_DocumentTool::SetLengthUnit(document, 0.001);
  const bool has_shapes = reader.Transfer(document);
  note_lost_shapes(reader.Reader().WS(), answer.remarks);
  for (const Handle(STEPCAFControl_ExternFile) & other : reader.ExternFiles()) {
    if (other->GetLoadStatus() == IFSelect_RetDone && other->GetTransferStatus()) {
      note_lost_shapes(other->GetWS(), answer.remarks);
    } else {
      answer.remarks.push_back(std::string("cannot read the file '") +
                               other->GetName()->ToCString() + "', which holds one of its parts");
    }
  }
  if (has_shapes) take_products(*document, request.deflection, unit.millimeters, answer);
  if (std::any_of(answer.products.begin(), answer.products.end(),
                  [](const detail::StepProduct& each) { return !each.triangles.empty(); })) {
    return;
  }
  throw Refusal(answer.remarks.empty() ? "it has no faces; export solids or surfaces, not curves "
                                         "or a tessellation"
                                       : answer.remarks.front());
}

}  // namespace
}  // namespace kerf::step

extern "C" KERF_IO_API void kerf_read_step(const kerf::detail::StepRequest* request,
                                           kerf::detail::StepAnswer* answer) {
  // Open CASCADE keeps the state of its STEP reader in globals.
  static std::mutex one_at_a_time;
  const std::lock_guard lock(one_at_a_time);
  try {
    kerf::step::read_file(*request, *answer);
  } catch (const kerf::step::Refusal& refusal) {
    answer->refusal = refusal.what();
  } catch (const Standard_Failure& failure) {
    answer->refusal = std::string("Open CASCADE failed on it: ") + failure.GetMessageString();
  }
}
