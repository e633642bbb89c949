find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)

mixdown_layer(render USES mixdown_scene)
target_link_libraries(mixdown_render PRIVATE fmt::fmt-header-only nlohmann_json::nlohmann_json Threads::Threads)
