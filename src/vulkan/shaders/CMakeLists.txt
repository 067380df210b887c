foreach(pass generate shade accumulate measure resolve)
  firn_add_shader(firn ${pass} ${pass}.comp)
endforeach()

foreach(pass camera identify gbuffer requeue history filter compose antialias)
  firn_add_shader(firn ${pass} realtime/${pass}.comp)
endforeach()
firn_add_shader(firn raster.vert realtime/raster.vert)
firn_add_shader(firn raster.frag realtime/raster.frag)
firn_add_shader(firn occlusion realtime/rays.comp DEFINES RAY=RAY_OCCLUSION)
firn_add_shader(firn lights realtime/rays.comp DEFINES RAY=launch.round)

# A pass that traces rays is named PASS_TRACER.
foreach(tracer bvh pipeline query)
  string(TOUPPER TRACER_${tracer} chosen)
  firn_add_shader(firn trace_${tracer} trace.glsl DEFINES ${chosen} FOR_SHADOWS=false)
  firn_add_shader(firn shadow_${tracer} trace.glsl DEFINES ${chosen} FOR_SHADOWS=true)
  firn_add_shader(firn glazed_${tracer} glazed.glsl DEFINES ${chosen})
  firn_add_shader(firn loop_${tracer} loop.glsl DEFINES ${chosen})
endforeach()

foreach(shader environment.rmiss shadow.rmiss triangle.rchit triangle.rahit shape.rint shape.rchit shape.rahit)
  firn_add_shader(firn ${shader} pipeline/${shader})
endforeach()
