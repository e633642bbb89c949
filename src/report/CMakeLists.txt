mixdown_layer(report USES mixdown_render)

# Sets `result` to a string literal for each file: a compiler need not take one of over 64 KiB.
function(mixdown_read_page result)
    set(whole "")
    foreach(name IN LISTS ARGN)
        file(READ page/${name} text)
        string(APPEND whole "R\"page(${text})page\",\n")
        set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS page/${name})
    endforeach()
    set(${result} "${whole}" PARENT_SCOPE)
endfunction()

# The review page's files go into the program as text. Each script may use those before it, and each style override them.
mixdown_read_page(markup review.html)
mixdown_read_page(style review.css timeline.css panels.css narrow.css full_screen.css)
mixdown_read_page(script tools.js gestures.js clock.js mix.js sources.js medium.js transport.js surface.js meters.js
    painter.js timeline.js pointer.js notices.js panels.js search.js full_screen.js bookmark.js controls.js review.js)
configure_file(page/sources.h.in made/page_sources.h @ONLY)
target_include_directories(mixdown_report PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/made)
