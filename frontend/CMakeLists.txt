headrace_layer(frontend USES headrace_ir utf8proc EXCEPT python table)
add_subdirectory(table)
