find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)

mixdown_layer(golden USES mixdown_render)
target_link_libraries(mixdown_golden PRIVATE fmt::fmt-header-only nlohmann_json::nlohmann_json)
