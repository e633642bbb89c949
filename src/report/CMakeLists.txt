mixdown_layer(report USES mixdown_render)

# The review page's files go into the program as text. Each script may use those before it.
set(scripts tools.js clock.js mix.js transport.js painter.js timeline.js panels.js review.js)
set(script "")
foreach(name IN LISTS scripts)
    file(READ page/${name} text)
    string(APPEND script "${text}")
endforeach()
file(READ page/review.html markup)
file(READ page/review.css style)
configure_file(page/sources.h.in made/page_sources.h @ONLY)
target_include_directories(mixdown_report PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/made)

list(TRANSFORM scripts PREPEND page/)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${scripts} page/review.html page/review.css)
