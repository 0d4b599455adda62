execute_process(COMMAND ${NM} ${BITCODE} OUTPUT_VARIABLE listing COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL " (U [^\n]+|T hr_[^\n]+)" symbols "${listing}")
list(TRANSFORM symbols REPLACE "^ . " "")
# LLVM's back end calls these for arithmetic on 128 bits.
list(APPEND symbols __divti3 __modti3 __udivti3 __umodti3 __floattidf __floattisf __floatuntidf __floatuntisf
  __fixdfti __fixsfti __fixunsdfti __fixunssfti)
# libheadrace exports these and the API, and hides all else.
file(WRITE ${VERSION_SCRIPT} "{ global: _ZN8headrace3api*; _ZNK8headrace3api*; _ZT?N8headrace3api*; ${symbols}; local: *; };\n")
list(TRANSFORM symbols REPLACE "^.+$" "--undefined=\\0 --export-dynamic-symbol=\\0\n")
file(WRITE ${OUTPUT} ${symbols})
