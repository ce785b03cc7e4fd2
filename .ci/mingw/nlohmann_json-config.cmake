# For the windows stage. Debian's own file would add /usr/include, which is Linux's.
if(NOT TARGET nlohmann_json::nlohmann_json)
  add_library(nlohmann_json::nlohmann_json INTERFACE IMPORTED)
endif()
