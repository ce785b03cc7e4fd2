#include "io/known_formats.hpp"

#include <string_view>

namespace kerf::detail {
namespace {

struct UnreadFormat {
  std::string_view extensions;  // Each between spaces.
  const char* name;
  const char* way;
};

constexpr const char* export_from_cad =
    "it holds curved faces, so export STEP, STL or 3MF from a CAD program such as FreeCAD";
constexpr const char* export_from_maker =
    "export a mesh as STL or OBJ from the program that made it";
constexpr const char* convert_with_assimp = "convert it with 'assimp export FILE mesh.glb'";
constexpr const char* convert_with_meshio =
    "convert its triangles with 'meshio convert FILE mesh.ply'";
constexpr const char* export_from_blender = "export it as glTF from Blender";

constexpr UnreadFormat unread_formats[] = {
    {" .stpz ", "compressed STEP", "unpack it first, as a zip or gzip file"},
    {" .iges .igs ", "IGES", export_from_cad},
    {" .brep .brp ", "Open CASCADE BREP", export_from_cad},
    {" .fcstd ", "FreeCAD documents", export_from_maker},
    {" .x_t .x_b ", "Parasolid", export_from_maker},
    {" .sat .sab ", "ACIS", export_from_maker},
    {" .jt ", "JT", export_from_maker},
    {" .sldprt .sldasm ", "SolidWorks documents", export_from_maker},
    {" .ipt .iam ", "Inventor documents", export_from_maker},
    {" .catpart .catproduct ", "CATIA documents", export_from_maker},
    {" .f3d ", "Fusion documents", export_from_maker},
    {" .3dm ", "Rhino documents", export_from_maker},
    {" .skp ", "SketchUp documents", export_from_maker},
    {" .dwg ", "DWG", export_from_maker},
    {" .scad ", "OpenSCAD scripts", "make a mesh with 'openscad -o mesh.stl FILE'"},
    {" .ifc ", "IFC", "convert it with 'IfcConvert FILE mesh.glb'"},
    {" .fbx ", "FBX", convert_with_assimp},
    {" .dxf ", "DXF", convert_with_assimp},
    {" .dae ", "COLLADA", convert_with_assimp},
    {" .3ds ", "3DS", convert_with_assimp},
    {" .amf ", "AMF", convert_with_assimp},
    {" .x3d ", "X3D", convert_with_assimp},
    {" .wrl .vrml ", "VRML", "export it as PLY from MeshLab"},
    {" .blend ", "Blender documents", export_from_blender},
    {" .usd .usda .usdc .usdz ", "USD", export_from_blender},
    {" .abc ", "Alembic", export_from_blender},
    {" .vtk .vtp .vtu ", "VTK", "save its surface as PLY from ParaView"},
    {" .msh ", "Gmsh meshes", convert_with_meshio},
    {" .las .laz .e57 ", "a point cloud as a surface",
     "make a mesh or a GeoTIFF of it, as with CloudCompare"},
    {" .hgt ", "SRTM HGT", convert_with_gdal},
    {" .dem ", "USGS DEM", convert_with_gdal},
    {" .dt0 .dt1 .dt2 ", "DTED", convert_with_gdal},
    {" .bil .bip .bsq .flt .adf ", "binary ESRI grids", convert_with_gdal},
    {" .img ", "ERDAS Imagine", convert_with_gdal},
    {" .grd ", "Surfer or GMT grids", convert_with_gdal},
    {" .nc ", "NetCDF", convert_with_gdal},
    {" .h5 .hdf .bag ", "HDF", convert_with_gdal},
    {" .vrt ", "GDAL's virtual rasters", convert_with_gdal},
    {" .gpkg ", "GeoPackage", convert_with_gdal},
    {" .jp2 ", "JPEG 2000", convert_with_gdal},
    {" .jpg .jpeg .bmp .pgm .webp .exr ", "this kind of image",
     "convert it with 'gdal_translate -b 1 FILE heights.tif'"},
    {" .npz ", "NumPy's archives", "save the one array with numpy.save"},
    {" .zip .gz .bz2 .xz .zst .7z ", "compressed files", "unpack it first"},
};

}  // namespace

void refuse_known_format(const InputFile& file, const std::string& extension) {
  for (const UnreadFormat& format : unread_formats) {
    if (format.extensions.find(' ' + extension + ' ') == std::string_view::npos) continue;
    file.fail(std::string("kerf does not read ") + format.name + "; " + format.way);
  }
}

}  // namespace kerf::detail
