# mixdown_layer(FOLDER [USES target...]) makes a library from the sources in src/FOLDER. For scene/json it is called
# mixdown_scene_json.
#
# No target has src/ on its include path. Each layer offers a folder that holds one link, to itself, so
# `#include "mixer/planner.h"` compiles only in a target that links mixdown_mixer.
function(mixdown_layer folder)
    cmake_parse_arguments(PARSE_ARGV 1 layer "" "" USES)
    string(REPLACE / _ name ${folder})
    set(root ${PROJECT_BINARY_DIR}/layers/${name})
    get_filename_component(parent ${root}/${folder} DIRECTORY)
    file(MAKE_DIRECTORY ${parent})
    file(CREATE_LINK ${PROJECT_SOURCE_DIR}/src/${folder} ${root}/${folder} SYMBOLIC)
    file(GLOB sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/${folder}/*.cpp)
    add_library(mixdown_${name} STATIC ${sources})
    target_include_directories(mixdown_${name} PUBLIC ${root})
    target_link_libraries(mixdown_${name} PUBLIC mixdown_flags ${layer_USES})
    string(REGEX REPLACE "/.*" "" group ${folder})
    if(folder IN_LIST MIXDOWN_UNOPTIMISED OR group IN_LIST MIXDOWN_UNOPTIMISED)
        target_compile_options(mixdown_${name} PRIVATE -O0)
    endif()
endfunction()
