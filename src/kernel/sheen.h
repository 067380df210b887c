// The sheen of cloth: microfacets that stand upright like fibres (Conty Estevez and Kulla 2017, "Production Friendly
// Microfacet Sheen BRDF"). Both directions are above the surface, in the shading frame.
#ifndef KERNEL_SHEEN_H
#define KERNEL_SHEEN_H

#include "kernel/algebra.h"

// A smoother sheen would be a line on the silhouette, too thin to sample.
CONSTANT float LEAST_SHEEN_ROUGHNESS = 0.07f;

// Smith's Lambda for the two cosines, by the paper's fit.
KERNEL vec2 sheen_masking(vec2 cosines, float alpha) {
    float smoothness = square(1.0f - alpha);
    vec4 fit =
        mix(vec4(21.5473f, 3.82987f, 0.19823f, -1.97760f), vec4(25.3245f, 3.32435f, 0.16801f, -1.27393f), smoothness);
    vec3 x = max(vec3(min(cosines, 1.0f - cosines), 0.5f), vec3(1e-12f));
    vec3 l = fit.x / (1.0f + fit.y * exp(fit.z * log(x))) + fit.w * x + mix(-4.32054f, -4.85967f, smoothness);
    return exp(mix(2.0f * l.z - l, l, lessThan(vec3(cosines, 0.0f), vec3(0.5f))).xy);
}

// A white sheen's value times the cosine of the light.
KERNEL float sheen_evaluate(float roughness, vec3 view, vec3 light) {
    float alpha = square(max(roughness, LEAST_SHEEN_ROUGHNESS));
    vec3 h = normalize(view + light);
    float d = (2.0f + 1.0f / alpha) * exp(log(max(dot(h.xy, h.xy), 1e-20f)) * (0.5f / alpha)) / (2.0f * PI);
    vec2 masking = sheen_masking(vec2(view.z, light.z), alpha);
    return d / (4.0f * view.z * (1.0f + masking.x + masking.y));
}

#endif
