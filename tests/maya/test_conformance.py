import pytest

from fakes.maya_session import running_maya
from tannery.conformance.runner import CASES, run_case

# Those in which something has a direction.
Z_UP = [
    "every_mesh_channel_goes_out_and_back",
    "scaled_joints_go_out_and_back",
    "a_pose_deforms_the_view_and_never_the_file",
    "unapplied_and_negative_scale_stay",
    "edits_in_component_mode_are_exported",
    "a_clip_plays_on_the_shared_skeleton",
    "a_props_own_animation_goes_out_and_back",
    "a_layer_adds_to_its_base_and_is_exported_with_it",
    "instances_show_a_hidden_source_and_are_no_assets",
]


@pytest.mark.parametrize("name", CASES)
def test_case(name, tmp_path):
    with running_maya() as host:
        run_case(host, name, tmp_path)


@pytest.mark.parametrize("name", Z_UP)
def test_case_with_z_up(name, tmp_path):
    with running_maya(up_axis="z") as host:
        run_case(host, name, tmp_path)


@pytest.mark.parametrize(
    "name", [name for name, case in CASES.items() if case.__module__.endswith("shaders")]
)
def test_case_with_lookdevx(name, tmp_path):
    with running_maya(lookdevx=True) as host:
        run_case(host, name, tmp_path)
