find_package(nlohmann_json REQUIRED)

target_link_libraries(test_golden PRIVATE nlohmann_json::nlohmann_json)
target_compile_definitions(test_golden PRIVATE MIXDOWN_SCENES="${PROJECT_SOURCE_DIR}/scenes")
