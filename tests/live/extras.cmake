# The offline driver gives the bits to compare with. The trap sees every call of these functions.
target_link_libraries(test_live PRIVATE mixdown_render)
foreach(function IN ITEMS malloc calloc realloc free pthread_mutex_lock __cxa_guard_acquire read pread write syscall)
    target_link_options(test_live PRIVATE LINKER:--wrap=${function})
endforeach()

if(NOT CMAKE_CROSSCOMPILING)
    add_test(NAME live.program COMMAND ${CMAKE_CURRENT_LIST_DIR}/program.sh $<TARGET_FILE:mixdown>)
    set_tests_properties(live.program PROPERTIES TIMEOUT 300)
    if(MIXDOWN_RTAUDIO)
        add_test(NAME live.pulse COMMAND ${CMAKE_CURRENT_LIST_DIR}/pulse.sh $<TARGET_FILE:mixdown>)
        set_tests_properties(live.pulse PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 300)
    endif()
endif()
