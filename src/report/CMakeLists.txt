mixdown_layer(report USES mixdown_render)

# Sets `result` to the text of the page's files, one after another.
function(mixdown_read_page result)
    set(whole "")
    foreach(name IN LISTS ARGN)
        file(READ page/${name} text)
        string(APPEND whole "${text}")
        set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS page/${name})
    endforeach()
    set(${result} "${whole}" PARENT_SCOPE)
endfunction()

# The review page's files go into the program as text. Each script may use those before it, and each style override them.
mixdown_read_page(markup review.html)
mixdown_read_page(style review.css timeline.css panels.css narrow.css)
mixdown_read_page(script tools.js clock.js mix.js transport.js painter.js timeline.js panels.js review.js)
configure_file(page/sources.h.in made/page_sources.h @ONLY)
target_include_directories(mixdown_report PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/made)
