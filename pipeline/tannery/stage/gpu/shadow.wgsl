// Soft shadows on the ground. Each spot of a surface darkens it twice: along the key light, and straight
// down. The higher the spot, the wider and fainter its patch.

@vertex
fn vs_main(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> Varyings {
    var corners = array<vec2f, 3>(vec2f(-1.733, -1.0), vec2f(1.733, -1.0), vec2f(0.0, 2.0));
    let corner = corners[index % 3u];
    let is_contact = index / 3u % 2u == 1u;
    let it = use_of(instance);
    let spot = index / 6u * 4u;
    let triangle = s_spots[spot];
    let shares = vec2f(bitcast<f32>(s_spots[spot + 2u]), bitcast<f32>(s_spots[spot + 3u]));
    var point = deformed(it, s_triangles[3u * triangle]);
    let first = point.position;
    for (var other = 0u; other < 2u && shares.x > 0.0; other++) {
        point.position += (deformed(it, s_triangles[3u * triangle + 1u + other]).position - first) * shares[other];
    }
    let area = bitcast<f32>(s_spots[spot + 1u]) * pow(abs(point.volume), 2.0 / 3.0);
    let height = max(point.position.y, 0.0);
    let key = with_camera(KEY_LIGHT);
    let centre = point.position.xz - select(key.xz / key.y * height, vec2f(0.0), is_contact);
    let spacing = max(sqrt(area), 1e-6);
    var radius = select(1.9 * spacing + 0.12 * height, 3.0 * spacing + 0.9 * height, is_contact);
    var depth = area / (radius * radius) * select(0.36, 0.7, is_contact);
    if (is_hidden(it, triangle) || depth < 0.002 || u_stdinfo.cam_transform_inv[3].y < 0.0) { radius = 0.0; }
    let place = centre + corner * radius;
    var varyings: Varyings;
    varyings.position = vec4<f32>(to_clip(vec3f(place.x, 0.0, place.y)));
    varyings.spot = vec3<f32>(corner, depth);
    return varyings;
}

@fragment
fn fs_main(varyings: Varyings) -> FragmentOutput {
    let falloff = saturate(1.0 - dot(varyings.spot.xy, varyings.spot.xy));
    var out: FragmentOutput;
    out.color = vec4f(0.04, 0.045, 0.062, 1.0 - exp(-varyings.spot.z * falloff * falloff));
    return out;
}
