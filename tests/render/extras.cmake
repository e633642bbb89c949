target_link_libraries(test_render PRIVATE Threads::Threads)
