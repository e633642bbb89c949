# A program that was written for a release still builds against that release's headers, and runs with today's library.
file(GLOB programs CONFIGURE_DEPENDS */program.cpp)
foreach(source IN LISTS programs)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME release)
    add_executable(frozen_${release} ${source})
    target_include_directories(frozen_${release} SYSTEM PRIVATE ${folder}/include)
    target_link_libraries(frozen_${release} PRIVATE mixdown_flags $<TARGET_LINKER_FILE:mixdown_api>)
    target_compile_options(frozen_${release} PRIVATE -O0)
    add_dependencies(frozen_${release} mixdown_api)
    add_test(NAME frozen.library${release} COMMAND sh -c [["$0" "$1/scenes" . | diff "$1/program.txt" -]]
        $<TARGET_FILE:frozen_${release}> ${folder})
endforeach()
