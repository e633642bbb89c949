find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)

mixdown_layer(scene USES mixdown_audio)
target_link_libraries(mixdown_scene PRIVATE fmt::fmt-header-only nlohmann_json::nlohmann_json)
