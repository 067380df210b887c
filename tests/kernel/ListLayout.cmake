# cmake -DASSEMBLY=FILE -DOUTPUT=FILE -P ListLayout.cmake
#
# Reads SPIR-V assembly, and writes OFFSET(Struct, member, bytes) for each stored member and STRIDE(Array, bytes) for
# each ARRAY.
file(STRINGS ${ASSEMBLY} lines REGEX "OpName|OpMemberName| Offset | ArrayStride |OpTypeStruct %_runtimearr")
set(rows "")
foreach(line IN LISTS lines)
  if(line MATCHES "OpName %([^ ]+) \"([^\"]+)\"")
    set(name_${CMAKE_MATCH_1} ${CMAKE_MATCH_2})
  elseif(line MATCHES "OpMemberName %([^ ]+) ([0-9]+) \"([^\"]+)\"")
    set(member_${CMAKE_MATCH_1}_${CMAKE_MATCH_2} ${CMAKE_MATCH_3})
  elseif(line MATCHES "OpDecorate %([^ ]+) ArrayStride ([0-9]+)")
    set(stride_${CMAKE_MATCH_1} ${CMAKE_MATCH_2})
  elseif(line MATCHES "OpMemberDecorate %([^ ]+) ([0-9]+) Offset ([0-9]+)")
    list(APPEND rows
         "OFFSET(${name_${CMAKE_MATCH_1}}, ${member_${CMAKE_MATCH_1}_${CMAKE_MATCH_2}}, ${CMAKE_MATCH_3})")
  elseif(line MATCHES "%([^ ]+) = OpTypeStruct %([^ ]+)")
    list(APPEND rows "STRIDE(${name_${CMAKE_MATCH_1}}, ${stride_${CMAKE_MATCH_2}})")
  endif()
endforeach()
list(FILTER rows EXCLUDE REGEX "Block,") # The blocks around the uniforms exist in GLSL only.
list(JOIN rows "\n" text)
file(WRITE ${OUTPUT} "${text}\n")
