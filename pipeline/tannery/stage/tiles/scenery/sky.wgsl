// A backdrop of pixel art: a gradient, stars, the sun or the moon, and two layers of cloud.

const ROWS = 200.0;  // of the sky's own pixels, up the picture
const ROUND = 1536.0;  // and across a whole turn

@vertex
fn vs_main(@builtin(vertex_index) index: u32) -> Varyings {
    let screen = vec2f(f32(index % 2u), f32(index / 2u)) * 4.0 - 1.0;
    var varyings: Varyings;
    varyings.position = vec4<f32>(screen, 1.0, 1.0);
    return varyings;
}

fn chance(place: vec2f, seed: u32) -> vec4f {
    var bits = bitcast<u32>(i32(place.x)) * 0x9e3779b1u + bitcast<u32>(i32(place.y)) * 0x85ebca77u + seed;
    bits = (bits ^ (bits >> 15u)) * 0x2c1b3c6du;
    bits = (bits ^ (bits >> 12u)) * 0x297a2d39u;
    return unpack4x8unorm(bits ^ (bits >> 15u));
}

// Each plot of the sky may hold one cloud: a stack of bars. Gives how much it covers.
fn cloud(dot: vec2f, plot: vec2f, bar: f32, seed: u32) -> f32 {
    let row = floor(dot.y / plot.y);
    let along = dot.x + floor(chance(vec2f(0.0, row), seed).x * plot.x);
    let column = floor(along / plot.x);
    let index = vec2f(column - floor(column * plot.x / ROUND) * ROUND / plot.x, row);
    let own = chance(index, seed + 1u);
    let inside = vec2f(along, dot.y) - vec2f(column + 0.5, row) * plot;
    let storey = floor((inside.y - floor(own.y * (plot.y - 4.0 * bar))) / bar);
    let ragged = chance(index, seed + 2u + u32(abs(storey)));
    let reach = plot.x * (0.16 + 0.2 * own.z);
    let half_width = reach * select(1.25 - 0.3 * storey - 0.15 * ragged.x, 0.6, storey == 0.0);
    let is_in = storey >= 0.0 && storey < 4.0 && abs(inside.x - (ragged.y - 0.5) * 0.55 * reach) < half_width;
    return f32(is_in && own.x < 0.5) * select(1.0, 0.6, storey == 0.0);
}

@fragment
fn fs_main(varyings: Varyings) -> FragmentOutput {
    let size = u_stdinfo.physical_size;
    let scale = max(round(size.y / ROWS), 1.0);
    let extent = size / scale;
    let dot_at = floor(vec2f(varyings.position.x - size.x / 2.0, size.y - varyings.position.y) / scale);
    let zenith = load_s_light(ZENITH);
    let horizon = load_s_light(HORIZON);
    let clouds = load_s_light(CLOUDS);
    let bearing = load_s_light(BEARING);
    let height = 1.0 - varyings.position.y / size.y;
    let root = mix(sqrt(horizon.rgb), sqrt(zenith.rgb), smoothstep(-0.15, 1.05, height));
    var color = root * root;

    let far = dot_at - floor(bearing.xy * vec2f(ROUND, 150.0));
    let star = chance(vec2f(far.x - floor(far.x / ROUND) * ROUND, far.y), 7u);
    color += f32(star.x == 0.0 && star.y < 0.8) * star.z * star.z * zenith.w * height * vec3f(0.8, 0.85, 1.0);

    // The sun and the moon stay in the picture as it turns, like the light that they give.
    let angle = 3.14159 * clouds.w;
    let away = dot_at + 0.5 - floor(vec2f(-0.42 * cos(angle), 0.98 * sqrt(max(sin(angle), 0.0)) - 0.09) * extent);
    let radius = length(away) * ROWS / extent.y;
    let is_day = horizon.w > 0.0;
    let shine = select(vec3f(0.75, 0.8, 0.95), mix(vec3f(1.0, 0.95, 0.7), clouds.rgb, 0.3), is_day);
    let is_bitten = !is_day && length(away * ROWS / extent.y - vec2f(4.0, 2.0)) < 7.6;
    let halo = (step(radius, 13.0) + step(radius, 19.0) * 0.6) * select(0.012, 0.13, is_day);
    color = mix(color, shine, select(halo, 1.0, radius < 9.2 && !is_bitten));

    let near = dot_at - floor(bearing.xy * vec2f(2.0 * ROUND, 300.0));
    color = mix(color, clouds.rgb, 0.22 * cloud(far, vec2f(64.0, 26.0), 2.0, 100u));
    color = mix(color, clouds.rgb, 0.55 * cloud(near, vec2f(128.0, 54.0), 3.0, 200u));

    // A little noise keeps the gradient from showing bands.
    let noise = fract(52.98 * fract(dot(varyings.position.xy, vec2f(0.0671, 0.00584)))) - 0.5;
    var out: FragmentOutput;
    out.color = vec4f(color + noise * 0.008 * sqrt(color), 1.0);
    return out;
}
