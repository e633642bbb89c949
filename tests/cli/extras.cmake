find_package(nlohmann_json REQUIRED)

# These tests run the program as a user does, and link none of it.
set_target_properties(test_cli PROPERTIES LINK_LIBRARIES "test_support;nlohmann_json::nlohmann_json")
add_dependencies(test_cli mixdown)
string(COMPARE NOTEQUAL "${MIXDOWN_SANITIZE}" "" sanitized)
target_compile_definitions(test_cli PRIVATE
    MIXDOWN_PROGRAM_FOLDER="$<TARGET_FILE_DIR:mixdown>"
    MIXDOWN_SANITIZED=${sanitized})
