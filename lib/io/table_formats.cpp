#include "io/table_formats.hpp"

#include <array>
#include <string_view>

namespace kerf::detail {
namespace {

struct OtherTableFormat {
  std::string_view extensions;  // Between spaces.
  const char* what;
  const char* remedy;
};

constexpr std::array<OtherTableFormat, 16> other_table_formats = {{
    {" .e57 ", "an E57 scan", "convert it with 'pdal translate IN.e57 OUT.las'"},
    {" .pcd ", "a PCD point cloud", "convert it with 'pcl_pcd2ply IN.pcd OUT.ply'"},
    {" .ptx ", "a PTX scan", "save it as LAS or PLY with CloudCompare, which applies its poses"},
    {" .zlas ", "Esri's compressed LAS", "decompress it with Esri's LAS Optimizer"},
    {" .rcp .rcs .fls .fws .zfs .rxp .rdbx .lgs .lgsx .ptg ", "a scanner maker's own format",
     "export it as LAS or PTS from the program that made it"},
    {" .xlsx .xlsm .xlsb .xls .ods .numbers ", "a spreadsheet", "save the sheet as CSV"},
    {" .zip .gz .tgz .bz2 .xz .zst .7z .rar .tar ", "an archive or a compressed file",
     "unpack it first"},
    {" .npz ", "an archive of NumPy arrays", "unzip it, and name one of its .npy files"},
    {" .mat .h5 .hdf5 .nc .pkl .pickle ", "a container of arrays",
     "load the array and save it as .npy or CSV"},
    {" .parquet .feather .arrow ", "a binary data frame", "save it as CSV, as with pandas' to_csv"},
    {" .shp .gpkg .geojson .kml .kmz .gpx .dxf ", "a file of map or drawing features",
     "convert it with 'ogr2ogr -f CSV -lco GEOMETRY=AS_XYZ OUT.csv IN'"},
    {" .dwg ", "a drawing", "export its points as CSV"},
    {" .vtk .vtp .vtu ", "a VTK data set", "save it as CSV or PLY with ParaView"},
    {" .tif .tiff .png ", "an image or a height map",
     "list its samples with 'gdal_translate -of XYZ IN OUT.xyz'"},
    // The vertex lines of a mesh would pass for rows, and its other lines for titles.
    {" .stl .obj .off .gltf .glb .3mf ", "a mesh", "for its vertices, save it as PLY"},
    {" .step .stp .iges .igs ", "a CAD model", "export its points as CSV, or a mesh as PLY"},
}};

}  // namespace

void refuse_other_table_format(const InputFile& file, const std::string& extension) {
  for (const OtherTableFormat& format : other_table_formats) {
    if (format.extensions.find(' ' + extension + ' ') == std::string_view::npos) continue;
    file.fail("this is " + std::string(format.what) +
              ", and a table is read from text, .las, .ply or .npy, not " + extension + "; " +
              format.remedy);
  }
}

}  // namespace kerf::detail
