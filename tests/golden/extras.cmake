find_package(nlohmann_json REQUIRED)

target_link_libraries(test_golden PRIVATE nlohmann_json::nlohmann_json)
