// Instances of triles, art objects and decals. coats.py lays out `s_triangles`.

const TRIANGLE_WORDS = 43u;
const CORNER_WORDS = 11u;
const INSTANCE_WORDS = 13u;
const GROWTH = 0.03;  // pixels that a rectangle reaches over its edges, which closes the cracks at T-junctions
const MOST_STRETCH = 300.0;  // of that, along an axis that recedes; any more, and corners would grow spikes
const SINK = 0.3;  // pixels that a face between two triles goes back, or it would show along their seam
const MOST_HAZE = 0.16;

fn number(at: u32) -> f32 { return bitcast<f32>(s_triangles[at]); }
fn pair(at: u32) -> vec2f { return vec2f(number(at), number(at + 1u)); }
fn triple(at: u32) -> vec3f { return vec3f(pair(at), number(at + 2u)); }
fn halves(at: u32) -> vec4f { return vec4f(unpack2x16float(s_triangles[at]), unpack2x16float(s_triangles[at + 1u])); }
fn placing(at: u32) -> vec3f { return bitcast<vec3f>(vec3u(s_instances[at], s_instances[at + 1u], s_instances[at + 2u])); }

fn towards_camera(position: vec3f) -> vec3f {
    let camera = u_stdinfo.cam_transform_inv;
    return select(normalize(camera[3].xyz - position), camera[2].xyz, is_orthographic());
}

fn light_on(normal: vec3f) -> vec3f {
    let sky = load_s_light(AMBIENT).rgb * (1.0 + 0.3 * normal.y);
    return sky + load_s_light(DIRECT).rgb * (1.0 + dot(normal, load_s_light(WAY).xyz)) / 2.0;
}

@vertex
fn vs_main(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> Varyings {
    $$ if coverage == "BLEND"
    let it = index / 3u * 3u;
    let triangle = s_uses[it + 2u] * TRIANGLE_WORDS;
    $$ else
    let it = 2u * (u_material.first_use + instance);
    let triangle = index / 3u * TRIANGLE_WORDS;
    $$ endif
    let corner = triangle + index % 3u * CORNER_WORDS;
    let shared_words = triangle + 3u * CORNER_WORDS;
    let at = s_uses[it] * INSTANCE_WORDS;
    let sides = s_uses[it + 1u] >> s_triangles[shared_words + 6u];
    let is_touched = f32(sides & 1u);
    let is_covered = f32((sides >> 8u) & 1u);
    let switches = load_s_light(SWITCHES);

    // Transposed: a row vector times this is the turned one.
    let turn = mat3x3f(placing(at), placing(at + 3u), placing(at + 6u));
    let origin = load_s_light(ORIGIN).xyz;
    let close_by = (triple(corner) * turn + (placing(at + 9u) - origin)) * switches.x;
    let position = close_by + origin * switches.x;
    let projection = u_stdinfo.projection_transform;
    var clip = projection * (u_stdinfo.cam_transform * vec4f(close_by, 0.0) + load_s_light(ORIGIN_SEEN));
    let pixel = 2.0 / (projection[1][1] * u_stdinfo.physical_size.y);
    let normal = normalize(triple(corner + 3u) * turn);
    let back = towards_camera(position);
    // A face that is seen nearly edge on is foreshortened by this much, and its depth is much less exact.
    let slope = 1.0 / max(abs(dot(normal, back)), 1e-5);
    $$ if coverage != "BLEND"
    let outward = unpack4x8snorm(s_triangles[corner + 10u]).xyz;
    let receding = min(abs(normalize(turn * back)) * slope, vec3f(MOST_STRETCH));
    let way = (outward * sqrt(1.0 + receding * receding)) * turn / max(length(outward * turn), 1e-9);
    let growth = way * pixel * abs(clip.w) * GROWTH * switches.z * (1.0 - is_covered);
    clip += projection * (u_stdinfo.cam_transform * vec4f(growth, 0.0));
    $$ endif
    let lift = bitcast<f32>(s_instances[at + 12u]) - SINK * (is_touched + is_covered * (1.0 + 0.1 * slope));
    clip.z += lift * select(pixel * projection[3][2], min(pixel * projection[2][2], -2e-6), is_orthographic());
    if (is_covered * switches.y > 0.0) { clip = vec4f(0.0, 0.0, -1.0, 1.0); }

    let color = halves(corner + 8u);
    let emission = halves(shared_words + 4u);
    let haze = MOST_HAZE * saturate(dot(load_s_light(HAZE), vec4f(position, 1.0)));
    let air = mix(load_s_light(HORIZON).rgb, load_s_light(ZENITH).rgb, 0.5);
    let light = light_on(normal);
    var varyings: Varyings;
    varyings.position = vec4<f32>(clip);
    varyings.color = vec4<f32>(color.rgb * light * (1.0 - 2.0 * haze), color.a);
    varyings.glow = vec4<f32>(emission.rgb + air * haze, emission.a);
    varyings.uv = vec2<f32>(pair(corner + 6u));
    varyings.uv_box = vec4<f32>(pair(shared_words), pair(shared_words + 2u));
    $$ if coverage == "BLEND"
    varyings.texels = u32(shared_words + 7u);
    $$ endif
    return varyings;
}

// A pixel on the very edge of a face must not take the texel next door.
fn within(uv: vec2f, box: vec4f, size: vec2f) -> vec2f {
    let margin = min(0.02 / size, (box.zw - box.xy) / 2.0);
    return min(max(uv, box.xy + margin), box.zw - margin);
}

@fragment
fn fs_main(varyings: Varyings) -> FragmentOutput {
    $$ if coverage == "BLEND"
    let size = vec2u(s_triangles[varyings.texels + 1u], s_triangles[varyings.texels + 2u]);
    let place = min(vec2u(fract(within(varyings.uv, varyings.uv_box, vec2f(size))) * vec2f(size)), size - 1u);
    let stored = unpack4x8unorm(s_texels[s_triangles[varyings.texels] + place.y * size.x + place.x]);
    let texel = vec4f(srgb2physical(stored.rgb), stored.a);
    $$ elif is_crisp
    let uv = within(varyings.uv, varyings.uv_box, vec2f(textureDimensions(t_picture)));
    let texel = textureSampleLevel(t_picture, s_picture, uv, 0.0);
    $$ else
    let texel = textureSample(t_picture, s_picture, varyings.uv);
    $$ endif
    var color = texel * varyings.color + vec4f(varyings.glow.rgb, 0.0);
    $$ if coverage == "MASK"
    if (color.a < varyings.glow.a) { discard; }
    $$ endif
    $$ if coverage != "BLEND"
    color.a = 1.0;
    $$ endif
    var out: FragmentOutput;
    out.color = color;
    return out;
}
