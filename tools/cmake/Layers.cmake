# mixdown_layer(NAME [USES target...]) makes the library mixdown_NAME from the sources in the current folder.
#
# No target has src/ on its include path. Each layer offers a folder that holds one link, to itself, so
# `#include "mixer/mixer.h"` compiles only in a target that links mixdown_mixer.
function(mixdown_layer name)
    cmake_parse_arguments(PARSE_ARGV 1 layer "" "" USES)
    set(root ${PROJECT_BINARY_DIR}/layers/${name})
    file(MAKE_DIRECTORY ${root})
    file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${root}/${name} SYMBOLIC)
    file(GLOB sources CONFIGURE_DEPENDS *.cpp)
    add_library(mixdown_${name} STATIC ${sources})
    target_include_directories(mixdown_${name} PUBLIC ${root})
    target_link_libraries(mixdown_${name} PUBLIC mixdown_flags ${layer_USES})
endfunction()
