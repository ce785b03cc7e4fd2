// The build items of a 3MF file, through the C interface of lib3mf 1.8.

#include <Common/NMR_ErrorConst.h>
#include <Model/COM/NMR_DLLInterfaces.h>

#include <clocale>
#include <exception>
#include <map>
#include <memory>
#include <new>
#include <utility>

#include "io/mesh_formats.hpp"
#include "io/scene.hpp"
#include "io/text.hpp"

namespace kerf::detail {
namespace {

/// Gives this thread the C locale for a while. lib3mf reads numbers with strtof(), which would cut
/// them off at the point in a host whose locale has decimal commas.
class ThreadInCLocale {
 public:
  ThreadInCLocale(const ThreadInCLocale&) = delete;
  ThreadInCLocale& operator=(const ThreadInCLocale&) = delete;
#ifdef _WIN32
  ThreadInCLocale() { std::setlocale(LC_NUMERIC, "C"); }
  ~ThreadInCLocale() {
    std::setlocale(LC_NUMERIC, before_.c_str());
    _configthreadlocale(mode_);
  }

 private:
  int mode_ = _configthreadlocale(_ENABLE_PER_THREAD_LOCALE);
  std::string before_ = std::setlocale(LC_NUMERIC, nullptr);
#else
  ThreadInCLocale() {
    if (plain_ == locale_t()) throw std::bad_alloc();
    before_ = uselocale(plain_);
  }
  ~ThreadInCLocale() {
    uselocale(before_);
    freelocale(plain_);
  }

 private:
  locale_t plain_ = newlocale(LC_ALL_MASK, "C", locale_t());
  locale_t before_{};
#endif
};

class ThreeMfReader {
 public:
  explicit ThreeMfReader(InputFile file) : file_(std::move(file)) {}

  io::MeshData read() {
    NMR::PLib3MFModel* made = nullptr;
    if (NMR::lib3mf_createmodel(&made) != LIB3MF_OK) throw std::bad_alloc();
    model_.reset(made, NMR::lib3mf_release);
    parse();

    const Handle items = open(NMR::lib3mf_model_getbuilditems, model_);
    while (get(NMR::lib3mf_builditemiterator_movenext, items) != 0) {
      const Handle item = open(NMR::lib3mf_builditemiterator_getcurrent, items);
      adopt(0, open(NMR::lib3mf_builditem_getobjectresource, item),
            get(NMR::lib3mf_builditem_getobjecttransform, item));
    }
    if (nodes_[0].children.empty()) file_.fail("it has no build item, so nothing in it is placed");
    describe_new_objects();
    io::MeshData mesh = flatten_scene(nodes_, 0, file_);
    constexpr std::array units = {"micron", "millimeter", "centimeter", "inch", "foot", "meter"};
    mesh.unit = units.at(get(NMR::lib3mf_model_getunit, model_));
    return mesh;
  }

 private:
  using Handle = std::shared_ptr<NMR::PLib3MFBase>;

  static std::string last_error(const Handle& handle) {
    DWORD code = 0;
    LPCSTR message = nullptr;
    NMR::lib3mf_getlasterror(handle.get(), &code, &message);
    return "cannot read it as 3MF: " + one_line(message != nullptr ? message : "", 300);
  }

  void check(LIB3MFRESULT result, const Handle& handle) const {
    if (result != LIB3MF_OK) file_.fail(last_error(handle));
  }

  /// Calls a function whose last argument takes its answer.
  template <class Value>
  Value get(LIB3MFRESULT (*function)(NMR::PLib3MFBase*, Value*), const Handle& handle) const {
    Value value{};
    check(function(handle.get(), &value), handle);
    return value;
  }

  template <class Function, class... Arguments>
  Handle open(Function function, const Handle& handle, Arguments... arguments) const {
    NMR::PLib3MFBase* opened = nullptr;
    check(function(handle.get(), arguments..., &opened), handle);
    return {opened, NMR::lib3mf_release};
  }

  /// From a buffer, since lib3mf changes the locale of the whole process when it opens a file.
  void parse() {
    std::string bytes = file_.read_all();
    const Handle reader = open(NMR::lib3mf_model_queryreader, model_, "3mf");
    check(NMR::lib3mf_reader_setprogresscallback(reader.get(), on_progress, this), reader);
    const ThreadInCLocale plain;
    const LIB3MFRESULT result = NMR::lib3mf_reader_readfrombuffer(
        reader.get(), reinterpret_cast<BYTE*>(bytes.data()), bytes.size());
    if (refusal_) std::rethrow_exception(refusal_);
    // A warning may be the cause of the error, and asking for it clears the error.
    const std::string error = result == LIB3MF_OK ? "" : last_error(reader);
    check_warnings(reader);
    if (!error.empty()) file_.fail(error);
  }

