if(CMAKE_CROSSCOMPILING)
    return()
endif()

add_test(NAME api.exports COMMAND ${CMAKE_CURRENT_LIST_DIR}/exports.sh ${CMAKE_NM} $<TARGET_FILE:mixdown_api>)
