from paired_files import Dresser
from tannery.character.loading import load_solution
from tannery.wolfskin import Library


def load(bench, dna):
    load_solution(bench.scene(), Library(bench.project).solve(dna))
    return bench.artist.hidden_faces(bench.node("Sleeve"))


def test_hiding_is_undone_with_its_dna_and_a_smoothed_mesh_hides_its_own_faces(bench, cmds):
    dresser = Dresser(bench.project.root)
    assert load(bench, dresser.dress(gloves=False)) == []
    assert load(bench, dresser.dress('group="Cuff"')) == list(range(12))
    cmds.undo()
    assert bench.artist.hidden_faces(bench.node("Sleeve")) == []
    cmds.polySmooth("Sleeve", divisions=1)
    assert load(bench, dresser.dress('group="Cuff"')) == list(range(48))


def test_a_dna_leaves_alone_the_faces_that_the_artist_hid(bench, cmds):
    dna = Dresser(bench.project.root).dress(gloves=False)
    load(bench, dna)
    cmds.hide("Sleeve.f[20:21]")
    assert load(bench, dna) == [20, 21]
    assert bench.export() == []
