// An actor as one flat colour, where the scenery is in front of it.

const SUNK = 0.04;  // metres; feet that are this far into the floor do not count as hidden

@vertex
fn vs_main(@builtin(vertex_index) corner: u32, @builtin(instance_index) instance: u32) -> Varyings {
    let it = use_of(instance);
    var clip = vec4f(0.0, 0.0, -1.0, 1.0);
    if (!is_hidden(it, corner / 3u)) {
        let position = deformed(it, s_triangles[corner]).position;
        clip = to_clip(position + towards_camera(position) * SUNK);
    }
    var varyings: Varyings;
    varyings.position = vec4<f32>(clip);
    return varyings;
}

@fragment
fn fs_main(varyings: Varyings) -> FragmentOutput {
    var out: FragmentOutput;
    out.color = vec4f(u_material.light.rgb, 1.0);
    return out;
}
