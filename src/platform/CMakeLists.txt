# The headers say what each concern offers. A platform's folder has a file for each.
mixdown_layer(platform USES mixdown_base)
file(GLOB sources CONFIGURE_DEPENDS posix/*.cpp)
target_sources(mixdown_platform PRIVATE ${sources})
target_link_libraries(mixdown_platform PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
