// Shapes, hides and skins a shared surface for one actor. words.py writes `s_actors`,
// and scene/posed.py does the same sums on the CPU.

const KEY_LIGHT = vec3f(-0.45, 0.72, 0.53);  // towards it, for a camera on +Z

// The lights go round with the camera, so that every side of a character is well lit.
fn with_camera(way: vec3f) -> vec3f {
    let right = u_stdinfo.cam_transform_inv[0].xyz;
    return normalize(right * way.x + vec3f(0.0, way.y, 0.0) + vec3f(-right.z, 0.0, right.x) * way.z);
}

fn towards_camera(position: vec3f) -> vec3f {
    let camera = u_stdinfo.cam_transform_inv;
    return select(normalize(camera[3].xyz - position), camera[2].xyz, is_orthographic());
}

fn number(at: u32) -> f32 { return bitcast<f32>(s_actors[at]); }
fn numbers(at: u32) -> vec4f { return vec4f(number(at), number(at + 1u), number(at + 2u), number(at + 3u)); }
// Transposed: a row vector times this is the transformed point.
fn affine(at: u32) -> mat3x4f { return mat3x4f(numbers(at), numbers(at + 4u), numbers(at + 8u)); }

fn column(row: u32, at: u32) -> u32 { return s_vertices[row * u32(u_material.columns.x) + at]; }
fn pair(row: u32, at: u32) -> vec2f { return vec2f(bitcast<f32>(column(row, at)), bitcast<f32>(column(row, at + 1u))); }
fn triple(row: u32, at: u32) -> vec3f { return vec3f(pair(row, at), bitcast<f32>(column(row, at + 2u))); }

struct Use { actor: u32, record: u32, paint: u32 };

fn use_of(instance: u32) -> Use {
    let at = u32(u_material.first_use) + instance * 3u;
    return Use(s_uses[at], s_uses[at] + s_uses[at + 1u], s_uses[at] + s_uses[at + 2u]);
}

fn field(it: Use, index: u32) -> u32 { return s_actors[it.record + 12u + index]; }

fn is_hidden(it: Use, triangle: u32) -> bool {
    let bits = field(it, 2u);
    return bits != 0u && ((s_actors[it.actor + bits + triangle / 32u] >> (triangle % 32u)) & 1u) == 1u;
}

fn blend(row: u32, matrices: u32) -> mat3x4f {
    var sum = mat3x4f();
    for (var at = u32(u_material.columns.y); at < u32(u_material.columns.x); at++) {
        let word = column(row, at);
        if ((word & 0xffffu) == 0u) { break; }
        sum += affine(matrices + 12u * (word >> 16u)) * (f32(word & 0xffffu) / 65535.0);
    }
    return sum;
}

fn morphed(it: Use, row: u32, start: u32, stop: u32) -> mat2x3f {
    var sum = mat2x3f();
    let list = it.actor + field(it, 5u);
    for (var at = list + 4u * start; at < list + 4u * stop; at += 4u) {
        let inside = row - s_actors[at + 1u];  // it wraps round below the first row
        if (inside < s_actors[at + 2u]) {
            let word = 3u * (s_actors[at] + inside);
            let middle = unpack2x16float(s_morphs[word + 1u]);
            let offset = vec3f(unpack2x16float(s_morphs[word]), middle.x);
            sum += mat2x3f(offset, vec3f(middle.y, unpack2x16float(s_morphs[word + 2u]))) * number(at + 3u);
        }
    }
    return sum;
}

fn tuck(it: Use, row: u32) -> vec3f {
    let list = it.actor + field(it, 3u);
    var low = 0u;
    var high = field(it, 4u);
    while (low < high) {
        let middle = (low + high) / 2u;
        let found = s_actors[list + 4u * middle];
        if (found == row) { return numbers(list + 4u * middle).yzw; }
        if (found < row) { low = middle + 1u; } else { high = middle; }
    }
    return vec3f(0.0);
}

fn volume(m: mat3x4f) -> f32 { return dot(m[0].xyz, cross(m[1].xyz, m[2].xyz)); }

fn turned(normal: vec3f, m: mat3x4f) -> vec3f {
    let cofactors = mat3x3f(cross(m[1].xyz, m[2].xyz), cross(m[2].xyz, m[0].xyz), cross(m[0].xyz, m[1].xyz));
    return normalize(normal * cofactors) * sign(volume(m));
}

struct Point { position: vec3f, normal: vec3f, volume: f32 };

fn deformed(it: Use, row: u32) -> Point {
    let bind = affine(it.record);
    let shapes = morphed(it, row, 0u, field(it, 6u));
    let effects = morphed(it, row, field(it, 6u), field(it, 7u));
    var position = vec4f(triple(row, 0u) + shapes[0], 1.0) * bind;
    var normal = turned(triple(row, 3u) + shapes[1] + effects[1], bind);
    if (field(it, 1u) != 0u) {
        let bend = blend(row, it.actor + field(it, 1u));
        position = vec4f(position, 1.0) * bend;
        normal = turned(normal, bend);
    }
    position += vec4f(effects[0] + tuck(it, row), 0.0) * bind;
    let skin = blend(row, it.actor + field(it, 0u));
    let placement = affine(it.actor);
    return Point(
        vec4f(vec4f(position, 1.0) * skin, 1.0) * placement,
        vec4f(turned(normal, skin), 0.0) * placement,
        volume(bind) * volume(skin),
    );
}

fn to_clip(position: vec3f) -> vec4f {
    return u_stdinfo.projection_transform * u_stdinfo.cam_transform * vec4f(position, 1.0);
}
