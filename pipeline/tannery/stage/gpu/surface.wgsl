// The standard surface, under a studio's lights.

const SOLID = 0.98;

@vertex
fn vs_main(@builtin(vertex_index) corner: u32, @builtin(instance_index) instance: u32) -> Varyings {
    let it = use_of(instance);
    var varyings: Varyings;
    var clip = vec4f(0.0, 0.0, -1.0, 1.0);
    var point = Point();
    var index = corner;
    // A mirrored piece has its corners the other way round.
    if (volume(affine(it.record)) * volume(affine(it.actor + field(it, 0u))) < 0.0) {
        index = corner / 3u * 3u + 2u - corner % 3u;
    }
    let row = s_triangles[index];
    if (!is_hidden(it, corner / 3u)) {
        point = deformed(it, row);
        clip = to_clip(point.position);
    }
    var tint = vec4f(1.0);
    if (u_material.columns.z > 0.0) {
        tint = vec4f(pair(row, u32(u_material.columns.z)), pair(row, u32(u_material.columns.z) + 2u));
    }
    var glow = 0.0;
    if (field(it, 8u) != 0u) { glow = number(it.actor + field(it, 8u) + row); }
    varyings.position = vec4<f32>(clip);
    varyings.world_pos = vec3<f32>(point.position);
    varyings.normal = vec3<f32>(point.normal);
    varyings.color = vec4<f32>(numbers(it.paint));
    varyings.tint = vec4<f32>(tint);
    varyings.layers = u32(it.paint + 12u);
    varyings.emission = vec4<f32>(numbers(it.paint + 4u));
    varyings.factors = vec4<f32>(numbers(it.paint + 8u));
    varyings.glow = vec4<f32>(numbers(it.actor + 12u) * vec4f(1.0, 1.0, 1.0, saturate(glow)));
    varyings.selected = f32(number(it.actor + 16u));
    $$ for uv_set in uv_sets
    varyings.uv{{ uv_set }} = vec2<f32>(pair(row, {{ 6 + 2 * uv_set }}u));
    $$ endfor
    return varyings;
}

fn placed(uv: vec2f, across: vec4f, down: vec4f) -> vec2f {
    return vec2f(dot(across.xyz, vec3f(uv, 1.0)), dot(down.xyz, vec3f(uv, 1.0)));
}

// A negative channel is red, green and blue.
fn picked(texel: vec4f, channel: f32) -> vec3f {
    return select(vec3f(texel[u32(max(channel, 0.0))]), texel.rgb, channel < 0.0);
}

fn to_screen(color: vec3f) -> vec3f {
    return select(1.055 * pow(color, vec3f(1.0 / 2.4)) - 0.055, color * 12.92, color <= vec3f(0.0031308));
}

// As character/compositing.py does for a build.
fn layered(below: vec3f, above: vec4f, mode: f32) -> vec3f {
    var mixed = above.rgb;
    if (mode == 1.0) { mixed *= below; }
    if (mode == 2.0) { mixed += below - below * mixed; }
    if (mode == 3.0) {
        let low = to_screen(below);
        let high = to_screen(mixed);
        mixed = srgb2physical(select(1.0 - 2.0 * (1.0 - low) * (1.0 - high), 2.0 * low * high, low < vec3f(0.5)));
    }
    if (mode == 4.0) { mixed = min(below + mixed, vec3f(1.0)); }
    return mix(below, mixed, above.a);
}

struct Surface { diffuse: vec3f, specular: vec3f, roughness: f32, normal: vec3f, view: vec3f };

fn lit(surface: Surface, way: vec3f, light: vec3f) -> vec3f {
    let halfway = normalize(way + surface.view);
    let facing = dot(surface.normal, way);
    let alpha = surface.roughness * surface.roughness;
    let peak = saturate(dot(surface.normal, halfway));
    let spread = alpha / (peak * peak * (alpha * alpha - 1.0) + 1.0);
    let seen = abs(dot(surface.normal, surface.view));
    let shade = 0.5 / max(mix(2.0 * saturate(facing) * seen, saturate(facing) + seen, alpha), 1e-3);
    let fresnel = mix(surface.specular, vec3f(1.0), pow(1.0 - saturate(dot(halfway, way)), 5.0));
    // The light is large, so it reaches a little way round.
    let wrapped = saturate((facing + 0.15) / 1.15);
    return light * (surface.diffuse * wrapped + fresnel * spread * spread * shade * saturate(facing));
}

fn surroundings(way: vec3f) -> vec3f {
    return mix(vec3f(0.16, 0.125, 0.11), vec3f(0.3, 0.32, 0.37), way.y * 0.5 + 0.5);
}

// Colours stay as painted, and only the brightest roll off.
fn exposed(color: vec3f) -> vec3f {
    let peak = max(color.r, max(color.g, color.b));
    if (peak < 0.7) { return color; }
    let rolled = 1.0 - 0.09 / (peak - 0.4);
    return mix(vec3f(rolled), color * rolled / peak, 1.0 / (0.15 * (peak - rolled) + 1.0));
}

