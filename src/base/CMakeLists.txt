# Debian's fmt is a shared library, which every run would have to load. Using its headers alone costs each layer five
# seconds of compiling, so we compile it once. What that takes differs between fmt's releases.
if(fmt_VERSION_MAJOR EQUAL 9)
    add_library(mixdown_fmt STATIC fmt/library.cpp)
    target_link_libraries(mixdown_fmt PUBLIC mixdown_fmt_headers PRIVATE mixdown_flags)
else()
    add_library(mixdown_fmt INTERFACE)
    target_link_libraries(mixdown_fmt INTERFACE mixdown_fmt_headers)
    target_compile_definitions(mixdown_fmt INTERFACE FMT_HEADER_ONLY)
endif()

mixdown_layer(base USES mixdown_fmt)
target_link_libraries(mixdown_base PRIVATE mixdown_fast_float mixdown_utfcpp)
