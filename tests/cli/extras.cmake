find_package(nlohmann_json REQUIRED)

# These tests run the program as a user does, and link none of it.
set_target_properties(test_cli PROPERTIES LINK_LIBRARIES "test_support;mixdown_json")
add_dependencies(test_cli mixdown)

set(program_folder $<TARGET_FILE_DIR:mixdown>)
if(CMAKE_CROSSCOMPILING_EMULATOR)
    set(program_folder ${CMAKE_CURRENT_BINARY_DIR}/emulated)
    # By its whole path, since some tests empty the PATH.
    set(emulator_options ${CMAKE_CROSSCOMPILING_EMULATOR})
    list(POP_FRONT emulator_options emulator)
    find_program(emulator_path ${emulator} REQUIRED NO_CMAKE_FIND_ROOT_PATH)
    list(JOIN emulator_options "' '" emulator_options)
    file(GENERATE OUTPUT ${program_folder}/mixdown
        CONTENT "#!/bin/sh\nexec '${emulator_path}' '${emulator_options}' '$<TARGET_FILE:mixdown>' \"$@\"\n"
        FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE)
endif()
string(COMPARE NOTEQUAL "${MIXDOWN_SANITIZE}${CMAKE_CROSSCOMPILING_EMULATOR}" "" reserves_addresses)
target_compile_definitions(test_cli PRIVATE
    MIXDOWN_PROGRAM_FOLDER="${program_folder}"
    MIXDOWN_RESERVES_ADDRESSES=${reserves_addresses})