  /// Refuses where lib3mf goes on with another shape or size than the file means. Its strict mode
  /// would also refuse the elements and attributes that slicers add.
  void check_warnings(const Handle& reader) const {
    const DWORD count = get(NMR::lib3mf_reader_getwarningcount, reader);
    for (DWORD i = 0; i < count; ++i) {
      DWORD code = 0;
      ULONG length = 0;
      check(NMR::lib3mf_reader_getwarningutf8(reader.get(), i, &code, nullptr, 0, &length), reader);
      if (code == NMR_ERROR_REQUIREDEXTENSIONNOTSUPPORTED) {
        file_.fail(
            "it requires a 3MF extension that kerf cannot read; export it as plain triangles");
      }
      if (code == NMR_ERROR_INVALIDMODELUNIT) {
        file_.fail("its unit is none of micron, millimeter, centimeter, inch, foot and meter");
      }
    }
  }

  /// lib3mf visits every instance under a build item, which takes minutes for billions. So the
  /// objects are checked before it gets there.
  static bool on_progress(int /*percent*/, NMR::ProgressIdentifier stage, void* user) {
    auto& self = *static_cast<ThreeMfReader*>(user);
    try {
      if (stage == NMR::PROGRESS_READBUILD) self.check_objects();
    } catch (...) {
      self.refusal_ = std::current_exception();
    }
    return !self.refusal_;
  }

  void check_objects() {
    const Handle objects = open(NMR::lib3mf_model_getobjects, model_);
    while (get(NMR::lib3mf_resourceiterator_movenext, objects) != 0) {
      node_of(open(NMR::lib3mf_resourceiterator_getcurrent, objects));
    }
    describe_new_objects();
    check_scene(nodes_, file_);
  }

  std::size_t node_of(const Handle& object) {
    const DWORD id = get(NMR::lib3mf_resource_getresourceid, object);
    const auto [found, is_new] = node_of_id_.emplace(id, nodes_.size());
    if (is_new) {
      new_objects_.emplace_back(nodes_.size(), object);
      nodes_.emplace_back();
    }
    return found->second;
  }

  void describe_new_objects() {
    while (!new_objects_.empty()) {
      const auto [node, object] = new_objects_.back();
      new_objects_.pop_back();
      describe(node, object);
    }
  }

  void adopt(std::size_t parent, const Handle& object, const NMR::MODELTRANSFORM& transform) {
    const std::size_t child = node_of(object);
    Placement placement{};
    for (std::size_t i = 0; i < 12; ++i)
      placement[i / 4][i % 4] = transform.m_fFields[i / 4][i % 4];
    nodes_[parent].children.push_back({child, placement});
  }

  void describe(std::size_t node, const Handle& object) {
    if (get(NMR::lib3mf_object_ismeshobject, object) == 0) {
      const DWORD count = get(NMR::lib3mf_componentsobject_getcomponentcount, object);
      for (DWORD i = 0; i < count; ++i) {
        const Handle component = open(NMR::lib3mf_componentsobject_getcomponent, object, i);
        adopt(node, open(NMR::lib3mf_component_getobjectresource, component),
              get(NMR::lib3mf_component_gettransform, component));
      }
      return;
    }
    if (get(NMR::lib3mf_meshobject_getbeamcount, object) != 0) {
      file_.fail("it has a beam lattice; export that as triangles");
    }
    const DWORD vertices = get(NMR::lib3mf_meshobject_getvertexcount, object);
    const DWORD triangles = get(NMR::lib3mf_meshobject_gettrianglecount, object);
    nodes_[node] = {
        {}, vertices, triangles, [=, this] { return load(object, vertices, triangles); }};
  }

  [[nodiscard]] ScenePart load(const Handle& object, DWORD vertices, DWORD triangles) const {
    ScenePart part;
    for (DWORD i = 0; i < vertices; ++i) {
      NMR::MODELMESHVERTEX vertex{};
      check(NMR::lib3mf_meshobject_getvertex(object.get(), i, &vertex), object);
      part.positions.insert(part.positions.end(),
                            {vertex.m_fPosition[0], vertex.m_fPosition[1], vertex.m_fPosition[2]});
    }
    for (DWORD i = 0; i < triangles; ++i) {
      NMR::MODELMESHTRIANGLE corners{};
      check(NMR::lib3mf_meshobject_gettriangle(object.get(), i, &corners), object);
      part.triangles.push_back(
          {corners.m_nIndices[0], corners.m_nIndices[1], corners.m_nIndices[2]});
    }
    return part;
  }

  InputFile file_;
  Handle model_;
  std::vector<SceneNode> nodes_ = std::vector<SceneNode>(1);  // The build, and then the objects.
  std::map<DWORD, std::size_t> node_of_id_;
  std::vector<std::pair<std::size_t, Handle>> new_objects_;  // Whose nodes are still empty.
  std::exception_ptr refusal_;
};

}  // namespace

io::MeshData read_3mf(InputFile file) { return ThreeMfReader(std::move(file)).read(); }

}  // namespace kerf::detail
