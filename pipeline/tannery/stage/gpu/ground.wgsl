// The backdrop: a floor with a line every metre and a pool of light, which fades into the sky.
// It also has the rings under selected actors.

@vertex
fn vs_main(@builtin(vertex_index) index: u32) -> Varyings {
    let screen = vec2f(f32(index % 2u), f32(index / 2u)) * 4.0 - 1.0;
    let seen = u_stdinfo.projection_transform_inv * vec4f(screen, 0.0, 1.0);
    var varyings: Varyings;
    varyings.position = vec4<f32>(screen, 0.5, 1.0);
    varyings.way = vec3<f32>((u_stdinfo.cam_transform_inv * vec4f(seen.xyz / seen.w, 0.0)).xyz);
    return varyings;
}

@fragment
fn fs_main(varyings: Varyings) -> FragmentOutput {
    var eye = u_stdinfo.cam_transform_inv[3].xyz;
    var way = normalize(varyings.way);
    if (is_orthographic()) {
        eye += varyings.way;
        way = -u_stdinfo.cam_transform_inv[2].xyz;
    }
    let place = eye.xz + way.xz * abs(eye.y) / max(abs(way.y), 1e-5);
    let away = length(place - u_material.focus.xz) / u_material.focus.w;
    let pool = exp(-away * away * 1.1) * smoothstep(0.0, 0.06, -way.y * sign(eye.y));
    let sky = mix(vec3f(0.062, 0.074, 0.1), vec3f(0.022, 0.027, 0.042), smoothstep(-0.05, 0.45, way.y));
    var color = mix(sky, vec3f(0.235, 0.24, 0.262), pool * select(0.3, 1.0, eye.y > 0.0));

    let pixel = max(fwidth(place), vec2f(1e-6));
    let lines = saturate(1.0 - abs(fract(place + 0.5) - 0.5) / pixel) * saturate(1.0 - 6.0 * pixel);
    color *= 1.0 + 0.16 * max(lines.x, lines.y) * pool;

    if (way.y * eye.y < 0.0) {
        for (var at = 0; at < i32(u_material.ring_count); at++) {
            let ring = load_s_rings(at);
            let outward = place - ring.xy;
            let blur = min(length(normalize(outward) * pixel), 0.3 * ring.z);
            let line = saturate((0.025 * ring.z - abs(length(outward) - ring.z)) / blur + 0.7);
            color = mix(color, vec3f(1.0, 0.5, 0.08), max(line, 0.04 * step(length(outward), ring.z)));
        }
    }
    // A little noise keeps the gradient from showing bands.
    let noise = fract(52.98 * fract(dot(varyings.position.xy, vec2f(0.0671, 0.00584)))) - 0.5;
    var out: FragmentOutput;
    out.color = vec4f(color + noise * 0.008 * sqrt(color), 1.0);
    return out;
}
