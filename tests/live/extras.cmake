# The offline driver gives the bits to compare with.
target_link_libraries(test_live PRIVATE mixdown_render)

# Each function that trap.cpp names is called through the trap.
set(trap ${CMAKE_CURRENT_LIST_DIR}/trap.cpp)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${trap})
file(STRINGS ${trap} trapped REGEX "^TRAP")
list(TRANSFORM trapped REPLACE "^[^,]+, ([^,]+),.*" "LINKER:--wrap=\\1")
target_link_options(test_live PRIVATE ${trapped})

if(NOT CMAKE_CROSSCOMPILING)
    add_dependencies(test_live mixdown)
    add_test(NAME live.program COMMAND ${CMAKE_CURRENT_LIST_DIR}/program.sh $<TARGET_FILE:mixdown>)
    set_tests_properties(live.program PROPERTIES TIMEOUT 300)
    if(MIXDOWN_RTAUDIO)
        add_test(NAME live.pulse COMMAND ${CMAKE_CURRENT_LIST_DIR}/pulse.sh $<TARGET_FILE:mixdown>)
        set_tests_properties(live.pulse PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 300)
    endif()
endif()
