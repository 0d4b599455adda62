include(${PROJECT_SOURCE_DIR}/cmake/Librdkafka.cmake)
headrace_layer(connectors USES headrace_runtime)
target_link_libraries(headrace_connectors PRIVATE rdkafka)
