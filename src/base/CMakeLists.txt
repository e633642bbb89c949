# Debian's fmt is a shared library, which every run would have to load. Using its headers alone costs each layer five
# seconds of compiling, so we compile it once. What that takes differs between fmt's releases.
if(fmt_VERSION_MAJOR EQUAL 9)
    add_library(mixdown_fmt STATIC fmt/library.cpp)
    target_include_directories(mixdown_fmt SYSTEM PUBLIC
        $<TARGET_PROPERTY:fmt::fmt-header-only,INTERFACE_INCLUDE_DIRECTORIES>)
    target_link_libraries(mixdown_fmt PRIVATE mixdown_flags)
else()
    add_library(mixdown_fmt INTERFACE)
    target_link_libraries(mixdown_fmt INTERFACE fmt::fmt-header-only)
endif()

mixdown_layer(base USES mixdown_fmt)
target_link_libraries(mixdown_base PRIVATE FastFloat::fast_float)
target_include_directories(mixdown_base SYSTEM PRIVATE ${MIXDOWN_UTF8CPP})
