find_package(nlohmann_json REQUIRED)

target_link_libraries(test_golden PRIVATE mixdown_json)