@fragment
fn fs_main(varyings: Varyings, @builtin(front_facing) is_front: bool) -> FragmentOutput {
    $$ for name, uv_set in maps
    $$ if uv_set < 0
    let {{ name }} = vec3f(1.0);
    $$ else
    let {{ name }}_uv = placed(varyings.uv{{ uv_set }}, u_material.{{ name }}_u, u_material.{{ name }}_v);
    let {{ name }} = picked(textureSample(t_{{ name }}, s_{{ name }}, {{ name }}_uv), u_material.{{ name }}_u.w);
    $$ endif
    $$ endfor
    var painted = varyings.color.rgb * diffuse_map;
    $$ for layer, has_texture, has_mask in layers
    {
        let at = varyings.layers + {{ 12 * layer }}u;
        let uv = varyings.uv{{ layer_uv_set }};
        let box = numbers(at + 4u);
        let place = (select(uv, fract(uv), number(at + 9u) > 0.0) - box.xy) / box.zw;
        let across = dpdx(uv) / box.zw;
        let down = dpdy(uv) / box.zw;
        if (all(place == saturate(place))) {
            var above = numbers(at);
            $$ if has_texture
            let texel = textureSampleGrad(t_layer{{ layer }}, s_layers, place, across, down);
            above *= vec4f(texel.rgb / max(texel.a, 1e-6), texel.a);
            $$ endif
            $$ if has_mask
            above.a *= textureSampleGrad(t_mask{{ layer }}, s_layers, place, across, down).g;
            $$ endif
            painted = layered(painted, above, number(at + 8u));
        }
    }
    $$ endfor
    var normal = normalize(varyings.normal) * select(-1.0, 1.0, is_front);
    $$ if has_normal_map
    {
        let du = dpdx(normal_map_uv);
        let dv = dpdy(normal_map_uv);
        let a = cross(dpdy(varyings.world_pos), normal);
        let b = cross(normal, dpdx(varyings.world_pos));
        let handed = sign(dot(dpdx(varyings.world_pos), a));
        let tangent = (a * du.x + b * dv.x) * handed;
        let bitangent = (a * du.y + b * dv.y) * -handed;  // V runs down the image, and green points up
        let bump = (normal_map * 2.0 - 1.0) * vec3f(varyings.factors.zz * select(-1.0, 1.0, is_front), 1.0);
        normal = normalize(
            tangent * inverseSqrt(max(dot(tangent, tangent), 1e-36)) * bump.x
            + bitangent * inverseSqrt(max(dot(bitangent, bitangent), 1e-36)) * bump.y
            + normal * bump.z
        );
    }
    $$ endif
    var alpha = varyings.color.a * varyings.tint.a * opacity_map.r;
    $$ if coverage == "MASK"
    if (alpha < varyings.emission.w) { discard; }
    $$ elif coverage == "SOLID_ONLY"
    if (alpha < SOLID) { discard; }
    $$ endif
    $$ if coverage != "BLEND"
    alpha = 1.0;
    $$ else
    if (alpha < 0.01 || alpha >= SOLID) { discard; }
    $$ endif

    let base = mix(painted * varyings.tint.rgb, varyings.glow.rgb, varyings.glow.a);
    let metallic = saturate(varyings.factors.x * metallic_map.r);
    let roughness = clamp(varyings.factors.y * roughness_map.r, 0.12, 1.0);
    let view = towards_camera(varyings.world_pos);
    let surface = Surface(base * (1.0 - metallic), mix(vec3f(0.04), base, metallic), roughness, normal, view);
    let edge = 1.0 - saturate(dot(normal, view));
    let mirror = mix(surface.specular, vec3f(1.0), pow(edge, 5.0) * (1.0 - roughness));
    var color = surface.diffuse * surroundings(normal) + mix(0.8, 1.7, metallic) * mirror * surroundings(reflect(-view, normal));
    color *= mix(1.0, occlusion_map.r, varyings.factors.w);
    color += lit(surface, with_camera(KEY_LIGHT), vec3f(1.02, 0.95, 0.86));
    color += lit(surface, with_camera(vec3f(0.7, 0.1, 0.7)), vec3f(0.15, 0.17, 0.21));
    color += lit(surface, with_camera(vec3f(0.65, 0.4, -0.65)), vec3f(0.6, 0.66, 0.78));
    color *= u_material.light.rgb;
    color += varyings.emission.rgb * emissive_map + 0.3 * varyings.glow.rgb * varyings.glow.a;
    color = mix(exposed(color), vec3f(1.0, 0.5, 0.08), 0.6 * varyings.selected * smoothstep(0.6, 0.95, edge));
    var out: FragmentOutput;
    out.color = vec4f(color, alpha);
    return out;
}
