# What to draw, as plain data. It knows nothing of OpenGL.
add_library(kinelab_draw STATIC draw/draw_list.cpp draw/letters.cpp)
kinelab_warnings(kinelab_draw)
target_include_directories(kinelab_draw PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(kinelab_draw PUBLIC glm::glm)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
file(GLOB shaders CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/shaders/*)
kinelab_library(kinelab_render)
kinelab_sources(kinelab_render ${sources} ${KINELAB_HEADLESS_SOURCE})
kinelab_embed(kinelab_render kinelab::render::embedded_file ${shaders} ${KINELAB_FONT})
target_link_libraries(kinelab_render PUBLIC kinelab_draw glad PRIVATE ${KINELAB_HEADLESS_LIBRARY} stb)
