// Evaluating and sampling a whole stack of lobes.
#ifndef KERNEL_BSDF_H
#define KERNEL_BSDF_H

#include "kernel/layers.h"

// The odds of sampling a lobe that is not a single direction, which is where sampling the lights helps.
KERNEL float bsdf_rough_odds(Bsdf bsdf) {
    vec4 alphas = vec4(1.0f, bsdf.gloss.alpha.y, bsdf.glass.alpha.y, bsdf.coat.alpha.y);
    return sum4(mix(bsdf.odds, vec4(0.0f), lessThan(alphas, vec4(SMOOTH_ALPHA))));
}

KERNEL Response response_add(Response total, Response lobe, float odds) {
    Response sum = {total.value + lobe.value, total.pdf + odds * lobe.pdf};
    return sum;
}

// Sheen is drawn evenly over the hemisphere. Radiance that leaves a solid thins out as it does through glass.
KERNEL Response soft_evaluate(Bsdf bsdf, vec3 light) {
    if (bsdf.translucent_odds > 0.0f && light.z < 0.0f) {
        Response behind = {bsdf.translucent * (-light.z / (PI * square(bsdf.glass.eta))),
                           bsdf.translucent_odds * -light.z / PI};
        return behind;
    }
    float cosine = max(light.z, 0.0f) * (1.0f / PI);
    Response total = {bsdf.diffuse * cosine, max(bsdf.odds.x - bsdf.sheen_odds - bsdf.translucent_odds, 0.0f) * cosine};
    if (bsdf.sheen_odds == 0.0f || light.z <= 0.0f) return total;
    Response sheen = {bsdf.sheen.xyz * sheen_evaluate(bsdf.sheen.w, bsdf.view, light), uniform_cone_pdf(1.0f)};
    return response_add(total, sheen, bsdf.sheen_odds);
}

// `light` is in the frame.
KERNEL Response bsdf_evaluate(Bsdf bsdf, vec3 light) {
    Response total = soft_evaluate(bsdf, light);
    if (bsdf.odds.y > 0.0f) total = response_add(total, gloss_evaluate(bsdf.gloss, bsdf.view, light), bsdf.odds.y);
    if (HAS_GLASS && bsdf.odds.z > 0.0f)
        total = response_add(total, glass_evaluate(bsdf.glass, bsdf.view, light), bsdf.odds.z);
    if (HAS_CLEARCOAT && bsdf.odds.w > 0.0f) {
        Frame coat = frame_around(bsdf.coat_normal);
        Response lobe = gloss_evaluate(bsdf.coat, into_frame(coat, bsdf.view), into_frame(coat, light));
        total = response_add(total, lobe, bsdf.odds.w);
    }
    return total;
}

STRUCT(BsdfSample) {
    Scatter scatter; // Its direction is in the frame.
    bool transmits;
};

KERNEL BsdfSample bsdf_sample(Bsdf bsdf, vec2 u, float u_lobe) {
    BsdfSample drawn = {scatter_rough(cosine_hemisphere(u), sum4(bsdf.odds) > 0.5f), false};
    if (drawn.scatter.kind == SCATTER_LOST) return drawn;

    Choice lobe = choose_of_four(bsdf.odds, u_lobe);
    if (lobe.index == LOBE_GLOSS) {
        drawn.scatter = gloss_sample(bsdf.gloss, bsdf.view, u);
    } else if (HAS_GLASS && lobe.index == LOBE_GLASS) {
        drawn.scatter = glass_sample(bsdf.glass, bsdf.view, u, lobe.rest);
        drawn.transmits = drawn.scatter.direction.z < 0.0f;
    } else if (HAS_CLEARCOAT && lobe.index == LOBE_COAT) {
        Frame coat = frame_around(bsdf.coat_normal);
        drawn.scatter = gloss_sample(bsdf.coat, into_frame(coat, bsdf.view), u);
        drawn.scatter.direction = out_of_frame(coat, drawn.scatter.direction);
    } else if (HAS_SHEEN && u_lobe < bsdf.sheen_odds) {
        drawn.scatter.direction = uniform_cone(u, 1.0f);
    } else if (HAS_TRANSLUCENCY && u_lobe < bsdf.sheen_odds + bsdf.translucent_odds) {
        drawn.scatter.direction.z = -drawn.scatter.direction.z;
        drawn.transmits = true;
    }

    if (drawn.scatter.kind == SCATTER_ROUGH) {
        Response response = bsdf_evaluate(bsdf, drawn.scatter.direction);
        drawn.scatter.pdf = response.pdf;
        drawn.scatter.weight = response.value / response.pdf;
        if (!(response.pdf > 0.0f)) drawn.scatter.kind = SCATTER_LOST;
    } else {
        drawn.scatter.weight /= lobe.odds;
    }
    return drawn;
}

// The share of light that goes straight on through smooth glass. Through a solid that is a fiction, which keeps the
// Fresnel term of the thinner side at both faces, so that a slab passes what it truly would.
KERNEL vec3 bsdf_straight_share(Bsdf bsdf) {
    Glass glass = bsdf.glass;
    glass.eta = 1.0f;
    if (glass.alpha.y >= SMOOTH_ALPHA) return vec3(0.0f);
    return glass.scale * glass_passes(glass, glass_fresnel(glass, bsdf.view.z));
}

#endif
