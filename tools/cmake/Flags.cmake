# The flags that keep bits equal. g++ 12 fuses multiplies and adds in its auto-vectoriser despite -ffp-contract=off.
set(MIXDOWN_STRICT_FLOAT -ffp-contract=off -fno-fast-math -fno-math-errno -fno-tree-vectorize)

add_library(mixdown_flags INTERFACE)
target_compile_options(mixdown_flags INTERFACE
    ${MIXDOWN_STRICT_FLOAT} -ffunction-sections -fdata-sections
    -Wall -Wextra -Wshadow -Wconversion -Wno-sign-conversion -Wno-missing-field-initializers -Wnon-virtual-dtor
    $<$<BOOL:${MIXDOWN_WERROR}>:-Werror>)
if(EMSCRIPTEN)
    # Frames index arrays everywhere, and size_t has 32 bits. What sizes an array goes through array_size().
    target_compile_options(mixdown_flags INTERFACE -Wno-shorten-64-to-32)
endif()
if(APPLE)
    target_link_options(mixdown_flags INTERFACE -Wl,-dead_strip)
elseif(NOT EMSCRIPTEN)
    target_link_options(mixdown_flags INTERFACE -Wl,--as-needed,--gc-sections)
endif()

if(MIXDOWN_SANITIZE)
    # Unoptimised vector code is too slow to test, and a report needs no more than line numbers.
    set(CMAKE_CXX_FLAGS_DEBUG "-O1 -g1")
    add_compile_options(-fsanitize=${MIXDOWN_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
    add_link_options(-fsanitize=${MIXDOWN_SANITIZE})
endif()
target_compile_definitions(mixdown_flags INTERFACE $<$<CONFIG:Debug>:_GLIBCXX_ASSERTIONS>)
