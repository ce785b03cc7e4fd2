# For the windows stage. Debian's own file would add /usr/include, which is Linux's.
add_library(nlohmann_json::nlohmann_json INTERFACE IMPORTED)
